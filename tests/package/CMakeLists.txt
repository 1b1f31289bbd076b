# Heddle as other projects get it: each script builds project/ in a temporary folder.
add_dependencies(tests hdcc heddle_device_library heddle_static heddle_shared heddle-info)

get_filename_component(cmake_folder "${CMAKE_COMMAND}" DIRECTORY)
set(settings "HDCC=${HEDDLE_HDCC}" "CC=${CMAKE_C_COMPILER}" "CMAKE_FOLDER=${cmake_folder}" "LLVM_BINDIR=${LLVM_BINDIR}"
             "HEDDLE_BUILD=${PROJECT_BINARY_DIR}" "HEDDLE_HAS_LIBCLC=${HEDDLE_HAS_LIBCLC}")

foreach(name aarch64 apt deb fetch_content prefix tarball)
  add_test(NAME package/${name} COMMAND sh "${CMAKE_CURRENT_SOURCE_DIR}/${name}.sh")
  set_tests_properties(package/${name} PROPERTIES LABELS package ENVIRONMENT "${settings}" SKIP_RETURN_CODE 77 TIMEOUT 900)
endforeach()
# These write to the build folder.
set_tests_properties(package/deb package/prefix package/tarball PROPERTIES RESOURCE_LOCK installation)
# These build Heddle again, so they start first.
set_tests_properties(package/aarch64 package/fetch_content PROPERTIES COST 100)
