# Random programs, checked against a model of the language. `heddle-random FIRST LAST` tries any range of seeds.

set(devices cpu,check)
if(HEDDLE_HAS_LIBCLC)
  string(APPEND devices ,cuda)
endif()

add_executable(heddle-random effects.c expressions.c kernels.c main.c model_expressions.c model_statements.c
                             print_program.c print_tree.c shrink.c statements.c tree.c trial.c)
set_target_properties(heddle-random PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
target_compile_definitions(heddle-random PRIVATE "DEFAULT_HDCC=\"${HEDDLE_HDCC}\"" "DEFAULT_DEVICES=\"${devices}\""
                                                 "PRELUDE_FOLDER=\"${CMAKE_CURRENT_SOURCE_DIR}\"")
target_compile_options(heddle-random PRIVATE -ffp-contract=off)
target_link_libraries(heddle-random PRIVATE PkgConfig::GLIB m)
add_dependencies(heddle-random hdcc heddle_device_library heddle_static heddle_sim)
add_dependencies(tests heddle-random)

# 50 kernels each. A multiple of 13 has 20, and pins the warp size: here to 8, 64 and 1.
foreach(seed 1 2 3 4 5 6 13 26 39)
  add_test(NAME random/${seed} COMMAND heddle-random ${seed})
  set_tests_properties(random/${seed} PROPERTIES LABELS random TIMEOUT 600)
endforeach()

# The driver's compiler takes most of the time, so `make test` has only the first seeds.
foreach(seed RANGE 1 12)
  set(pace SLOW)
  if(seed LESS 3)
    set(pace "")
  endif()
  opencl_test(random/${seed}-opencl intel ${pace} COMMAND heddle-random --devices opencl ${seed})
endforeach()
foreach(seed 1 2)
  opencl_test(random/${seed}-pocl pocl SLOW
              COMMAND heddle-random --devices opencl --flag=-DSOME_WARP_CALLS_ARE_REFUSED ${seed})
endforeach()
# Warps of 8, then of 1, 4 and 16.
opencl_test(random/13-opencl intel COMMAND heddle-random --devices opencl 13)
foreach(seed 39 52 91)
  opencl_test(random/${seed}-opencl intel SLOW COMMAND heddle-random --devices opencl ${seed})
endforeach()
opencl_test(random/14-opencl-as-gpu intel SLOW DISGUISE AS_GPU=1 COMMAND heddle-random --devices opencl 14)

# A machine with a GPU may have no compiler, so the kit carries some of the programs, and compares them with the cpu's.
set(seeds 1 2 3 4 5 6)
set(compare "${PROJECT_SOURCE_DIR}/kit/same-as-cpu")
if(HEDDLE_KIT_GPU_TARGETS MATCHES hip:)
  # These are valid at 64 lanes too, which only the check device can choose when it runs.
  set(seeds 2 5 8 11 14 17)
  set(compare "${PROJECT_SOURCE_DIR}/kit/same-as-check" "${PROJECT_BINARY_DIR}/bin/heddle-info")
endif()
foreach(seed IN LISTS seeds)
  add_custom_command(OUTPUT ${seed}.c COMMAND heddle-random --print ${seed} > ${seed}.c DEPENDS heddle-random)
  hdcc_program(random-${seed} SOURCES "${CMAKE_CURRENT_BINARY_DIR}/${seed}.c"
               FLAGS -w -O2 --hd-targets=${HEDDLE_KIT_HDCC_TARGETS} --hd-cpu-isa=baseline "-I${CMAKE_CURRENT_SOURCE_DIR}")
  gpu_kit_add(random/${seed} DEPENDS random-${seed} COMMAND ${compare} "${CMAKE_CURRENT_BINARY_DIR}/programs/random-${seed}")
endforeach()
