# Random programs, checked against a model of the language. `heddle-random FIRST LAST` tries any range of seeds.
find_package(PkgConfig REQUIRED)
pkg_check_modules(GLIB REQUIRED IMPORTED_TARGET glib-2.0>=2.68)

add_executable(heddle-random expressions.c kernels.c main.c model_expressions.c model_statements.c print_program.c
                             print_tree.c shrink.c statements.c tree.c)
set_target_properties(heddle-random PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
target_compile_definitions(heddle-random PRIVATE "DEFAULT_HDCC=\"${HEDDLE_HDCC}\""
                                                 "PRELUDE_FOLDER=\"${CMAKE_CURRENT_SOURCE_DIR}\"")
target_link_libraries(heddle-random PRIVATE PkgConfig::GLIB)
add_dependencies(heddle-random hdcc heddle_device_library heddle_static)
add_dependencies(tests heddle-random)

# Between them, these have each warp size at both optimisation levels.
foreach(seed 1 2 3 4 5 6 8 9 12)
  add_test(NAME random/${seed} COMMAND heddle-random ${seed})
  set_tests_properties(random/${seed} PROPERTIES LABELS random TIMEOUT 300)
endforeach()
