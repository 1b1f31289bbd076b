# The PTX interpreter of the simulated driver.
file(GLOB sources CONFIGURE_DEPENDS load/*.c run/*.c)
add_library(heddle_ptx STATIC ${sources})
set_target_properties(heddle_ptx PROPERTIES POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden
                      ARCHIVE_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
target_include_directories(heddle_ptx PUBLIC .)
# Optimised in every kind of build, since all tests of the cuda device wait for it.
target_compile_options(heddle_ptx PRIVATE -O2 -ffp-contract=off -fno-math-errno -frounding-math)
target_link_libraries(heddle_ptx PRIVATE PkgConfig::GLIB m)

if(CMAKE_CROSSCOMPILING)
  return()
endif()

file(GLOB checks CONFIGURE_DEPENDS checks/*.c)
add_executable(test-sim-ptx ${checks})
set_target_properties(test-sim-ptx PROPERTIES RUNTIME_OUTPUT_DIRECTORY programs)
target_compile_options(test-sim-ptx PRIVATE -O0)
target_link_libraries(test-sim-ptx PRIVATE heddle_ptx PkgConfig::GLIB "${HEDDLE_CMOCKA}" m)
add_dependencies(tests test-sim-ptx)
add_test(NAME sim/ptx COMMAND test-sim-ptx)
set_tests_properties(sim/ptx PROPERTIES LABELS sim TIMEOUT 120)
