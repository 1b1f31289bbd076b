# The hip device, on the stand-in for AMD's runtime. `ctest -C Thorough` adds every device test for every chip.
file(GLOB sources CONFIGURE_DEPENDS stand_in/*.c)
add_library(heddle_hip_stand_in SHARED ${sources})
target_include_directories(heddle_hip_stand_in PRIVATE "${PROJECT_SOURCE_DIR}/src")
target_link_libraries(heddle_hip_stand_in PRIVATE heddle_runtime_settings PkgConfig::GLIB m ${CMAKE_DL_LIBS})
set_target_properties(heddle_hip_stand_in PROPERTIES OUTPUT_NAME amdhip64 SOVERSION 6
                                                     LIBRARY_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/stand-in")

# The tests build their own kernels, so this is all that `make test-hip` needs.
add_custom_target(hip_tests)
add_dependencies(hip_tests heddle_hip_stand_in heddle-info heddle-random test-hip-headers)
add_dependencies(tests hip_tests)

set(here "${CMAKE_CURRENT_SOURCE_DIR}")
set(algorithms "${CMAKE_CURRENT_BINARY_DIR}/algorithms")

# hip_test(TEST [SLOW] [ALGORITHMS chip...] COMMAND word...)
function(hip_test test)
  cmake_parse_arguments(PARSE_ARGV 1 hip SLOW "" "ALGORITHMS;COMMAND")
  if(hip_SLOW)
    set(only CONFIGURATIONS Thorough)
  endif()
  add_test(NAME hip/${test} ${only} COMMAND ${hip_COMMAND})
  set(settings "HDCC=${HEDDLE_HDCC}" "CC=${CMAKE_C_COMPILER}" "LLVM_BINDIR=${LLVM_BINDIR}" "ALGORITHMS=${algorithms}"
               "STAND_IN=$<TARGET_FILE:heddle_hip_stand_in>")
  set_tests_properties(hip/${test} PROPERTIES LABELS hip ENVIRONMENT "${settings}" FIXTURES_REQUIRED "${hip_ALGORITHMS}"
                                              SKIP_RETURN_CODE 77 TIMEOUT 600)
endfunction()

string(JOIN , built ${HEDDLE_BUILT_TARGETS})
hip_test(algorithms COMMAND sh "${here}/algorithms.sh" ${built})
hip_test(backend COMMAND sh "${here}/backend.sh")
hip_test(options COMMAND sh "${here}/options.sh")
hip_test(instructions COMMAND sh "${here}/instructions.sh" "${HEDDLE_FILECHECK}")

find_path(HEDDLE_HIP_INCLUDE hip/hip_runtime_api.h HINTS /opt/rocm/include DOC "The folder of AMD's headers, for a test")
add_executable(test-hip-headers headers.c)
set_target_properties(test-hip-headers PROPERTIES RUNTIME_OUTPUT_DIRECTORY programs)
target_include_directories(test-hip-headers PRIVATE ../support "${PROJECT_SOURCE_DIR}/src")
if(HEDDLE_HIP_INCLUDE)
  target_include_directories(test-hip-headers SYSTEM PRIVATE "${HEDDLE_HIP_INCLUDE}")
endif()
target_link_libraries(test-hip-headers PRIVATE heddle_runtime_settings)
hip_test(headers COMMAND test-hip-headers)
hip_test(real-runtime COMMAND sh "${here}/real_runtime.sh" "${HEDDLE_PEERS}/hip/lib")

# These always run for that chip. They are the quicker ones, and call none of the library's algorithms.
set(quick_gfx90a aggregates barriers eval for_ranges histograms linked_calls memory_spaces packing participation_branches
                 reduce_edges shuffles strings)
set(quick_gfx942 assert atomics capture_globals for_nests idle_lanes participation_loops private_arrays process_life
                 queues reduce_arrays shared_memory)
set(quick_gfx1100 atomic_sums capture_locals math_builtins math_exact odd_types printf sides struct_arrays tiles votes)
# Only these of them use the cpu device too. The rest are built without its copies.
set(with_cpu math_exact process_life)

set(chips gfx90a gfx942 gfx1100)
foreach(chip IN LISTS chips)
  hip_test(prepare-${chip} SLOW COMMAND sh "${here}/prepare_algorithms.sh" ${chip} "${algorithms}/${chip}")
  set_tests_properties(hip/prepare-${chip} PROPERTIES FIXTURES_SETUP ${chip})
endforeach()

get_property(device_tests GLOBAL PROPERTY HEDDLE_DEVICE_TESTS)
foreach(name IN LISTS device_tests)
  get_property(arguments GLOBAL PROPERTY HEDDLE_DEVICE_TEST_${name})
  set(others ${chips})
  set(without_cpu --hd-impl-for-gpus)
  if(name IN_LIST with_cpu)
    set(without_cpu "")
  endif()
  foreach(chip IN LISTS chips)
    if(name IN_LIST quick_${chip})
      hip_test(${name}-${chip} COMMAND sh "${here}/device.sh" ${chip} 0 ${without_cpu} ${arguments})
      list(REMOVE_ITEM others ${chip})
    endif()
  endforeach()
  string(JOIN , joined ${others})
  hip_test(${name} SLOW ALGORITHMS ${others} COMMAND sh "${here}/device.sh" ${joined} 0 ${arguments})
endforeach()

# The tests of warps, again with waves of 64 on the chips whose usual ones have 32.
set(with_warps barriers collectives packing participation_branches participation_loops reduce_launch selection
               shuffles thread_ids votes warp_idioms)
set(wide_in_kit ${HEDDLE_KIT_GPU_TARGETS})
list(FILTER wide_in_kit INCLUDE REGEX "^hip:gfx1[12]")
string(JOIN , wide_targets ${wide_in_kit})
foreach(name IN LISTS with_warps)
  get_property(arguments GLOBAL PROPERTY HEDDLE_DEVICE_TEST_${name})
  set(pace SLOW ALGORITHMS gfx1100)
  if(name STREQUAL warp_idioms)
    set(pace "")
  endif()
  hip_test(${name}-wave64 ${pace} COMMAND sh "${here}/device.sh" gfx1100 64 ${arguments})
  if(wide_in_kit)
    hdcc_program(${name}-wave64 SOURCES ../device/${name}.c
                 FLAGS -std=c11 -O2 -D_GNU_SOURCE "-I${here}/../support" --hd-targets=${wide_targets} --hd-warp-size=64)
  endif()
  foreach(target IN LISTS wide_in_kit)
    gpu_kit_add(${target}/${name}-wave64 COMMAND "${CMAKE_CURRENT_BINARY_DIR}/programs/${name}-wave64" DEPENDS ${name}-wave64)
  endforeach()
endforeach()

foreach(seed 2 5)
  hip_test(random-${seed} SLOW COMMAND sh "${here}/random.sh" $<TARGET_FILE:heddle-random> ${seed})
endforeach()
