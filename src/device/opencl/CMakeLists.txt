# opencl-libc.bc: what is linked into a kernel last. It is the GPUs' C library with the driver's own maths where that is
# exact enough, and the votes, shuffles and barriers.
set(flags -fno-builtin -fno-math-errno)
heddle_device_bitcode("${CMAKE_CURRENT_BINARY_DIR}/maths-float.bc" maths.c ${flags} -DSINGLE=1)
heddle_device_bitcode("${CMAKE_CURRENT_BINARY_DIR}/maths-double.bc" maths.c ${flags} -DSINGLE=0)
heddle_device_bitcode("${CMAKE_CURRENT_BINARY_DIR}/meetings.bc" meetings.c)

add_custom_command(
  OUTPUT "${HEDDLE_OPENCL_LIBC}"
  COMMAND "${HEDDLE_LLVM_LINK}" "${HEDDLE_GPU_LIBC}" meetings.bc --override=maths-float.bc --override=maths-double.bc
          -o "${HEDDLE_OPENCL_LIBC}"
  DEPENDS "${HEDDLE_GPU_LIBC}" maths-float.bc maths-double.bc meetings.bc
  VERBATIM)
add_custom_target(heddle_opencl_libc DEPENDS "${HEDDLE_OPENCL_LIBC}")
add_dependencies(heddle_opencl_libc heddle_gpu_libc)
add_dependencies(heddle_device_library heddle_opencl_libc)
