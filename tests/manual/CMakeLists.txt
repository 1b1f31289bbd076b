set(settings "HDCC=${HEDDLE_HDCC}" "LD_LIBRARY_PATH=${PROJECT_BINARY_DIR}/sim"
             "DEVICES=check $<$<AND:$<BOOL:${HEDDLE_HAS_LIBCLC}>,$<TARGET_EXISTS:heddle_sim>>:cuda>")

foreach(name links programs reference)
  add_test(NAME manual/${name} COMMAND sh "${CMAKE_CURRENT_SOURCE_DIR}/${name}.sh")
  set_tests_properties(manual/${name} PROPERTIES LABELS manual ENVIRONMENT "${settings}" TIMEOUT 300)
endforeach()
