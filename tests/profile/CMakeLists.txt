# HEDDLE_PROFILE on every device, and how ranks share a node.
pkg_check_modules(JANSSON REQUIRED jansson)
list(TRANSFORM JANSSON_INCLUDE_DIRS PREPEND -isystem OUTPUT_VARIABLE jansson_headers)
set(targets "")
set(programs "${CMAKE_CURRENT_BINARY_DIR}/programs")
set(simulated "LD_LIBRARY_PATH=$<TARGET_FILE_DIR:heddle_sim>")

if(has_opencl_runtime)
  string(JOIN , targets ${HEDDLE_BUILT_TARGETS})
  set(targets --hd-targets=${targets})
endif()

function(profile_test name settings)
  add_test(NAME profile/${name} COMMAND ${ARGN})
  set_tests_properties(profile/${name} PROPERTIES LABELS profile ENVIRONMENT "${settings}" SKIP_RETURN_CODE 77 TIMEOUT 120)
endfunction()

add_library(test-profile-tool MODULE nvtx_tool.c)
set_target_properties(test-profile-tool PROPERTIES LIBRARY_OUTPUT_DIRECTORY programs)
target_include_directories(test-profile-tool SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
hdcc_program(test-profile-plugin SOURCES plugin.c OUTPUT "${programs}/plugin.so" FLAGS -O1 -fPIC ${targets} LINK -shared
             DEPENDS heddle_shared)
hdcc_program(test-profile SOURCES profile.c OUTPUT "${programs}/profile" LINK ${JANSSON_LDFLAGS}
             FLAGS -O1 -D_GNU_SOURCE -pthread "-I${CMAKE_CURRENT_SOURCE_DIR}/../support" ${jansson_headers} ${targets})
add_dependencies(test-profile test-profile-tool test-profile-plugin heddle_sim)
add_dependencies(tests test-profile heddle-info)

set(run sh "${CMAKE_CURRENT_SOURCE_DIR}/profile.sh" "${programs}/profile" "${programs}/plugin.so"
        $<TARGET_FILE:test-profile-tool>)
profile_test(cpu HEDDLE_DEVICE=cpu ${run})
profile_test(check HEDDLE_DEVICE=check ${run})
opencl_test(profile/opencl intel SLOW COMMAND ${run})
if(HEDDLE_HAS_LIBCLC)
  profile_test(cuda "HEDDLE_DEVICE=cuda;${simulated};HEDDLE_SIM_PATIENCE_MS=0" ${run})
  gpu_kit_add(profile COMMAND "${programs}/profile" DEPENDS test-profile)
endif()
profile_test(ranks "${simulated}" sh "${CMAKE_CURRENT_SOURCE_DIR}/ranks.sh" $<TARGET_FILE:heddle-info>
             $<IF:$<BOOL:${HEDDLE_HAS_LIBCLC}>,ON,OFF>)
