if(CPACK_HEDDLE_MISSING_LICENCE)
  message(FATAL_ERROR "The packages hold code of libclc, and must carry its licence, but '${CPACK_HEDDLE_MISSING_LICENCE}' "
                      "does not exist. Set HEDDLE_LIBCLC_LICENCES to libclc's LICENSE.TXT.")
endif()

# Without it, CPack would make a .deb that names none of the libraries that it needs.
if(CPACK_GENERATOR STREQUAL DEB AND NOT EXISTS /usr/bin/dpkg-shlibdeps)
  message(FATAL_ERROR "A .deb needs dpkg-shlibdeps. Run `make package`, which installs it.")
endif()
