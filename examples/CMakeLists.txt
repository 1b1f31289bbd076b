add_custom_target(examples)
foreach(name heat lines)
  hdcc_program(example_${name} SOURCES ${name}.c OUTPUT "${CMAKE_CURRENT_BINARY_DIR}/${name}" FLAGS -O2)
  add_dependencies(examples example_${name})
endforeach()

add_test(NAME example/heat COMMAND "${CMAKE_CURRENT_BINARY_DIR}/heat")
set_tests_properties(example/heat PROPERTIES LABELS example TIMEOUT 120)

foreach(case files refusals huge)
  add_test(NAME example/lines/${case}
           COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/test-lines" "${CMAKE_CURRENT_BINARY_DIR}/lines" ${case})
  set_tests_properties(example/lines/${case} PROPERTIES LABELS example TIMEOUT 300)
endforeach()

# heat has no warp calls, and takes long.
function(check_example name size)
  add_test(NAME example/${name}-check${size} COMMAND ${ARGN})
  set_tests_properties(example/${name}-check${size} PROPERTIES LABELS example TIMEOUT 300 FAIL_REGULAR_EXPRESSION "heddle: "
                       ENVIRONMENT "HEDDLE_DEVICE=check;HEDDLE_CHECK_WARP=${size}")
endfunction()
check_example(heat 32 "${CMAKE_CURRENT_BINARY_DIR}/heat" heat-check.bmp)
foreach(size 1 32 64)
  check_example(lines ${size} "${CMAKE_CURRENT_SOURCE_DIR}/test-lines" "${CMAKE_CURRENT_BINARY_DIR}/lines" files)
endforeach()

gpu_kit_add(example/heat COMMAND "${CMAKE_CURRENT_BINARY_DIR}/heat" DEPENDS examples)
gpu_kit_add(example/lines COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/test-lines" "${CMAKE_CURRENT_BINARY_DIR}/lines" files)
