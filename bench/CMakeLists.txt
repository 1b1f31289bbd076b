# One program holds both sides: heddle/ compiled by hdcc, and openmp/ and the harness by gcc.
if(NOT CMAKE_C_COMPILER_ID STREQUAL GNU)
  add_custom_target(benchmarks
    COMMAND "${CMAKE_COMMAND}" -E echo "The benchmarks compare with gcc: use a build folder configured with CC=gcc."
    COMMAND "${CMAKE_COMMAND}" -E false
    VERBATIM)
  return()
endif()

set(workloads black_scholes.c count.c empty_launch.c mandelbrot.c matmul.c shuffle_sum.c stencil.c stream.c tree_dot.c)
list(TRANSFORM workloads PREPEND heddle/ OUTPUT_VARIABLE heddle_sources)
list(TRANSFORM workloads PREPEND openmp/ OUTPUT_VARIABLE openmp_sources)
include_directories(. "${PROJECT_SOURCE_DIR}/include")

set(peer_flags -O3 -march=native -fopenmp)
list(JOIN peer_flags " " peer_flags_text)
add_library(bench_openmp OBJECT ${openmp_sources} openmp/threads.c)
target_compile_options(bench_openmp PRIVATE ${peer_flags})
target_compile_definitions(bench_openmp
  PRIVATE "COMPILER_DESCRIPTION=\"gcc ${CMAKE_C_COMPILER_VERSION} ${peer_flags_text}\"")

add_library(bench_harness OBJECT harness/main.c harness/measure.c harness/problem.c harness/references.c harness/rows.c)

# Given -fopenmp, hdcc would link clang's OpenMP runtime.
execute_process(COMMAND "${CMAKE_C_COMPILER}" -print-file-name=libgomp.so OUTPUT_VARIABLE libgomp
                OUTPUT_STRIP_TRAILING_WHITESPACE)

set(objects $<TARGET_OBJECTS:bench_openmp> $<TARGET_OBJECTS:bench_harness>)
hdcc_program(benchmarks
  OUTPUT "${CMAKE_CURRENT_BINARY_DIR}/heddle-bench"
  SOURCES ${heddle_sources}
  FLAGS -O2 "-I${CMAKE_CURRENT_SOURCE_DIR}"
  LINK ${objects} "${libgomp}"
  DEPENDS bench_openmp bench_harness ${objects})
