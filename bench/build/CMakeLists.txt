set(nvcc "")
if(CUDAToolkit_FOUND)
  set(nvcc "${CUDAToolkit_NVCC_EXECUTABLE}")
endif()

add_executable(heddle-build-time commands.c main.c sources.c)
set_target_properties(heddle-build-time PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bench")
target_link_libraries(heddle-build-time PRIVATE PkgConfig::GLIB)
target_compile_definitions(heddle-build-time PRIVATE "HDCC=\"${HEDDLE_HDCC}\"" "CLANG=\"${HEDDLE_CLANG}\"" "NVCC=\"${nvcc}\""
                           "HEDDLE_INCLUDE=\"${PROJECT_SOURCE_DIR}/include\"" "SOURCE_FOLDER=\"${CMAKE_CURRENT_SOURCE_DIR}\""
                           "WORK_FOLDER=\"${CMAKE_CURRENT_BINARY_DIR}/work\"")
add_dependencies(heddle-build-time hdcc heddle_device_library heddle_static)
add_dependencies(benchmarks heddle-build-time)
