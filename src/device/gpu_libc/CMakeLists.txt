# cuda-libc.bc: the C library of GPU kernels, with the parts of libclc that it calls.
find_program(HEDDLE_SED sed REQUIRED)

set(in_both_types libclc amendments exact remainders exponentials circular gamma
                  complex_arithmetic complex_exponentials complex_logarithms)
set(in_one_type float_functions bessel strings nvptx)

set(parts "")
macro(heddle_libc_part part source)
  heddle_device_bitcode("${CMAKE_CURRENT_BINARY_DIR}/${part}.bc" ${source}.c -D_GNU_SOURCE -fno-builtin -fno-math-errno
                        -ffp-contract=off ${ARGN})
  list(APPEND parts "${CMAKE_CURRENT_BINARY_DIR}/${part}.bc")
endmacro()
foreach(source IN LISTS in_both_types)
  heddle_libc_part(${source}-float ${source} -DSINGLE=1)
  heddle_libc_part(${source}-double ${source} -DSINGLE=0)
endforeach()
foreach(source IN LISTS in_one_type)
  heddle_libc_part(${source} ${source})
endforeach()

add_custom_command(
  OUTPUT "${HEDDLE_GPU_LIBC}"
  COMMAND "${CMAKE_COMMAND}" -E make_directory "${PROJECT_BINARY_DIR}/lib/heddle"
  COMMAND "${HEDDLE_LLVM_LINK}" ${parts} -o own.bc
  COMMAND "${HEDDLE_LLVM_LINK}" own.bc --only-needed --internalize --suppress-warnings "${HEDDLE_LIBCLC}" -S -o whole.ll
  COMMAND "${HEDDLE_SED}" -E -i -f "${CMAKE_CURRENT_SOURCE_DIR}/neutral.sed" whole.ll
  COMMAND "${HEDDLE_LLVM_LINK}" whole.ll -o "${HEDDLE_GPU_LIBC}"
  DEPENDS ${parts} "${HEDDLE_LIBCLC}" neutral.sed
  VERBATIM)
add_custom_target(heddle_gpu_libc DEPENDS "${HEDDLE_GPU_LIBC}")
add_dependencies(heddle_device_library heddle_gpu_libc)
