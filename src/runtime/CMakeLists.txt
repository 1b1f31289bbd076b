# What any build of the runtime's sources needs. The tests build them again under sanitizers.
add_library(heddle_runtime_settings INTERFACE)
target_compile_definitions(heddle_runtime_settings INTERFACE _GNU_SOURCE)
target_include_directories(heddle_runtime_settings INTERFACE "${PROJECT_SOURCE_DIR}/include")

file(GLOB_RECURSE sources CONFIGURE_DEPENDS "*.c")
add_library(heddle_runtime OBJECT ${sources})
target_link_libraries(heddle_runtime PRIVATE heddle_runtime_settings)
set_target_properties(heddle_runtime PROPERTIES POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden
                                                INTERPROCEDURAL_OPTIMIZATION OFF)
target_compile_options(heddle_runtime PRIVATE -fno-lto)

# Both libraries hold the runtime as one object. In it the internal names are local, so they cannot clash with a
# program's, and a reference to any part brings in all of it. A program gets only the algorithms that it calls.
set(whole "${CMAKE_CURRENT_BINARY_DIR}/heddle.o")
add_custom_command(
  OUTPUT "${whole}"
  COMMAND "${CMAKE_LINKER}" -r -o "${whole}.linked" $<TARGET_OBJECTS:heddle_runtime>
  COMMAND "${CMAKE_OBJCOPY}" --localize-hidden "${whole}.linked" "${whole}"
  DEPENDS $<TARGET_OBJECTS:heddle_runtime>
  COMMAND_EXPAND_LISTS VERBATIM)
add_custom_target(heddle_whole DEPENDS "${whole}")
add_dependencies(heddle_whole heddle_runtime)
set_source_files_properties(${HEDDLE_ALGORITHM_OBJECTS} PROPERTIES GENERATED ON EXTERNAL_OBJECT ON)

add_library(heddle_static STATIC "${whole}" ${HEDDLE_ALGORITHM_OBJECTS})
add_library(heddle_shared SHARED "${whole}" ${HEDDLE_ALGORITHM_OBJECTS})
foreach(library heddle_static heddle_shared)
  add_dependencies(${library} heddle_whole heddle_algorithms)
  set_target_properties(${library} PROPERTIES OUTPUT_NAME heddle LINKER_LANGUAGE C)
  target_include_directories(${library} SYSTEM INTERFACE "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>"
                                                         $<INSTALL_INTERFACE:include>)
  # Compiled kernels call libm.
  target_link_libraries(${library} PUBLIC m PRIVATE pthread ${CMAKE_DL_LIBS})
endforeach()

# Never unloaded, because its threads outlive any dlclose.
set(exports "${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
set_target_properties(heddle_shared PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}
                                               LINK_DEPENDS "${exports}")
target_link_options(heddle_shared PRIVATE "LINKER:-z,nodelete" "LINKER:--version-script=${exports}")

add_subdirectory(../tools/heddle-info "${CMAKE_CURRENT_BINARY_DIR}/heddle-info")
