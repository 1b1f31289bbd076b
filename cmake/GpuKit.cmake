# The toolkit builds the kit's CUDA peers and its tests of foreign code. Heddle itself never needs it.
if(NOT CMAKE_CROSSCOMPILING)
  find_package(CUDAToolkit 12.4 QUIET)
endif()

# What a program that calls the CUDA runtime links, so that it needs only the driver.
set(HEDDLE_STATIC_CUDART "${CUDA_cudart_static_LIBRARY}" -l:libstdc++.a -static-libgcc)

set(HEDDLE_KIT "" CACHE PATH "Where to write a kit whose programs have code for all of HEDDLE_TARGETS")
set(HEDDLE_KIT_GPU_TARGETS cuda)
set(HEDDLE_KIT_HDCC_TARGETS cuda)
if(HEDDLE_KIT)
  string(JOIN , HEDDLE_KIT_HDCC_TARGETS ${HEDDLE_BUILT_TARGETS})
  list(APPEND HEDDLE_HDCC_FLAGS --hd-targets=${HEDDLE_KIT_HDCC_TARGETS})
  # The cpu device is only a reference there, so one copy of each kernel will do.
  list(APPEND HEDDLE_HDCC_FLAGS --hd-cpu-isa=baseline)
  set(HEDDLE_KIT_GPU_TARGETS ${HEDDLE_BUILT_TARGETS})
  list(REMOVE_ITEM HEDDLE_KIT_GPU_TARGETS cpu check)
  list(SORT HEDDLE_KIT_GPU_TARGETS)
  if(NOT HEDDLE_KIT_GPU_TARGETS)
    message(FATAL_ERROR "A kit needs a GPU target, and libclc 22 to build it.")
  endif()
else()
  set(HEDDLE_KIT "${PROJECT_BINARY_DIR}/gpu-kit")
endif()

# gpu_kit_add(NAME [ALONE | BENCHMARK] [SECONDS limit] COMMAND word... [DEPENDS target...]) adds a command to the kit of
# `make gpu-kit`. A word that is an absolute path is a file to carry, with the libraries that it needs. The command runs
# in an empty folder, and passes with status 0 or is skipped with 77. Tests run side by side unless they are ALONE. A
# benchmark runs alone too, in time that is kept for it, and its output is always shown. Names in cuda/, interop/ and
# bench/ are for NVIDIA's GPUs alone, and those in a folder such as hip:gfx1100/ for that chip.
function(gpu_kit_add name)
  cmake_parse_arguments(PARSE_ARGV 1 entry "ALONE;BENCHMARK" SECONDS "COMMAND;DEPENDS")
  if(name MATCHES "^(cuda|interop|bench)/" AND NOT cuda IN_LIST HEDDLE_KIT_GPU_TARGETS)
    return()
  endif()
  set(kind test)
  if(entry_ALONE)
    set(kind alone)
  elseif(entry_BENCHMARK)
    set(kind benchmark)
  endif()
  if(NOT entry_SECONDS)
    set(entry_SECONDS 120)
  endif()
  string(JOIN "\t" line ${kind} ${name} ${entry_SECONDS} ${entry_COMMAND})
  set_property(GLOBAL APPEND_STRING PROPERTY HEDDLE_KIT_CONTENTS "${line}\n")
  set_property(GLOBAL APPEND PROPERTY HEDDLE_KIT_DEPENDS ${entry_DEPENDS})
endfunction()
