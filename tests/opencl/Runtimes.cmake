# The OpenCL runtimes that scripts/install-peers has installed. Sets has_opencl_runtime.
# The search makes the next build configure again once another is installed.
file(GLOB installed_peers CONFIGURE_DEPENDS "${HEDDLE_PEERS}/*/installed")
set(has_opencl_runtime OFF)
if(opencl IN_LIST HEDDLE_BUILT_TARGETS AND EXISTS "${HEDDLE_PEERS}/intel/installed" AND NOT CMAKE_CROSSCOMPILING)
  set(has_opencl_runtime ON)
endif()

# opencl_test(TEST RUNTIMES [SLOW] [SETTINGS NAME=value...] [DISGUISE [NAME=value...]] COMMAND word...) runs a command
# with the devices of a list of runtimes. A slow test runs only under `make test-opencl`. DISGUISE loads the layer of
# disguise.c, and sets each DISGUISE_NAME.
function(opencl_test test runtimes)
  cmake_parse_arguments(PARSE_ARGV 2 opencl "SLOW" "" "SETTINGS;DISGUISE;COMMAND")
  string(JOIN - vendors "${PROJECT_BINARY_DIR}/tests/opencl/vendors" ${runtimes})
  foreach(runtime IN LISTS runtimes)
    if(NOT has_opencl_runtime OR NOT EXISTS "${HEDDLE_PEERS}/${runtime}/installed")
      return()
    endif()
    file(COPY "${HEDDLE_PEERS}/${runtime}/etc/OpenCL/vendors/" DESTINATION "${vendors}")
  endforeach()
  if(opencl_SLOW)
    add_test(NAME ${test} CONFIGURATIONS Thorough COMMAND ${opencl_COMMAND})
  else()
    add_test(NAME ${test} COMMAND ${opencl_COMMAND})
  endif()
  set(settings HEDDLE_DEVICE=opencl "OCL_ICD_VENDORS=${vendors}" POCL_KERNEL_CACHE=0 POCL_PREGION_VALUE_REMAT=0
               ${opencl_SETTINGS})
  if(DISGUISE IN_LIST ARGN)
    list(TRANSFORM opencl_DISGUISE PREPEND DISGUISE_)
    list(APPEND settings "OPENCL_LAYERS=${PROJECT_BINARY_DIR}/tests/opencl/opencl-disguise.so" ${opencl_DISGUISE})
  endif()
  set_tests_properties(${test} PROPERTIES LABELS opencl ENVIRONMENT "${settings}" SKIP_RETURN_CODE 77 TIMEOUT 900)
  if(runtimes STREQUAL pocl)
    set_tests_properties(${test} PROPERTIES SKIP_REGULAR_EXPRESSION "^heddle: .*the device lacks something")
  endif()
endfunction()
