# The algorithms are written in Heddle, and become part of the runtime's libraries.
set(objects "")
foreach(name count number)
  set(object "${CMAKE_CURRENT_BINARY_DIR}/${name}.o")
  hdcc_object("${object}" ${name}.c -O2 -fPIC)
  list(APPEND objects "${object}")
endforeach()
add_custom_target(heddle_algorithms DEPENDS ${objects})
set(HEDDLE_ALGORITHM_OBJECTS ${objects} PARENT_SCOPE)
