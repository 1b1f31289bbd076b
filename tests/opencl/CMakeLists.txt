# What is particular to the opencl back end. The device suite and the random programs add their own runs.
find_package(PkgConfig REQUIRED)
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

if(NOT has_opencl_runtime)
  add_test(NAME opencl/runtime COMMAND sh -c "echo 'This needs the runtime that `make test-opencl` installs.'; exit 77")
  set_tests_properties(opencl/runtime PROPERTIES LABELS opencl SKIP_RETURN_CODE 77)
  return()
endif()

add_library(opencl-disguise MODULE disguise.c)
target_include_directories(opencl-disguise PRIVATE ${OPENCL_INCLUDE_DIRS})
set_target_properties(opencl-disguise PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")

foreach(name devices beside)
  hdcc_program(test-opencl-${name} SOURCES ${name}.c LINK ${OPENCL_LINK_LIBRARIES} DEPENDS opencl-disguise
               FLAGS -O1 -D_GNU_SOURCE --hd-targets=opencl --hd-cpu-isa=baseline ${OPENCL_CFLAGS}
                     "-I${CMAKE_CURRENT_SOURCE_DIR}/../support")
  add_dependencies(tests test-opencl-${name})
  opencl_test(opencl/${name} intel COMMAND "${CMAKE_CURRENT_BINARY_DIR}/programs/test-opencl-${name}")
endforeach()
set_property(TEST opencl/devices APPEND PROPERTY ENVIRONMENT "${opencl_disguise}")
