# A wrong program for each report of the check device, and right ones that come close. tests/device runs there too.
function(check_test name)
  add_test(NAME check/${name} COMMAND ${ARGN})
  set(settings HEDDLE_DEVICE=check HEDDLE_CHECK_WARP=32 "HDCC=${HEDDLE_HDCC}" "CC=${CMAKE_C_COMPILER}")
  set_tests_properties(check/${name} PROPERTIES LABELS check ENVIRONMENT "${settings}" SKIP_RETURN_CODE 77 TIMEOUT 300)
endfunction()

# Line numbers of host code need -g.
function(check_program name)
  foreach(level ${ARGN})
    hdcc_program(test-check-${name}-${level} SOURCES ${name}.c
                 FLAGS -std=c11 -D_GNU_SOURCE -${level} -g --hd-targets=check --hd-impl-for-gpus
                       "-I${CMAKE_CURRENT_SOURCE_DIR}/../support")
    add_dependencies(tests test-check-${name}-${level})
    check_test(${name}-${level} "${CMAKE_CURRENT_BINARY_DIR}/programs/test-check-${name}-${level}")
  endforeach()
endfunction()

check_program(pointers O0 O2)
check_program(races O0 O2)
check_program(blocks O0 O2)
check_program(host O0 O2)
check_program(process O2)
check_test(debugger sh "${CMAKE_CURRENT_SOURCE_DIR}/debugger.sh")
check_test(builds sh "${CMAKE_CURRENT_SOURCE_DIR}/builds.sh")
