# Comes last, when every other folder has called gpu_kit_add.
if(CUDAToolkit_FOUND)
  list(TRANSFORM CUDAToolkit_INCLUDE_DIRS PREPEND -isystem OUTPUT_VARIABLE toolkit_headers)
  foreach(name cublas cudart)
    hdcc_program(kit_${name} SOURCES interop/${name}.c LINK ${HEDDLE_STATIC_CUDART}
                 FLAGS -O2 "-I${PROJECT_SOURCE_DIR}/tests/support" ${toolkit_headers})
    gpu_kit_add(interop/${name} COMMAND "${CMAKE_CURRENT_BINARY_DIR}/programs/kit_${name}" DEPENDS kit_${name})
  endforeach()
elseif(cuda IN_LIST HEDDLE_KIT_GPU_TARGETS)
  set(note COMMAND "${CMAKE_COMMAND}" -E echo
           "There is no nvcc of CUDA 12.4 or later, so the kit lacks the CUDA peers and the tests with cudart and cuBLAS.")
endif()

gpu_kit_add(device/reduce_order-as-on-cpu COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/same-as-cpu"
            "${PROJECT_BINARY_DIR}/tests/device/programs/reduce_order-O2")

get_property(contents GLOBAL PROPERTY HEDDLE_KIT_CONTENTS)
get_property(programs GLOBAL PROPERTY HEDDLE_KIT_DEPENDS)
file(GENERATE OUTPUT contents CONTENT "${contents}")

add_custom_target(gpu_kit ${note}
  COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/assemble" "${PROJECT_BINARY_DIR}" "${CMAKE_CURRENT_BINARY_DIR}/contents"
          "${HEDDLE_KIT}" 40000000 ${HEDDLE_KIT_GPU_TARGETS}
  VERBATIM)
add_dependencies(gpu_kit heddle-info ${programs})

# The script, and Heddle's side of the benchmarks, on the simulated driver.
if(HEDDLE_HAS_LIBCLC)
  add_dependencies(tests heddle-info heddle_hip_stand_in bench_cuda_alone)
  foreach(case outcomes deadline refusals vendors)
    add_test(NAME kit/${case} COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/test-kit" "${PROJECT_BINARY_DIR}"
                                      "${PROJECT_BINARY_DIR}/tests/device/programs/eval-O2" ${case})
  endforeach()
  add_test(NAME kit/benchmarks COMMAND "${PROJECT_BINARY_DIR}/bench/heddle-bench-cuda-alone" --verify)
  set_tests_properties(kit/benchmarks PROPERTIES ENVIRONMENT "HEDDLE_DEVICE=cuda;LD_LIBRARY_PATH=${PROJECT_BINARY_DIR}/sim")
  set_tests_properties(kit/outcomes kit/deadline kit/refusals kit/vendors kit/benchmarks PROPERTIES LABELS kit TIMEOUT 120)
endif()
