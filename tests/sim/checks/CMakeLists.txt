set(harness "${PROJECT_SOURCE_DIR}/tests/runtime")
add_executable(test-sim-driver "${harness}/harness.c" fixtures.c kernels.c life.c memory.c ordering.c)
set_target_properties(test-sim-driver PROPERTIES RUNTIME_OUTPUT_DIRECTORY programs)
target_include_directories(test-sim-driver PRIVATE "${harness}")
target_include_directories(test-sim-driver SYSTEM PRIVATE "${HEDDLE_CMOCKA_INCLUDE}")
target_link_libraries(test-sim-driver PRIVATE heddle_sim heddle_runtime_settings "${HEDDLE_CMOCKA}" Threads::Threads)
# Leaves out the part of the harness that calls the runtime.
target_compile_options(test-sim-driver PRIVATE -O1 -ffunction-sections)
target_link_options(test-sim-driver PRIVATE LINKER:--gc-sections)
add_dependencies(tests test-sim-driver)

list(TRANSFORM GLIB_INCLUDE_DIRS PREPEND -isystem OUTPUT_VARIABLE glib_flags)
add_test(NAME sim/driver COMMAND test-sim-driver)
add_test(NAME sim/toolkit-header COMMAND sh "${CMAKE_CURRENT_SOURCE_DIR}/toolkit_header.sh" "${CMAKE_C_COMPILER}"
                                         ${glib_flags})
set_tests_properties(sim/driver sim/toolkit-header PROPERTIES LABELS sim SKIP_RETURN_CODE 77 TIMEOUT 300)
# A real driver in the caller's LD_LIBRARY_PATH would be found first.
set_tests_properties(sim/driver PROPERTIES ENVIRONMENT "LD_LIBRARY_PATH=$<TARGET_FILE_DIR:heddle_sim>")
