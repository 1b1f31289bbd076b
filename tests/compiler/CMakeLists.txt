# The cpu target's passes, one at a time, on textual IR. A file's first line says how to run it.
find_program(HEDDLE_FILECHECK NAMES FileCheck PATHS "${LLVM_BINDIR}" "${LLVM_BINDIR}/../libexec/llvm" NO_DEFAULT_PATH REQUIRED)

add_executable(run-pass run_pass.c)
set_target_properties(run-pass PROPERTIES RUNTIME_OUTPUT_DIRECTORY .)
target_link_libraries(run-pass PRIVATE heddle_compiler)
add_dependencies(tests run-pass)

file(GLOB cases CONFIGURE_DEPENDS *.ll)
foreach(case IN LISTS cases)
  get_filename_component(name "${case}" NAME_WE)
  add_test(NAME compiler/${name} COMMAND sh "${CMAKE_CURRENT_SOURCE_DIR}/check.sh" $<TARGET_FILE:run-pass>
                                         "${HEDDLE_FILECHECK}" "${case}")
  set_tests_properties(compiler/${name} PROPERTIES LABELS compiler)
endforeach()
