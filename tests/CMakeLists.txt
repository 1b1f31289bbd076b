# The target `tests` builds everything that ctest runs. Each folder adds its programs to it with add_dependencies.
add_custom_target(tests)

set(HEDDLE_HDCC "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/hdcc")

add_subdirectory(check)
add_subdirectory(compiler)
add_subdirectory(device)
add_subdirectory(driver)
add_subdirectory(errors)
add_subdirectory(random)
add_subdirectory(runtime)
add_subdirectory(sim)
if(HEDDLE_HAS_LIBCLC)
  add_subdirectory(cuda)
  add_subdirectory(ptx)
endif()
