if(CPACK_HEDDLE_MISSING_LICENCE)
  message(FATAL_ERROR "The packages hold code of libclc, and must carry its licence, but '${CPACK_HEDDLE_MISSING_LICENCE}' "
                      "does not exist. Set HEDDLE_LIBCLC_LICENCES to libclc's LICENSE.TXT.")
endif()
