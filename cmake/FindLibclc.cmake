# Finds libclc 22's generic bitcode for NVPTX, from which GPU kernels take their maths. Sets HEDDLE_LIBCLC, and
# HEDDLE_HAS_LIBCLC, without which the GPU targets are left out of the build.
find_file(HEDDLE_LIBCLC nvptx64--.bc PATHS /usr /usr/local ${CMAKE_PREFIX_PATH} PATH_SUFFIXES lib/clc lib64/clc share/clc
          NO_DEFAULT_PATH DOC "libclc 22's nvptx64--.bc; OFF leaves the GPU targets out")

if(EXISTS "${HEDDLE_LIBCLC}")
  file(STRINGS "${HEDDLE_LIBCLC}" producer REGEX "clang version 22\\." LIMIT_COUNT 1)
  if(producer)
    set(HEDDLE_HAS_LIBCLC ON)
  endif()
endif()

if(HEDDLE_LIBCLC AND NOT HEDDLE_HAS_LIBCLC)
  set(obstacle "'${HEDDLE_LIBCLC}' is not bitcode of libclc 22")
elseif(HEDDLE_LIBCLC MATCHES "-NOTFOUND$")
  set(obstacle "libclc 22 was not found")
else()
  return()
endif()
message(NOTICE "heddle: the GPU targets are left out, because ${obstacle}. To have them, install libclc-22, or give "
               "the path of its file as CMAKE_FLAGS=-DHEDDLE_LIBCLC=FOLDER/nvptx64--.bc")
