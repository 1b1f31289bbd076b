# The tests of a build for another architecture, which run under CMAKE_CROSSCOMPILING_EMULATOR.
set(devices cpu,check)
if(GLIB_FOUND AND HEDDLE_HAS_LIBCLC)
  add_subdirectory(sim)
  string(APPEND devices ,cuda)
else()
  message(NOTICE "heddle: the simulated GPU is left out of the tests. It needs libclc, and GLib for ${CMAKE_SYSTEM_PROCESSOR}.")
endif()

add_subdirectory(device)

# The generator and its model run on this machine, and come from the build that has hdcc.
get_filename_component(native "${HEDDLE_HDCC}/../.." ABSOLUTE)
list(TRANSFORM HEDDLE_HDCC_FLAGS PREPEND --flag= OUTPUT_VARIABLE flags)
list(TRANSFORM CMAKE_CROSSCOMPILING_EMULATOR PREPEND --run-with= OUTPUT_VARIABLE emulator)
foreach(seed 1 2 3 4 5 6 13 26 39)
  add_test(NAME random/${seed}
           COMMAND "${native}/tests/random/heddle-random" "--hdcc=${HEDDLE_HDCC}" --devices=${devices} ${flags}
                   --run-with=env "--run-with=LD_LIBRARY_PATH=${PROJECT_BINARY_DIR}/sim" ${emulator} ${seed})
  set_tests_properties(random/${seed} PROPERTIES LABELS random TIMEOUT 600)
endforeach()
