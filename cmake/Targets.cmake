# What this Heddle can compile for. Sets HEDDLE_BUILT_TARGETS, a list, and HEDDLE_HAS_LIBCLC.
set(HEDDLE_TARGETS "cpu,cuda,opencl,check" CACHE STRING "The targets that hdcc and the algorithms are built for")
set(HEDDLE_CPU_ISA avx512 CACHE STRING "The widest copy of the algorithms on x86-64: avx512, avx2 or baseline")

string(TOLOWER "cpu,${HEDDLE_TARGETS}" HEDDLE_BUILT_TARGETS)
string(REGEX MATCHALL "[^,; \t\r\n]+" HEDDLE_BUILT_TARGETS "${HEDDLE_BUILT_TARGETS}")
list(REMOVE_DUPLICATES HEDDLE_BUILT_TARGETS)
foreach(target IN LISTS HEDDLE_BUILT_TARGETS)
  if(NOT target MATCHES "^(cpu|cuda|hip:gfx[0-9a-f]+|opencl|check)$")
    message(FATAL_ERROR "HEDDLE_TARGETS has '${target}'; the known targets are cpu, cuda, hip:ARCH (such as "
                        "hip:gfx90a), opencl and check.")
  endif()
endforeach()

set(HEDDLE_HAS_LIBCLC OFF)
if(HEDDLE_BUILT_TARGETS MATCHES "cuda|hip|opencl")
  include("${CMAKE_CURRENT_LIST_DIR}/FindLibclc.cmake")
endif()
if(NOT HEDDLE_HAS_LIBCLC)
  list(FILTER HEDDLE_BUILT_TARGETS EXCLUDE REGEX "cuda|hip|opencl")
endif()
