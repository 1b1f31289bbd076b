# What other projects see: the same targets and function from find_package(Heddle) as from a subproject.

# As with hdcc, a program holds the runtime and offers it to the libraries that it loads, so that a process has one.
set(is_program "$<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>")
add_library(heddle_library INTERFACE)
target_link_libraries(heddle_library INTERFACE "$<IF:${is_program},$<TARGET_NAME:heddle_static>,$<TARGET_NAME:heddle_shared>>")
target_link_options(heddle_library INTERFACE "$<${is_program}:LINKER:--export-dynamic-symbol=hd_*>")

add_library(heddle_serial INTERFACE)
target_include_directories(heddle_serial SYSTEM INTERFACE "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>"
                                                          $<INSTALL_INTERFACE:include>)
target_compile_definitions(heddle_serial INTERFACE HEDDLE_SERIAL)
target_link_libraries(heddle_serial INTERFACE m)

set(libraries heddle_library heddle_static heddle_shared heddle_serial)
set(public_names heddle static shared serial)
foreach(library name IN ZIP_LISTS libraries public_names)
  set_target_properties(${library} PROPERTIES EXPORT_NAME ${name})
  add_library(Heddle::${name} ALIAS ${library})
endforeach()

include(HeddleUseHdcc.cmake)
heddle_impl_import_hdcc("${HEDDLE_HDCC}" ${HEDDLE_HDCC_FLAGS})
set_target_properties(Heddle::hdcc PROPERTIES IMPORTED_GLOBAL ON)
add_dependencies(Heddle::hdcc heddle_device_library heddle_static heddle_shared)

option(HEDDLE_INSTALL "Let cmake --install install Heddle" ${PROJECT_IS_TOP_LEVEL})
if(HEDDLE_INSTALL)
  include(Install.cmake)
endif()
if(HEDDLE_INSTALL AND PROJECT_IS_TOP_LEVEL AND NOT CMAKE_CROSSCOMPILING)
  include(Pack.cmake)
endif()
