pkg_check_modules(BENCH QUIET IMPORTED_TARGET glib-2.0 jansson)
if(NOT BENCH_FOUND OR NOT CMAKE_C_COMPILER_ID STREQUAL GNU)
  add_custom_target(benchmarks
    COMMAND "${CMAKE_COMMAND}" -E echo "The benchmarks need Jansson, and a build folder configured with CC=gcc."
    COMMAND "${CMAKE_COMMAND}" -E false
    VERBATIM)
  return()
endif()

add_library(bench_cpu_harness OBJECT chart.c json.c main.c markdown.c options.c race.c results.c rows.c serve.c sides.c
                                     table.c targets.c worker.c ../opencl/choice.c ../opencl/pinned.c)
target_compile_definitions(bench_cpu_harness PRIVATE _GNU_SOURCE "MODULES=\"${modules}\""
                                                     "PEERS_FOLDER=\"${HEDDLE_PEERS}\"")
target_link_libraries(bench_cpu_harness PRIVATE PkgConfig::BENCH)
bench_program(bench_cpu heddle-bench bench_cpu_harness OBJECTS ${pinned_objects} LINK ${BENCH_LINK_LIBRARIES})
add_dependencies(bench_cpu bench_pinned)

# `benchmarks` is what needs no optional package, and `bench_peers` the rest.
add_custom_target(benchmarks)
add_dependencies(benchmarks bench_cpu bench_modules)
