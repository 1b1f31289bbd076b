# hip-libc.bc: the GPUs' C library, with AMD's instructions in place of NVIDIA's.
heddle_device_bitcode("${CMAKE_CURRENT_BINARY_DIR}/maths.bc" maths.c)

set(neutral "${CMAKE_CURRENT_SOURCE_DIR}/../gpu_libc/neutral.sed")
add_custom_command(
  OUTPUT "${HEDDLE_HIP_LIBC}"
  COMMAND "${HEDDLE_LLVM_LINK}" maths.bc -S -o maths.ll
  COMMAND "${HEDDLE_SED}" -E -i -f "${neutral}" maths.ll
  COMMAND "${HEDDLE_LLVM_LINK}" "${HEDDLE_GPU_LIBC}" --override=maths.ll -o "${HEDDLE_HIP_LIBC}"
  DEPENDS "${HEDDLE_GPU_LIBC}" maths.bc "${neutral}"
  VERBATIM)
add_custom_target(heddle_hip_libc DEPENDS "${HEDDLE_HIP_LIBC}")
add_dependencies(heddle_hip_libc heddle_gpu_libc)
add_dependencies(heddle_device_library heddle_hip_libc)
