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
# dpkg-shlibdeps adds the libraries that the programs link. These are what hdcc runs, and what programs compile against.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "clang-22, lld-22, libc6-dev")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "cmake, pkgconf, libclang-rt-22-dev, libomp-22-dev")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")

set(CPACK_HEDDLE_MISSING_LICENCE "${missing_licence}")
set(CPACK_PROJECT_CONFIG_FILE "${CMAKE_CURRENT_SOURCE_DIR}/BeforePacking.cmake")
include(CPack)
