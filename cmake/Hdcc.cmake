# A build for another architecture has no hdcc of its own, and borrows one that runs here.
if(CMAKE_CROSSCOMPILING)
  find_program(HEDDLE_HDCC hdcc DOC "An hdcc of this version that runs on the building machine")
  if(NOT EXISTS "${HEDDLE_HDCC}")
    message(FATAL_ERROR "To cross-compile Heddle, first build it for this machine, and set HEDDLE_HDCC to that hdcc.")
  endif()
  set(HEDDLE_HDCC_DEPENDS "${HEDDLE_HDCC}")
  set(HEDDLE_TARGET_FLAGS --target=${CMAKE_SYSTEM_PROCESSOR}-linux-gnu)
  if(CMAKE_SYSROOT)
    list(APPEND HEDDLE_TARGET_FLAGS "--sysroot=${CMAKE_SYSROOT}")
  endif()
  set(HEDDLE_HDCC_FLAGS ${HEDDLE_TARGET_FLAGS} "--hd-runtime=${PROJECT_BINARY_DIR}/lib")
else()
  set(HEDDLE_HDCC "${PROJECT_BINARY_DIR}/bin/hdcc")
  set(HEDDLE_HDCC_DEPENDS hdcc)
  set(HEDDLE_TARGET_FLAGS "")
  set(HEDDLE_HDCC_FLAGS "")
endif()

# hdcc_object(OUTPUT SOURCE [FLAGS...]) compiles one file with the hdcc of this build.
function(hdcc_object output source)
  get_filename_component(source "${source}" ABSOLUTE)
  add_custom_command(
    OUTPUT "${output}"
    COMMAND "${HEDDLE_HDCC}" ${HEDDLE_HDCC_FLAGS} ${HEDDLE_WARNINGS} ${ARGN}
            -MD -MF "${output}.d" -c "${source}" -o "${output}"
    DEPENDS ${HEDDLE_HDCC_DEPENDS} heddle_device_library "${source}" ${HEDDLE_DEVICE_BITCODE} ${HEDDLE_GPU_LIBC}
            ${HEDDLE_OPENCL_LIBC} ${HEDDLE_HIP_LIBC}
    DEPFILE "${output}.d"
    VERBATIM)
endfunction()

set(HEDDLE_DEVICE_BITCODE common ${HEDDLE_BUILT_TARGETS})
# The device library of hip serves every chip and takes a second to build, so hdcc has it even if the algorithms have none.
list(FILTER HEDDLE_DEVICE_BITCODE EXCLUDE REGEX ^hip:)
if(HEDDLE_HAS_LIBCLC)
  list(APPEND HEDDLE_DEVICE_BITCODE hip)
endif()
list(TRANSFORM HEDDLE_DEVICE_BITCODE REPLACE "^.+$" "${PROJECT_BINARY_DIR}/lib/heddle/\\0.bc")
if(HEDDLE_HAS_LIBCLC)
  set(HEDDLE_GPU_LIBC "${PROJECT_BINARY_DIR}/lib/heddle/cuda-libc.bc")
  set(HEDDLE_HIP_LIBC "${PROJECT_BINARY_DIR}/lib/heddle/hip-libc.bc")
endif()
if(opencl IN_LIST HEDDLE_BUILT_TARGETS)
  set(HEDDLE_OPENCL_LIBC "${PROJECT_BINARY_DIR}/lib/heddle/opencl-libc.bc")
endif()

# hdcc_program(TARGET SOURCES file... [OUTPUT path] [FLAGS flag...] [LINK argument...] [DEPENDS file-or-target...])
# compiles and links a program with the hdcc of this build. FLAGS go to every step, LINK to the link alone.
# The program is built only when TARGET is asked for. OUTPUT defaults to programs/TARGET in the current build folder.
function(hdcc_program target)
  cmake_parse_arguments(PARSE_ARGV 1 program "" "OUTPUT" "SOURCES;FLAGS;LINK;DEPENDS")
  if(NOT program_OUTPUT)
    set(program_OUTPUT "${CMAKE_CURRENT_BINARY_DIR}/programs/${target}")
  endif()
  get_filename_component(output_folder "${program_OUTPUT}" DIRECTORY)
  set(object_folder "${CMAKE_CURRENT_BINARY_DIR}/objects/${target}")
  file(MAKE_DIRECTORY "${output_folder}" "${object_folder}")

  set(objects "")
  foreach(source IN LISTS program_SOURCES)
    get_filename_component(path "${source}" ABSOLUTE)
    file(RELATIVE_PATH name "${CMAKE_CURRENT_SOURCE_DIR}" "${path}")
    string(MAKE_C_IDENTIFIER "${name}" name)
    hdcc_object("${object_folder}/${name}.o" "${source}" ${program_FLAGS})
    list(APPEND objects "${object_folder}/${name}.o")
  endforeach()

  add_custom_command(
    OUTPUT "${program_OUTPUT}"
    COMMAND env HEDDLE_CACHE=off "${HEDDLE_HDCC}" ${HEDDLE_HDCC_FLAGS} ${program_FLAGS} ${objects} ${program_LINK}
            -o "${program_OUTPUT}"
    DEPENDS ${HEDDLE_HDCC_DEPENDS} heddle_device_library heddle_static ${objects} ${program_DEPENDS}
    COMMAND_EXPAND_LISTS VERBATIM)
  add_custom_target(${target} DEPENDS "${program_OUTPUT}")
endfunction()
