# The build folder is laid out as an installation, and hdcc finds its parts relative to itself.

# The generator expression keeps a generator with several configurations from adding a folder for each.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin$<0:>")
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib$<0:>")
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib$<0:>")

file(CREATE_LINK "${PROJECT_SOURCE_DIR}/include" "${PROJECT_BINARY_DIR}/include" SYMBOLIC)
file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/lib/heddle/include")
foreach(name heddle.h heddle)
  file(CREATE_LINK ../../../include/${name} "${PROJECT_BINARY_DIR}/lib/heddle/include/${name}" SYMBOLIC)
endforeach()

# A parent project's settings for one configuration would move or rename these targets' files.
function(heddle_keep_layout)
  string(TOUPPER "${CMAKE_BUILD_TYPE};${CMAKE_CONFIGURATION_TYPES}" configurations)
  foreach(configuration IN LISTS configurations)
    set_property(TARGET ${ARGN} PROPERTY ${configuration}_POSTFIX)
    foreach(kind RUNTIME LIBRARY ARCHIVE)
      set_property(TARGET ${ARGN} PROPERTY ${kind}_OUTPUT_DIRECTORY_${configuration})
    endforeach()
  endforeach()
endfunction()
