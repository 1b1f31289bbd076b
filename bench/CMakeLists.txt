# A program holds heddle/, compiled by hdcc, and the harness, which is plain C. The peers on a GPU are linked into it, and
# those on the CPU are modules that it loads.
include_directories(. "${PROJECT_SOURCE_DIR}/include")

string(JOIN , targets ${HEDDLE_BUILT_TARGETS})
set(objects "")
foreach(name black_scholes block_scan compaction count empty_launch histogram mandelbrot matmul nbody shuffle_sum
             softmax sorting spmv stencil stream stride_dot sum table_search transpose tree_dot)
  hdcc_object("${CMAKE_CURRENT_BINARY_DIR}/${name}.o" heddle/${name}.c -O2 --hd-targets=${targets}
              "-I${CMAKE_CURRENT_SOURCE_DIR}")
  list(APPEND objects "${CMAKE_CURRENT_BINARY_DIR}/${name}.o")
endforeach()
add_library(bench_common OBJECT harness/inputs.c harness/problem.c harness/references.c harness/sample.c
                                harness/workloads.c)
add_custom_target(bench_heddle DEPENDS ${objects})
set(common_objects ${objects} $<TARGET_OBJECTS:bench_common>)

# bench_program(TARGET NAME OBJECT-LIBRARY [OBJECTS file...] [LINK argument...]) links the program bench/NAME.
function(bench_program target name peer)
  cmake_parse_arguments(PARSE_ARGV 3 bench "" "" "OBJECTS;LINK")
  set(objects ${common_objects} $<TARGET_OBJECTS:${peer}> ${bench_OBJECTS})
  hdcc_program(${target} OUTPUT "${PROJECT_BINARY_DIR}/bench/${name}" LINK ${objects} ${bench_LINK}
               DEPENDS bench_heddle bench_common ${peer} ${objects})
endfunction()

add_subdirectory(cuda)
include(modules.cmake)
add_subdirectory(openmp)
add_subdirectory(ispc)
add_subdirectory(opencl)
add_subdirectory(algorithms)
add_subdirectory(cpu)
add_subdirectory(cg)
add_subdirectory(check)
add_subdirectory(build)
