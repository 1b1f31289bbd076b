# The toolkit builds the kit's CUDA peers and its tests of foreign code. Heddle itself never needs it.
if(NOT CMAKE_CROSSCOMPILING)
  find_package(CUDAToolkit 12.4 QUIET)
endif()

# What a program that calls the CUDA runtime links, so that it needs only the driver.
set(HEDDLE_STATIC_CUDART "${CUDA_cudart_static_LIBRARY}" -l:libstdc++.a -static-libgcc)

# gpu_kit_add(NAME [ALONE | BENCHMARK] [SECONDS limit] COMMAND word... [DEPENDS target...]) adds a command to the kit of
# `make gpu-kit`. A word that is an absolute path is a file to carry, with the libraries that it needs. The command runs
# in an empty folder, and passes with status 0 or is skipped with 77. Tests run side by side unless they are ALONE. A
# benchmark runs alone too, in time that is kept for it, and its output is always shown.
function(gpu_kit_add name)
  cmake_parse_arguments(PARSE_ARGV 1 entry "ALONE;BENCHMARK" SECONDS "COMMAND;DEPENDS")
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
  set_property(GLOBAL APPEND PROPERTY HEDDLE_KIT_TARGETS ${entry_DEPENDS})
endfunction()
