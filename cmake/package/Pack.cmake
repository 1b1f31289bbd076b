# A tarball that runs wherever it is unpacked, and a .deb where LLVM came from Debian's packages.
set(CPACK_PACKAGE_NAME heddle)
set(CPACK_PACKAGE_VERSION ${PROJECT_VERSION})
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "${summary}")
set(CPACK_PACKAGE_DESCRIPTION "hdcc is a drop-in cc in which a kernel is a statement. This package holds it,
the runtime's libraries and the headers.")
set(CPACK_PACKAGE_CONTACT "Heddle's maintainers" CACHE STRING "Who made the packages, as 'Name <address>'")
set(CPACK_PACKAGE_FILE_NAME heddle-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_DIRECTORY "${PROJECT_BINARY_DIR}/packages")
set(CPACK_STRIP_FILES ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ
                                                WORLD_EXECUTE)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_GENERATOR TGZ)
set(CPACK_SOURCE_GENERATOR "")

if(LLVM_BINDIR STREQUAL /usr/lib/llvm-22/bin AND EXISTS /usr/bin/dpkg)
  list(APPEND CPACK_GENERATOR DEB)
endif()
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "cmake, pkgconf, libclang-rt-22-dev, libomp-22-dev")

# dpkg-shlibdeps would miss LLVM, and what libheddle.a and compiled kernels need of glibc. So the versions are those here.
execute_process(COMMAND getconf GNU_LIBC_VERSION OUTPUT_VARIABLE glibc)
string(REGEX MATCH "[0-9.]+" glibc "${glibc}")
string(JOIN ", " CPACK_DEBIAN_PACKAGE_DEPENDS clang-22 lld-22 libllvm22 "libglib2.0-0 (>= ${HEDDLE_GLIB_VERSION})"
       "libc6 (>= ${glibc})" libc6-dev)

file(WRITE "${CMAKE_CURRENT_BINARY_DIR}/triggers" "activate-noawait ldconfig\n")
file(WRITE "${CMAKE_CURRENT_BINARY_DIR}/shlibs" "libheddle ${PROJECT_VERSION_MAJOR} heddle (>= ${PROJECT_VERSION})\n")
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA "${CMAKE_CURRENT_BINARY_DIR}/triggers" "${CMAKE_CURRENT_BINARY_DIR}/shlibs")
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)

set(CPACK_HEDDLE_MISSING_LICENCE "${missing_licence}")
set(CPACK_PROJECT_CONFIG_FILE "${CMAKE_CURRENT_SOURCE_DIR}/BeforePacking.cmake")
include(CPack)
