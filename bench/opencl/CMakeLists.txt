# The kernels of pinned.h, for heddle-bench.
set(target cpu)
if(opencl IN_LIST HEDDLE_BUILT_TARGETS)
  set(target opencl)
endif()
set(pinned "")
foreach(name block_scan compaction shuffle_sum softmax)
  hdcc_object("${CMAKE_CURRENT_BINARY_DIR}/${name}.o" ../heddle/${name}.c -O2 --hd-targets=${target} --hd-warp-size=16
              --hd-cpu-isa=baseline -Dheddle_${name}=pinned_${name} "-I${PROJECT_SOURCE_DIR}/bench")
  list(APPEND pinned "${CMAKE_CURRENT_BINARY_DIR}/${name}.o")
endforeach()
add_custom_target(bench_pinned DEPENDS ${pinned})
set(pinned_objects ${pinned} PARENT_SCOPE)

# The host's side of the OpenCL C kernels needs only OpenCL's loader. It reads them from this folder when it runs.
pkg_check_modules(BENCH_OPENCL QUIET IMPORTED_TARGET glib-2.0 OpenCL)
if(NOT BENCH_OPENCL_FOUND)
  return()
endif()

foreach(isa IN LISTS HEDDLE_BENCH_ISAS)
  c_module(opencl ${isa} choice.c launches.c runtime.c)
  target_compile_options(bench_opencl_${isa} PRIVATE -O3 -fopenmp-simd ${${isa}_flags})
  target_compile_definitions(bench_opencl_${isa} PRIVATE "PEERS_FOLDER=\"${HEDDLE_PEERS}\""
                                                         "SOURCES=\"${CMAKE_CURRENT_SOURCE_DIR}\"")
  target_link_libraries(bench_opencl_${isa} PRIVATE PkgConfig::BENCH_OPENCL)
endforeach()
