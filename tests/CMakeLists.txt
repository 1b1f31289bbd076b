# The target `tests` builds everything that ctest runs. Each folder adds its programs to it with add_dependencies.
add_custom_target(tests)

# Under an emulator, only these run.
if(CMAKE_CROSSCOMPILING)
  add_subdirectory(device)
  return()
endif()

add_subdirectory(sim)
add_subdirectory(check)
add_subdirectory(compiler)
add_subdirectory(device)
add_subdirectory(driver)
add_subdirectory(errors)
add_subdirectory(random)
add_subdirectory(runtime)
if(HEDDLE_HAS_LIBCLC)
  add_subdirectory(cuda)
  add_subdirectory(ptx)
endif()
