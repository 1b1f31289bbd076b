# The algorithms are written in Heddle, and become part of the runtime's libraries. Kernels in cpu/ are built for the
# cpu device alone, those in gpu/ for all others, and those in this folder for both.
set(flags_cpu --hd-targets=cpu)
set(flags_gpu --hd-impl-for-gpus)
string(JOIN , targets ${HEDDLE_BUILT_TARGETS})
set(flags -O2 -fPIC -fvisibility=hidden --hd-impl-library --hd-targets=${targets} --hd-cpu-isa=${HEDDLE_CPU_ISA})

file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" "*.c")
set(objects "")
set(indexed "")
foreach(source IN LISTS sources)
  get_filename_component(shape "${source}" DIRECTORY)
  string(REPLACE / - name "${source}")
  set(stem "${CMAKE_CURRENT_BINARY_DIR}/${name}")
  hdcc_object("${stem}.o" "${source}" ${flags} ${flags_${shape}} "--hd-impl-index=${stem}")
  list(APPEND objects "${stem}.o")
  if(NOT shape STREQUAL cpu)
    list(APPEND indexed "${name}")
  endif()
endforeach()

# What a link needs to compile them for other chips, as src/compiler/link/algorithm_index.h describes it.
set(folder "${PROJECT_BINARY_DIR}/lib/heddle/algorithms")
list(TRANSFORM indexed APPEND .bc OUTPUT_VARIABLE modules)
list(TRANSFORM indexed APPEND .index OUTPUT_VARIABLE entries)
add_custom_command(
  OUTPUT "${folder}/index"
  COMMAND "${CMAKE_COMMAND}" -E rm -rf "${folder}"
  COMMAND "${CMAKE_COMMAND}" -E make_directory "${folder}"
  COMMAND "${CMAKE_COMMAND}" -E cat ${entries} > index
  COMMAND "${CMAKE_COMMAND}" -E copy ${modules} index "${folder}"
  DEPENDS ${objects}
  VERBATIM)
add_custom_target(heddle_algorithms DEPENDS "${folder}/index")
set(HEDDLE_ALGORITHM_OBJECTS ${objects} PARENT_SCOPE)
