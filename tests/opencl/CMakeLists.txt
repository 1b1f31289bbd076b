# What is particular to the opencl back end. The device suite and the random programs add their own runs.
pkg_check_modules(OPENCL QUIET IMPORTED_TARGET OpenCL)
if(NOT OPENCL_FOUND)
  return()
endif()

add_executable(test-opencl-declarations declarations.c)
target_include_directories(test-opencl-declarations PRIVATE ../support "${PROJECT_SOURCE_DIR}/src")
target_link_libraries(test-opencl-declarations PRIVATE PkgConfig::OPENCL)
set_target_properties(test-opencl-declarations PROPERTIES RUNTIME_OUTPUT_DIRECTORY programs)
add_dependencies(tests test-opencl-declarations)
add_test(NAME opencl/declarations COMMAND test-opencl-declarations)
set_tests_properties(opencl/declarations PROPERTIES LABELS opencl)

if(opencl IN_LIST HEDDLE_BUILT_TARGETS)
  set(bodies "${PROJECT_SOURCE_DIR}/tests/device")
  add_test(NAME opencl/gpu-compiler CONFIGURATIONS Thorough
           COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/gpu-compiler" "${HEDDLE_HDCC}" "${bodies}/essentials.c"
                   "${bodies}/memory_spaces.c" "${bodies}/printf.c")
  set_tests_properties(opencl/gpu-compiler PROPERTIES LABELS opencl SKIP_RETURN_CODE 77)
endif()

if(NOT has_opencl_runtime)
  add_test(NAME opencl/runtime COMMAND sh -c "echo 'This needs the runtime that `make test-opencl` installs.'; exit 77")
  set_tests_properties(opencl/runtime PROPERTIES LABELS opencl SKIP_RETURN_CODE 77)
  return()
endif()

add_library(opencl-disguise MODULE disguise.c arc.c strict_svm.c)
target_include_directories(opencl-disguise PRIVATE ${OPENCL_INCLUDE_DIRS})
set_target_properties(opencl-disguise PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")

foreach(name as_arc beside devices memory several)
  hdcc_program(test-opencl-${name} SOURCES ${name}.c LINK ${OPENCL_LINK_LIBRARIES} DEPENDS opencl-disguise
               FLAGS -O1 -D_GNU_SOURCE --hd-targets=opencl --hd-cpu-isa=baseline ${OPENCL_CFLAGS}
                     "-I${CMAKE_CURRENT_SOURCE_DIR}/../support")
  add_dependencies(tests test-opencl-${name})
endforeach()

set(program "${CMAKE_CURRENT_BINARY_DIR}/programs/test-opencl")
opencl_test(opencl/beside intel COMMAND ${program}-beside)
opencl_test(opencl/as_arc intel DISGUISE AS_ARC=1 AS_GPU=1 COMMAND ${program}-as_arc)
opencl_test(opencl/devices intel DISGUISE COMMAND ${program}-devices)
opencl_test(opencl/memory-coarse intel DISGUISE SVM=coarse COMMAND ${program}-memory)
opencl_test(opencl/memory-atomic intel DISGUISE SVM=atomic COMMAND ${program}-memory)
opencl_test(opencl/memory-fine intel SLOW DISGUISE SVM=fine COMMAND ${program}-memory)
foreach(grain coarse fine atomic)
  opencl_test(opencl/memory-${grain}-pocl pocl SLOW DISGUISE SVM=${grain} COMMAND ${program}-memory)
endforeach()

opencl_test(opencl/several-drivers "intel;pocl" SLOW COMMAND ${program}-several)
opencl_test(opencl/several-drivers-as-gpus "intel;pocl" SLOW DISGUISE AS_GPU=1 COMMAND ${program}-several)
opencl_test(opencl/several-pocl pocl SLOW SETTINGS "POCL_DEVICES=cpu cpu" COMMAND ${program}-several)
opencl_test(opencl/several-pocl-svm pocl SLOW SETTINGS "POCL_DEVICES=cpu cpu" DISGUISE SVM=atomic
            COMMAND ${program}-several)

# The device tests that depend on the warp size, with narrower warps.
set(build_and_run "${CMAKE_CURRENT_SOURCE_DIR}/build-and-run" "${HEDDLE_HDCC}")
set(flags -D_GNU_SOURCE "-I${CMAKE_CURRENT_SOURCE_DIR}/../support" --hd-targets=opencl --hd-cpu-isa=baseline)
set(quick essentials-16 shuffles-16 participation_loops-8 reduce_tree-8 selection-8)
foreach(name barriers collectives essentials histograms packing participation_branches participation_loops reduce_launch
             reduce_tree selection shuffles thread_ids votes warp_idioms)
  get_property(arguments GLOBAL PROPERTY HEDDLE_DEVICE_TEST_${name})
  foreach(size 1 4 8 16)
    set(pace SLOW)
    if(${name}-${size} IN_LIST quick)
      set(pace "")
    endif()
    opencl_test(device/${name}-opencl-warp${size} intel ${pace}
                COMMAND ${build_and_run} ${program}-${name}-warp${size} ${flags} --hd-warp-size=${size} ${arguments})
  endforeach()
endforeach()

# Warps of one lane need no sub-groups, and Intel's runtime has none of 2.
get_property(votes GLOBAL PROPERTY HEDDLE_DEVICE_TEST_votes)
opencl_test(opencl/without-sub-groups intel DISGUISE HIDES=cl_intel_required_subgroup_size
            COMMAND ${build_and_run} ${program}-without-sub-groups ${flags} --hd-warp-size=1 ${votes})
opencl_test(opencl/missing-size intel COMMAND ${build_and_run} ${program}-missing-size ${flags} --hd-warp-size=2 ${votes})
set_tests_properties(opencl/missing-size PROPERTIES
                     PASS_REGULAR_EXPRESSION "votes.c:.*sub-groups of 2 work-items.*build with --hd-warp-size=32")
