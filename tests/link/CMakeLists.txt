# The link stage as a command. What linked kernels compute on each device is in tests/device.
set(settings "HDCC=${HEDDLE_HDCC}" "CC=${CMAKE_C_COMPILER}" "LLVM_BINDIR=${LLVM_BINDIR}"
             "HEDDLE_LIBRARY=$<TARGET_FILE:heddle_static>" "LD_LIBRARY_PATH=${PROJECT_BINARY_DIR}/sim"
             "DEVICES=cpu check $<$<AND:$<BOOL:${HEDDLE_HAS_LIBCLC}>,$<TARGET_EXISTS:heddle_sim>>:cuda>")

file(GLOB scripts CONFIGURE_DEPENDS *.sh)
foreach(script IN LISTS scripts)
  get_filename_component(name "${script}" NAME_WE)
  add_test(NAME link/${name} COMMAND sh "${script}")
  set_tests_properties(link/${name} PROPERTIES LABELS link ENVIRONMENT "${settings}" SKIP_RETURN_CODE 77 TIMEOUT 300)
endforeach()
