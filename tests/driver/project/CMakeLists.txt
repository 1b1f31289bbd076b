cmake_minimum_required(VERSION 3.20)
project(Project C)

add_library(archive STATIC archive.c)
add_library(shared SHARED shared.c)
add_executable(main main.c)
target_link_libraries(main archive shared)
