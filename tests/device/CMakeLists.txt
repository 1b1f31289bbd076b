# One body for all devices.
set(support "${CMAKE_CURRENT_SOURCE_DIR}/../support")
set(instruction_sets avx512 avx2 baseline)
if(NOT CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  set(instruction_sets baseline)
endif()
# For other warp sizes, a copy that this processor cannot run is built only in one test, to see that it can be.
file(STRINGS /proc/cpuinfo has_avx512 REGEX avx512vl LIMIT_COUNT 1)
set(has_simulated_gpu OFF)
if(HEDDLE_HAS_LIBCLC AND TARGET heddle_sim)
  set(has_simulated_gpu ON)
endif()
list(JOIN CMAKE_CROSSCOMPILING_EMULATOR " " emulator)
set(simulated_driver "LD_LIBRARY_PATH=${PROJECT_BINARY_DIR}/sim")

set(with_opencl "")
if(has_opencl_runtime)
  string(JOIN , with_opencl ${HEDDLE_BUILT_TARGETS})
  set(with_opencl --hd-targets=${with_opencl})
endif()
set(with_mailboxes assert eval printf reduce_edges)
# A GPU runs these in another form than a CPU.
set(with_gpu_forms collectives participation_branches participation_loops reduce_arrays reduce_edges reduce_operators
                   shuffles warp_idioms)

find_program(HEDDLE_PTXAS ptxas HINTS "${CUDAToolkit_BIN_DIR}")
find_library(HEDDLE_MPFR mpfr)
find_path(HEDDLE_MPFR_INCLUDE mpfr.h)

# device_program(PROGRAM NAME FLAG...) builds programs/PROGRAM from NAME.c and the settings of the calling device_test.
function(device_program program name)
  hdcc_program(test-${program} SOURCES ${name}.c ${test_SOURCES}
               OUTPUT "${CMAKE_CURRENT_BINARY_DIR}/programs/${program}"
               FLAGS -std=c11 -D_GNU_SOURCE -pthread "-I${support}" ${test_FLAGS} ${ARGN} LINK ${test_LINK})
  add_dependencies(tests test-${program})
endfunction()

# device_run(TEST PROGRAM [SETTING=value...])
function(device_run test program)
  add_test(NAME device/${test} COMMAND ${CMAKE_CROSSCOMPILING_EMULATOR} "${CMAKE_CURRENT_BINARY_DIR}/programs/${program}")
  set_tests_properties(device/${test} PROPERTIES LABELS device ENVIRONMENT "${ARGN}" SKIP_RETURN_CODE 77 TIMEOUT 300)
endfunction()

# The same source as plain loops, with the project's own C compiler and no runtime.
function(serial_test name)
  add_executable(test-${name}-serial ${name}.c)
  set_target_properties(test-${name}-serial PROPERTIES RUNTIME_OUTPUT_DIRECTORY programs OUTPUT_NAME ${name}-serial)
  target_compile_definitions(test-${name}-serial PRIVATE HEDDLE_SERIAL _GNU_SOURCE)
  target_compile_options(test-${name}-serial PRIVATE -O1 -ffp-contract=off)
  target_include_directories(test-${name}-serial PRIVATE "${PROJECT_SOURCE_DIR}/include" "${support}" ${test_INCLUDE})
  target_link_libraries(test-${name}-serial PRIVATE ${test_LINK} m -pthread)
  add_dependencies(tests test-${name}-serial)
  add_test(NAME serial/${name} COMMAND test-${name}-serial)
  set_tests_properties(serial/${name} PROPERTIES LABELS serial TIMEOUT 300)
endfunction()

# cpu_runs(PROGRAM INSTRUCTION-SET...)
function(cpu_runs program)
  foreach(set ${ARGN})
    device_run(${program}-${set} ${program} HEDDLE_DEVICE=cpu HEDDLE_CPU_ISA=${set})
  endforeach()
endfunction()

function(opencl_runs name program)
  opencl_test(device/${name}-opencl intel COMMAND "${program}")
  opencl_test(device/${name}-pocl pocl SLOW COMMAND "${program}")
  if(name IN_LIST with_mailboxes)
    opencl_test(device/${name}-opencl-svm intel SLOW DISGUISE SVM=fine COMMAND "${program}")
  endif()
  if(name IN_LIST with_gpu_forms)
    opencl_test(device/${name}-opencl-as-gpu intel SLOW DISGUISE AS_GPU=1 COMMAND "${program}")
  endif()
endfunction()

# device_test(NAME [SERIAL] [WARP_SIZES n...] [FLAGS flag...] [INCLUDE folder] [LINK argument...] [SOURCES file...])
# builds NAME.c, with any other SOURCES, at -O0 and -O2 for every device, and for the cpu with each of WARP_SIZES.
# Kernels are optimised at either level, so to save time only -O2 gets every variant, and -O0 the baseline copy in the
# full form that it has when it is alone.
function(device_test name)
  cmake_parse_arguments(PARSE_ARGV 1 test SERIAL INCLUDE "WARP_SIZES;FLAGS;LINK;SOURCES")
  if(test_INCLUDE)
    list(APPEND test_FLAGS -idirafter "${test_INCLUDE}")
  endif()
  device_program(${name}-O0 ${name} -O0 --hd-cpu-isa=baseline ${with_opencl})
  device_program(${name}-O2 ${name} -O2)
  cpu_runs(${name}-O0 baseline)
  cpu_runs(${name}-O2 ${instruction_sets})
  set(sets ${instruction_sets})
  if(NOT has_avx512 AND NOT name STREQUAL essentials)
    list(REMOVE_ITEM sets avx512)
  endif()
  list(GET sets 0 widest)
  foreach(size IN LISTS test_WARP_SIZES)
    device_program(${name}-O2-warp${size} ${name} -O2 --hd-warp-size=${size} --hd-targets=cpu --hd-cpu-isa=${widest})
    cpu_runs(${name}-O2-warp${size} ${sets})
  endforeach()
  device_run(${name}-O0-check32 ${name}-O0 HEDDLE_DEVICE=check HEDDLE_CHECK_WARP=32)
  foreach(size 1 32 64)
    device_run(${name}-O2-check${size} ${name}-O2 HEDDLE_DEVICE=check HEDDLE_CHECK_WARP=${size})
  endforeach()
  opencl_runs(${name} "${CMAKE_CURRENT_BINARY_DIR}/programs/${name}-O0")
  if(has_simulated_gpu)
    device_run(${name}-O0-cuda ${name}-O0 HEDDLE_DEVICE=cuda "${simulated_driver}" HEDDLE_SIM_SEED=2 HEDDLE_SIM_GRID_YZ=2)
    device_run(${name}-O2-cuda ${name}-O2 HEDDLE_DEVICE=cuda "${simulated_driver}")
  endif()
  if(HEDDLE_HAS_LIBCLC)
    set(holder objects/test-${name}-O2/${name}_c.o)
    if(test_SOURCES)
      set(holder programs/${name}-O2)
    endif()
    add_test(NAME ptxas/${name} COMMAND sh "${CMAKE_CURRENT_SOURCE_DIR}/../ptx/assemble.sh" "${HEDDLE_PTXAS}"
                                        "${CMAKE_CURRENT_BINARY_DIR}/${holder}")
    set_tests_properties(ptxas/${name} PROPERTIES LABELS ptx SKIP_RETURN_CODE 77)
  endif()
  # For ../hip, which builds it again.
  list(TRANSFORM test_SOURCES PREPEND "${CMAKE_CURRENT_SOURCE_DIR}/" OUTPUT_VARIABLE others)
  set_property(GLOBAL APPEND PROPERTY HEDDLE_DEVICE_TESTS ${name})
  set_property(GLOBAL PROPERTY HEDDLE_DEVICE_TEST_${name} "${CMAKE_CURRENT_SOURCE_DIR}/${name}.c" ${others} ${test_FLAGS}
                               ${test_LINK})
  gpu_kit_add(device/${name} COMMAND "${CMAKE_CURRENT_BINARY_DIR}/programs/${name}-O2" DEPENDS test-${name}-O2)
  if(test_SERIAL)
    serial_test(${name})
  endif()
endfunction()

device_test(essentials WARP_SIZES 1 2 4 8 16 64)

# Kernel statements
device_test(for_ranges SERIAL)
device_test(for_nests SERIAL)
device_test(loop_forms)
device_test(long_loops)
device_test(for_unmerged SERIAL FLAGS -Wno-hd-nested-for)
device_test(callable_kernels SERIAL)
device_test(eval SERIAL)
device_test(sides SERIAL)
device_test(wrong_arguments SERIAL)

# Variables
device_test(capture_locals SERIAL)
device_test(capture_globals SERIAL)
device_test(private_variables SERIAL)

# Other files
device_test(linked_calls SOURCES linked/first.c linked/second.c)
device_test(function_pointers SOURCES linked/operations.c)

# Reductions
device_test(reduce_operators SERIAL)
device_test(reduce_arrays SERIAL)
device_test(reduce_edges SERIAL)
device_test(reduce_with SERIAL)
device_test(reduce_into)
device_test(reduce_launch WARP_SIZES 8)
device_test(reduce_tree WARP_SIZES 8)
device_test(reduce_order)
device_program(reduce_order-O2-warp8 reduce_order -O2 --hd-warp-size=8 --hd-targets=cpu$<$<BOOL:${has_opencl_runtime}>:,opencl>)
add_test(NAME device/reduce_order-same-bits COMMAND sh "${support}/same_output.sh" programs/reduce_order-O0
                                                    programs/reduce_order-O2 programs/reduce_order-O2-warp8)
set_tests_properties(device/reduce_order-same-bits PROPERTIES LABELS device TIMEOUT 300
                     ENVIRONMENT "OTHER_DEVICES=check $<$<BOOL:${has_simulated_gpu}>:cuda>;${simulated_driver};EMULATOR=${emulator}")
set(compare SETTINGS OTHER_DEVICES=opencl COMMAND sh "${support}/same_output.sh")
opencl_test(device/reduce_order-same-bits-opencl intel ${compare} programs/reduce_order-O0)
opencl_test(device/reduce_order-same-bits-opencl-as-gpu intel DISGUISE AS_GPU=1 ${compare} programs/reduce_order-O2-warp8)

# Blocks and warps
device_test(thread_ids WARP_SIZES 1 8 64)
device_test(tall_grids)
device_test(shared_memory)
device_test(memory_spaces)
device_test(barriers WARP_SIZES 1 8 64)
device_test(votes WARP_SIZES 1 8 64)
device_test(shuffles WARP_SIZES 1 8 64)
device_test(participation_branches WARP_SIZES 1 8 64)
device_test(participation_loops WARP_SIZES 1 8 64)
device_test(collectives WARP_SIZES 4 64)
device_test(collective_types SERIAL)
device_test(atomics SERIAL)
device_test(atomic_sums)
device_test(histograms)
device_test(warp_idioms WARP_SIZES 8)
device_test(block_loops)
device_test(tiles)
device_test(packing WARP_SIZES 8 64)

# Plain C in lanes
device_test(control_flow SERIAL)
device_test(indexing SERIAL)
device_test(index_edges SERIAL)
device_test(private_arrays SERIAL)
device_test(masked_memory SERIAL)
device_test(idle_lanes SERIAL)
device_test(guard_pages)
device_test(integers SERIAL)
device_test(odd_types)
device_test(aggregates SERIAL)
device_test(struct_arrays)

# The C library
device_test(math_exact SERIAL)
device_test(ordered_loops SERIAL)
device_test(recurrences SERIAL)
device_test(math_complex SERIAL)
device_test(math_builtins)
if(HEDDLE_MPFR AND HEDDLE_MPFR_INCLUDE)
  device_test(math_accuracy SERIAL INCLUDE "${HEDDLE_MPFR_INCLUDE}" LINK "${HEDDLE_MPFR}")
else()
  add_test(NAME device/math_accuracy COMMAND sh -c "echo 'This test needs MPFR, which `make test` installs.'; exit 77")
  set_tests_properties(device/math_accuracy PROPERTIES LABELS device SKIP_RETURN_CODE 77)
endif()
device_test(strings SERIAL)
device_test(printf SERIAL)
device_test(assert)

# Algorithms
device_test(algorithm_numbers SERIAL)
device_test(algorithm_mixed_types SERIAL FLAGS -fno-unroll-loops -fno-vectorize)
device_test(algorithm_expressions SERIAL)
device_test(algorithm_in_kernels SERIAL)
device_test(algorithm_spaces SERIAL)
device_test(algorithm_errors SERIAL)
device_test(scans SERIAL)
device_test(selection SERIAL)
device_test(sorts SERIAL)

# Arrays
device_test(array_views SERIAL)
device_test(array_copies SERIAL)
device_test(array_errors SERIAL)
if(HEDDLE_DLPACK_INCLUDE)
  device_test(dlpack SERIAL INCLUDE "${HEDDLE_DLPACK_INCLUDE}")
endif()

# Random numbers
device_test(random_numbers SERIAL)

# Billions of iterations, so only once.
device_program(huge_ranges-O2 huge_ranges -O2)
device_run(huge_ranges-O2 huge_ranges-O2 HEDDLE_DEVICE=cpu)
gpu_kit_add(device/huge_ranges COMMAND "${CMAKE_CURRENT_BINARY_DIR}/programs/huge_ranges-O2" DEPENDS test-huge_ranges-O2)

# Kernels and the runtime
device_test(queues SERIAL)
device_test(host_threads)
device_test(process_life)
if(emulator)
  # qemu 7.2 aborts when the child of a process with threads starts one.
  set_property(TEST device/process_life-O0-baseline device/process_life-O2-baseline APPEND PROPERTY ENVIRONMENT HEDDLE_THREADS=1)
endif()
