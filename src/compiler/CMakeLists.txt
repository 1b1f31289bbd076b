find_package(PkgConfig REQUIRED)
pkg_check_modules(HEDDLE_GLIB REQUIRED IMPORTED_TARGET glib-2.0>=2.68)

# glibc 2.35 added the vector forms of most maths functions; earlier ones have only five.
include(CheckLibraryExists)
check_library_exists(mvec _ZGVbN4v_tanf "" HEDDLE_FULL_LIBMVEC)

file(GLOB passes CONFIGURE_DEPENDS *.c ir/*.c kernel/*.c link/*.c targets/*.c targets/*/*.c)
add_library(heddle_compiler OBJECT ${passes})
target_include_directories(heddle_compiler PUBLIC . .. "${PROJECT_SOURCE_DIR}/include")
target_include_directories(heddle_compiler SYSTEM PUBLIC "${LLVM_INCLUDEDIR}")
target_link_directories(heddle_compiler PUBLIC "${LLVM_LIBDIR}")
target_link_libraries(heddle_compiler PUBLIC PkgConfig::HEDDLE_GLIB ${LLVM_LIBS})
if(HEDDLE_FULL_LIBMVEC)
  target_compile_definitions(heddle_compiler PRIVATE HEDDLE_FULL_LIBMVEC)
endif()
set_source_files_properties(link/algorithms.c PROPERTIES COMPILE_DEFINITIONS "HEDDLE_VERSION=\"${PROJECT_VERSION}\"")

file(GLOB driver CONFIGURE_DEPENDS driver/*.c)
add_library(heddle_driver OBJECT ${driver})
target_link_libraries(heddle_driver PUBLIC heddle_compiler)
target_compile_definitions(heddle_driver PRIVATE "HEDDLE_CLANG=\"${HEDDLE_CLANG}\"" "HEDDLE_LLD=\"${HEDDLE_LLD}\""
                                                 "HEDDLE_VERSION=\"${PROJECT_VERSION}\"")
set_target_properties(heddle_compiler heddle_driver PROPERTIES POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)

# The same code is the program, and the plug-in that it gives to clang.
add_executable(hdcc)
add_library(heddle_plugin MODULE)
set_target_properties(heddle_plugin PROPERTIES PREFIX "" OUTPUT_NAME plugin
                                               LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib/heddle$<0:>")
target_link_libraries(hdcc PRIVATE heddle_driver heddle_compiler)
target_link_libraries(heddle_plugin PRIVATE heddle_driver heddle_compiler)
add_dependencies(hdcc heddle_plugin)
# CMake leaves out of the link path a folder that the compiler searches anyway, as conda-forge's does LLVM's and GLib's.
set_target_properties(hdcc heddle_plugin PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON INSTALL_RPATH "${LLVM_LIBDIR}")
set_target_properties(hdcc PROPERTIES INSTALL_RPATH "$ORIGIN/../lib;${LLVM_LIBDIR}")
