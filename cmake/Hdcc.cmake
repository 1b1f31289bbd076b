# hdcc_object(OUTPUT SOURCE [FLAGS...]) compiles one file with the hdcc of this build.
function(hdcc_object output source)
  get_filename_component(source "${source}" ABSOLUTE)
  add_custom_command(
    OUTPUT "${output}"
    COMMAND hdcc ${HEDDLE_WARNINGS} ${ARGN} -MD -MF "${output}.d" -c "${source}" -o "${output}"
    DEPENDS hdcc heddle_device_library "${source}" ${HEDDLE_DEVICE_BITCODE}
    DEPFILE "${output}.d"
    VERBATIM)
endfunction()

set(HEDDLE_DEVICE_BITCODE "${PROJECT_BINARY_DIR}/lib/heddle/common.bc" "${PROJECT_BINARY_DIR}/lib/heddle/cpu.bc")
