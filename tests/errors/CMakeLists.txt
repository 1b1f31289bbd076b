# Programs that hdcc must refuse or warn about, and near misses that it must accept. expect.sh explains their comments.
add_dependencies(tests hdcc heddle_device_library heddle_static)

file(GLOB sources CONFIGURE_DEPENDS *.c)
if(NOT CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  list(FILTER sources EXCLUDE REGEX "/x86_[a-z_]*\\.c$")
endif()
foreach(source IN LISTS sources)
  get_filename_component(name "${source}" NAME_WE)
  add_test(NAME errors/${name} COMMAND sh "${CMAKE_CURRENT_SOURCE_DIR}/expect.sh" "${HEDDLE_HDCC}" "${source}")
  set_tests_properties(errors/${name} PROPERTIES LABELS errors TIMEOUT 120)
endforeach()
