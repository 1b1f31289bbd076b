add_executable(heddle-info main.c)
target_link_libraries(heddle-info PRIVATE heddle_static)
