cmake_minimum_required(VERSION 3.20)
project(Heddle VERSION 0.1.0 LANGUAGES C)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# GNU ld does not escape spaces in its dependency files, so a path with one would be linked anew by every build.
set(CMAKE_LINK_DEPENDS_USE_LINKER OFF)

# The build folder is laid out as an installation, and hdcc finds its parts relative to itself.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
file(CREATE_LINK "${PROJECT_SOURCE_DIR}/include" "${PROJECT_BINARY_DIR}/include" SYMBOLIC)

option(HEDDLE_WERROR "Treat warnings as errors" OFF)
set(HEDDLE_WARNINGS -Wall -Wextra -Wshadow)
if(HEDDLE_WERROR)
  list(APPEND HEDDLE_WARNINGS -Werror)
endif()
add_compile_options(${HEDDLE_WARNINGS})

include(cmake/FindLLVM22.cmake)
include(cmake/FindLibclc.cmake)
include(cmake/GpuKit.cmake)
include(cmake/Hdcc.cmake)

add_subdirectory(src/compiler)
add_subdirectory(src/device)
add_subdirectory(src/algorithms)
add_subdirectory(src/runtime)

# These are built only through the targets examples, benchmarks and tests.
enable_testing()
add_subdirectory(examples EXCLUDE_FROM_ALL)
add_subdirectory(bench EXCLUDE_FROM_ALL)

option(HEDDLE_TESTS "Configure the tests, which need packages that the product does not" OFF)
if(HEDDLE_TESTS)
  add_subdirectory(tests EXCLUDE_FROM_ALL)
  add_dependencies(tests examples)
  add_subdirectory(kit EXCLUDE_FROM_ALL)
endif()
