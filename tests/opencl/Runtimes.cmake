# The OpenCL runtimes that scripts/install-peers has installed. Sets has_opencl_runtime.
set(has_opencl_runtime OFF)
if(opencl IN_LIST HEDDLE_BUILT_TARGETS AND EXISTS "${HEDDLE_PEERS}/intel/installed" AND NOT CMAKE_CROSSCOMPILING)
  set(has_opencl_runtime ON)
endif()
set(opencl_disguise "OPENCL_LAYERS=${PROJECT_BINARY_DIR}/tests/opencl/opencl-disguise.so")

# opencl_test(TEST RUNTIME [SLOW] [AS_GPU] COMMAND word...) runs a command with that runtime as its device. A slow test
# runs only under `make test-opencl`.
function(opencl_test test runtime)
  cmake_parse_arguments(PARSE_ARGV 2 opencl "SLOW;AS_GPU" "" COMMAND)
  if(NOT has_opencl_runtime OR NOT EXISTS "${HEDDLE_PEERS}/${runtime}/installed")
    return()
  endif()
  if(opencl_SLOW)
    add_test(NAME ${test} CONFIGURATIONS Thorough COMMAND ${opencl_COMMAND})
  else()
    add_test(NAME ${test} COMMAND ${opencl_COMMAND})
  endif()
  set(settings HEDDLE_DEVICE=opencl "OCL_ICD_VENDORS=${HEDDLE_PEERS}/${runtime}/etc/OpenCL/vendors"
               POCL_KERNEL_CACHE=0 POCL_PREGION_VALUE_REMAT=0)
  if(opencl_AS_GPU)
    list(APPEND settings "${opencl_disguise}" DISGUISE_AS_GPU=1)
  endif()
  set_tests_properties(${test} PROPERTIES LABELS opencl ENVIRONMENT "${settings}" SKIP_RETURN_CODE 77 TIMEOUT 900)
  if(runtime STREQUAL pocl)
    set_tests_properties(${test} PROPERTIES SKIP_REGULAR_EXPRESSION "^heddle: .*the device lacks something")
  endif()
endfunction()
