if(NOT CMAKE_C_COMPILER_ID STREQUAL GNU)
  add_custom_target(benchmarks
    COMMAND "${CMAKE_COMMAND}" -E echo "The benchmarks compare with gcc: use a build folder configured with CC=gcc."
    COMMAND "${CMAKE_COMMAND}" -E false
    VERBATIM)
  return()
endif()

set(flags -O3 -march=native -fopenmp)
list(JOIN flags " " flags_text)
add_library(bench_openmp OBJECT black_scholes.c count.c empty_launch.c mandelbrot.c matmul.c peer.c rows.c shuffle_sum.c
                                stencil.c stream.c tree_dot.c)
target_compile_options(bench_openmp PRIVATE ${flags})
target_compile_definitions(bench_openmp PRIVATE "COMPILER_DESCRIPTION=\"gcc ${CMAKE_C_COMPILER_VERSION} ${flags_text}\"")

# Given -fopenmp, hdcc would link clang's OpenMP runtime.
execute_process(COMMAND "${CMAKE_C_COMPILER}" -print-file-name=libgomp.so OUTPUT_VARIABLE libgomp
                OUTPUT_STRIP_TRAILING_WHITESPACE)
bench_program(benchmarks heddle-bench bench_openmp LINK "${libgomp}")
add_subdirectory(../algorithms ../algorithms)
