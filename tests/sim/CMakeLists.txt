# A simulated CUDA driver, in build/sim/. Tests find it through LD_LIBRARY_PATH=$<TARGET_FILE_DIR:heddle_sim>.
find_package(Threads REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS driver/*.c)
set(exports "${CMAKE_CURRENT_SOURCE_DIR}/driver/exports.map")
add_library(heddle_sim SHARED ${sources})
set_target_properties(heddle_sim PROPERTIES PREFIX "" OUTPUT_NAME libcuda SUFFIX .so.1 LINK_DEPENDS "${exports}"
                                            LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/sim")
target_compile_definitions(heddle_sim PRIVATE _GNU_SOURCE)
target_include_directories(heddle_sim PUBLIC .)
target_link_libraries(heddle_sim PRIVATE PkgConfig::GLIB Threads::Threads ${CMAKE_DL_LIBS})
target_link_options(heddle_sim PRIVATE "LINKER:-z,nodelete,-z,defs" "LINKER:--version-script=${exports}")
add_dependencies(tests heddle_sim)

add_subdirectory(ptx)
target_link_libraries(heddle_sim PRIVATE heddle_ptx)

if(NOT CMAKE_CROSSCOMPILING)
  add_subdirectory(checks)
endif()
