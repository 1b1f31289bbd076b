# Each device library is C compiled to bitcode, with no passes run: hdcc optimises it together with the kernel.
find_program(HEDDLE_LLVM_LINK NAMES llvm-link PATHS "${LLVM_BINDIR}" NO_DEFAULT_PATH REQUIRED)

# heddle_device_bitcode(OUTPUT SOURCE [FLAG...])
function(heddle_device_bitcode output source)
  add_custom_command(
    OUTPUT "${output}"
    COMMAND "${HEDDLE_CLANG}" ${HEDDLE_TARGET_FLAGS} -std=c11 ${HEDDLE_WARNINGS}
            -Wno-unused-parameter -D__HDCC__ -O2 -fPIC -fno-strict-aliasing
            -Xclang -disable-llvm-passes -Xclang -disable-lifetime-markers -Xclang -no-enable-noundef-analysis
            "-I${PROJECT_SOURCE_DIR}/include"
            "-I${PROJECT_SOURCE_DIR}/src" ${ARGN} -MD -MF "${output}.d" -emit-llvm -c
            "${CMAKE_CURRENT_SOURCE_DIR}/${source}" -o "${output}"
    DEPENDS "${source}"
    DEPFILE "${output}.d"
    VERBATIM)
endfunction()

function(heddle_device_library name)
  # hdcc offers the targets whose libraries it finds.
  if(NOT "${PROJECT_BINARY_DIR}/lib/heddle/${name}.bc" IN_LIST HEDDLE_DEVICE_BITCODE)
    file(REMOVE "${PROJECT_BINARY_DIR}/lib/heddle/${name}.bc")
    return()
  endif()
  set(parts "")
  foreach(source ${ARGN})
    string(REPLACE / - part "${name}-${source}.bc")
    set(part "${CMAKE_CURRENT_BINARY_DIR}/${part}")
    heddle_device_bitcode("${part}" "${name}/${source}")
    list(APPEND parts "${part}")
  endforeach()
  add_custom_command(
    OUTPUT "${PROJECT_BINARY_DIR}/lib/heddle/${name}.bc"
    COMMAND "${CMAKE_COMMAND}" -E make_directory "${PROJECT_BINARY_DIR}/lib/heddle"
    COMMAND "${HEDDLE_LLVM_LINK}" ${parts} -o "${PROJECT_BINARY_DIR}/lib/heddle/${name}.bc"
    DEPENDS ${parts}
    VERBATIM)
endfunction()

heddle_device_library(common statements.c libc.c)
heddle_device_library(cpu atomics.c tallies.c primitives.c strips.c blocks.c reduce.c)
set(of_any_gpu ../gpu/blocks.c ../gpu/loops.c ../gpu/reduce.c ../gpu/exits.c ../gpu/print.c ../gpu/shared.c)
heddle_device_library(cuda hardware.c ${of_any_gpu})
heddle_device_library(hip hardware.c ${of_any_gpu})
heddle_device_library(opencl hardware.c iterations.c tiles.c ${of_any_gpu})
heddle_device_library(check primitives.c)
add_custom_target(heddle_device_library ALL DEPENDS ${HEDDLE_DEVICE_BITCODE})
if(HEDDLE_HAS_LIBCLC)
  add_subdirectory(gpu_libc)
  add_subdirectory(hip)
endif()
if(HEDDLE_OPENCL_LIBC)
  add_subdirectory(opencl)
endif()
