# The runtime's own tests. Their kernels are made by hand, so they need no hdcc.
find_package(Threads REQUIRED)

set(runtime "${PROJECT_SOURCE_DIR}/src/runtime")
file(GLOB_RECURSE runtime_sources CONFIGURE_DEPENDS "${runtime}/*.c")
list(REMOVE_ITEM runtime_sources "${runtime}/backends/table.c")

function(runtime_test name)
  add_test(NAME runtime/${name} COMMAND ${ARGN})
  set_tests_properties(runtime/${name} PROPERTIES LABELS runtime SKIP_RETURN_CODE 77 TIMEOUT 600)
endfunction()

function(runtime_program name)
  add_executable(test-runtime-${name} ${ARGN})
  set_target_properties(test-runtime-${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY programs)
  add_dependencies(tests test-runtime-${name})
endfunction()

# runtime_variant(NAME FLAG...) builds the runtime's sources and the tests with the same flags. Without any, the tests get
# the objects of the product.
function(runtime_variant variant)
  set(common test-runtime-common-${variant})
  add_library(${common} OBJECT harness.c kernels.c)
  if(ARGN)
    target_sources(${common} PRIVATE ${runtime_sources})
  else()
    target_sources(${common} INTERFACE "$<FILTER:$<TARGET_OBJECTS:heddle_runtime>,EXCLUDE,/backends/table\\.c\\.o$>")
  endif()
  target_compile_options(${common} PUBLIC -O1 -g1 ${ARGN})
  target_link_options(${common} PUBLIC ${ARGN})
  target_include_directories(${common} SYSTEM PUBLIC "${HEDDLE_CMOCKA_INCLUDE}")
  target_link_libraries(${common} PUBLIC heddle_runtime_settings "${HEDDLE_CMOCKA}" Threads::Threads m)

  runtime_program(${variant} "${runtime}/backends/table.c" cgroups.c devices.c errors.c launches.c memory.c process.c
                  queues.c races.c reductions.c threads.c)
  runtime_program(${variant}-deferred deferred.c)
  foreach(name ${variant} ${variant}-deferred)
    target_link_libraries(test-runtime-${name} PRIVATE ${common})
    runtime_test(${name} test-runtime-${name})
    # ThreadSanitizer would otherwise sleep for a second at the end of every child.
    # These tests are not about a real GPU, and its driver does not work under the sanitizers.
    set_tests_properties(runtime/${name} PROPERTIES ENVIRONMENT "TSAN_OPTIONS=atexit_sleep_ms=0;CUDA_VISIBLE_DEVICES=-1")
  endforeach()
endfunction()

runtime_variant(plain)
runtime_variant(asan-ubsan -DSANITIZED=1 -fsanitize=address,undefined -fno-sanitize-recover=all)
runtime_variant(tsan -DSANITIZED=1 -fsanitize=thread)

foreach(kind static shared)
  runtime_program(lifetime-${kind} lifetime.c)
  target_link_libraries(test-runtime-lifetime-${kind} PRIVATE heddle_${kind})
  runtime_test(lifetime-${kind} test-runtime-lifetime-${kind})
  set_tests_properties(runtime/lifetime-${kind} PROPERTIES ENVIRONMENT "HEDDLE_DEVICE=cpu;HEDDLE_THREADS=3"
                       PASS_REGULAR_EXPRESSION "^constructor main atexit destructor \n?$")
endforeach()

runtime_program(sort-memory sort_memory.c)
target_link_libraries(test-runtime-sort-memory PRIVATE heddle_static)
runtime_test(sort-memory test-runtime-sort-memory)
set_tests_properties(runtime/sort-memory PROPERTIES ENVIRONMENT "HEDDLE_DEVICE=cpu;HEDDLE_THREADS=1")

runtime_test(exports sh "${CMAKE_CURRENT_SOURCE_DIR}/exports.sh" "${CMAKE_NM}" $<TARGET_FILE:heddle_shared>
             $<TARGET_FILE:heddle_static> "${CMAKE_C_COMPILER}")

runtime_test(heddle-info heddle-info)
set_tests_properties(runtime/heddle-info PROPERTIES
                     ENVIRONMENT "HEDDLE_DEVICE=cpu;HEDDLE_THREADS=3;HEDDLE_CPU_ISA=baseline"
                     PASS_REGULAR_EXPRESSION "instruction set: baseline.*threads: 3 .set by HEDDLE_THREADS.*chosen: cpu:0")
add_dependencies(tests heddle-info)

# A compiler that is not installed skips its test.
set(serial sh "${CMAKE_CURRENT_SOURCE_DIR}/serial.sh")
runtime_test(serial-gcc ${serial} gcc -std=c11)
runtime_test(serial-gcc-c2x ${serial} gcc -std=c2x)
runtime_test(serial-g++ ${serial} g++ -x c++ -std=c++11)
runtime_test(serial-clang ${serial} "${HEDDLE_CLANG}" -std=c11)
