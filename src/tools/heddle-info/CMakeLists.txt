set(kernel "${CMAKE_CURRENT_BINARY_DIR}/kernel.o")
hdcc_object("${kernel}" kernel.c -fPIC --hd-cpu-isa=baseline)
add_executable(heddle-info main.c "${kernel}")
target_link_libraries(heddle-info PRIVATE heddle_static)
