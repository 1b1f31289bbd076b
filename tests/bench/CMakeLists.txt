if(NOT TARGET bench_cpu)
  return()
endif()

# The faulty peer takes gcc's place, in a folder of its own.
foreach(isa IN LISTS HEDDLE_BENCH_ISAS)
  add_library(faulty_peer_${isa} MODULE faulty_peer.c)
  target_include_directories(faulty_peer_${isa} PRIVATE "${PROJECT_SOURCE_DIR}/bench")
  set_target_properties(faulty_peer_${isa} PROPERTIES PREFIX "" OUTPUT_NAME gcc-${isa}
                                                      LIBRARY_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/faulty")
  add_dependencies(tests faulty_peer_${isa})
endforeach()
add_dependencies(tests bench_cpu bench_modules)

foreach(case rows faults refusals)
  add_test(NAME bench/${case} COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/test-harness" "${PROJECT_BINARY_DIR}/bench/heddle-bench"
                                      "${CMAKE_CURRENT_BINARY_DIR}/faulty" ${case})
  set_tests_properties(bench/${case} PROPERTIES LABELS bench TIMEOUT 120)
endforeach()
