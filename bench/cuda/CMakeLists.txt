add_library(bench_cuda_rows OBJECT ../harness/main.c ../harness/measure.c peer.c rows.c)

# Heddle's side alone, which needs no toolkit.
bench_program(bench_cuda_alone heddle-bench-cuda-alone bench_cuda_rows)
set(program "${PROJECT_BINARY_DIR}/bench/heddle-bench-cuda-alone")
set(target bench_cuda_alone)

if(CUDAToolkit_FOUND)
  set(flags -O3 -std=c++17 -DNVTX_DISABLE -Xfatbin=-compress-all "-I${CMAKE_CURRENT_SOURCE_DIR}/.."
            -gencode=arch=compute_75,code=sm_75 -gencode=arch=compute_80,code=sm_80
            -gencode=arch=compute_90,code=sm_90 -gencode=arch=compute_90,code=compute_90)
  set(peers "")
  foreach(name blocks cub cub_sorting launch loops runtime stencil stream warps)
    set(source "${CMAKE_CURRENT_SOURCE_DIR}/${name}.cu")
    set(object "${CMAKE_CURRENT_BINARY_DIR}/${name}.o")
    add_custom_command(OUTPUT "${object}" DEPENDS "${source}" DEPFILE "${object}.d" VERBATIM
      COMMAND "${CUDAToolkit_NVCC_EXECUTABLE}" ${flags} -MMD -MF "${object}.d" -c "${source}" -o "${object}")
    list(APPEND peers "${object}")
  endforeach()
  bench_program(bench_cuda heddle-bench-cuda bench_cuda_rows OBJECTS ${peers} LINK ${HEDDLE_STATIC_CUDART})
  set(program "${PROJECT_BINARY_DIR}/bench/heddle-bench-cuda")
  set(target bench_cuda)
endif()

gpu_kit_add(bench/small-sizes COMMAND "${program}" --verify DEPENDS ${target})
gpu_kit_add(bench/cuda BENCHMARK SECONDS 170 COMMAND "${program}")
