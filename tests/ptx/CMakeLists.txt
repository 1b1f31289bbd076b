# What only the text of the PTX shows. Each file's comments are FileCheck's patterns.
file(GLOB cases CONFIGURE_DEPENDS *.c)
foreach(case IN LISTS cases)
  get_filename_component(name "${case}" NAME_WE)
  add_test(NAME ptx/${name} COMMAND sh "${CMAKE_CURRENT_SOURCE_DIR}/check.sh" "${HEDDLE_FILECHECK}" "${case}")
  set_tests_properties(ptx/${name} PROPERTIES LABELS ptx ENVIRONMENT "HDCC=${HEDDLE_HDCC}")
endforeach()
