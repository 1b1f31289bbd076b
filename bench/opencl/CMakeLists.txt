# The host's side needs only OpenCL's loader. It reads the kernels from this folder when it runs.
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
