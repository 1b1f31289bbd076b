# The algorithms are written in Heddle, and become part of the runtime's libraries. Kernels in cpu/ are built for the
# cpu device alone, those in gpu/ for all others, and those in this folder for both.
set(flags_cpu --hd-targets=cpu)
set(flags_gpu --hd-impl-for-gpus)
string(JOIN , targets ${HEDDLE_BUILT_TARGETS})
set(flags -O2 -fPIC -fvisibility=hidden --hd-impl-library --hd-targets=${targets} --hd-cpu-isa=${HEDDLE_CPU_ISA})

file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" "*.c")
set(objects "")
foreach(source IN LISTS sources)
  get_filename_component(shape "${source}" DIRECTORY)
  string(REPLACE / - name "${source}")
  set(object "${CMAKE_CURRENT_BINARY_DIR}/${name}.o")
  hdcc_object("${object}" "${source}" ${flags} ${flags_${shape}})
  list(APPEND objects "${object}")
endforeach()
add_custom_target(heddle_algorithms DEPENDS ${objects})
set(HEDDLE_ALGORITHM_OBJECTS ${objects} PARENT_SCOPE)
