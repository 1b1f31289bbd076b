# hdcc as a command: each script builds and runs small programs in a temporary folder.
add_dependencies(tests hdcc heddle_device_library heddle_static)

find_program(HEDDLE_TEST_CXX NAMES g++ c++ clang++ HINTS "${LLVM_BINDIR}")
set(settings "HDCC=${HEDDLE_HDCC}" "CC=${CMAKE_C_COMPILER}" "CXX=$<$<BOOL:${HEDDLE_TEST_CXX}>:${HEDDLE_TEST_CXX}>"
             "LLVM_BINDIR=${LLVM_BINDIR}" "HEDDLE_INCLUDE=${PROJECT_SOURCE_DIR}/include" "HEDDLE_LIBRARY=$<TARGET_FILE:heddle_static>"
             "LIBOMP=${HEDDLE_LIBOMP}")

file(GLOB scripts CONFIGURE_DEPENDS *.sh)
foreach(script IN LISTS scripts)
  get_filename_component(name "${script}" NAME_WE)
  add_test(NAME driver/${name} COMMAND sh "${script}")
  set_tests_properties(driver/${name} PROPERTIES LABELS driver ENVIRONMENT "${settings}" SKIP_RETURN_CODE 77
                                                 TIMEOUT 300)
endforeach()
