# The build folder is laid out as an installation, and hdcc finds its parts relative to itself. None of this reaches a
# project that has Heddle as a subproject, and none of that project's choices may move or rename a part.
get_cmake_property(inherited VARIABLES)
list(FILTER inherited INCLUDE REGEX "^CMAKE_([A-Z]+_OUTPUT_DIRECTORY_.+|.+_POSTFIX)$")
foreach(variable IN LISTS inherited)
  unset(${variable})
  if(DEFINED CACHE{${variable}})
    set(${variable} "")
  endif()
endforeach()

# The generator expression keeps a generator with several configurations from adding a folder for each.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin$<0:>")
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib$<0:>")
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib$<0:>")

file(CREATE_LINK "${PROJECT_SOURCE_DIR}/include" "${PROJECT_BINARY_DIR}/include" SYMBOLIC)
file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/lib/heddle/include")
foreach(name heddle.h heddle)
  file(CREATE_LINK ../../../include/${name} "${PROJECT_BINARY_DIR}/lib/heddle/include/${name}" SYMBOLIC)
endforeach()
