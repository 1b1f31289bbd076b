# The peers of the algorithms take long to compile, so they are in a second program, which only `make bench` builds.
find_program(HEDDLE_GXX g++)
find_library(HEDDLE_TBB tbb)
find_library(HEDDLE_HIGHWAY hwy)
find_library(HEDDLE_HIGHWAY_SORT hwy_contrib)
find_path(HEDDLE_THRUST thrust/version.h HINTS ${CUDAToolkit_INCLUDE_DIRS} PATH_SUFFIXES cccl)

set(peers "")
set(libraries "${libgomp}")

# add_peer(NAME SOURCE FLAG...) compiles the functions NAME_count and so on.
function(add_peer name source)
  set(object "${CMAKE_CURRENT_BINARY_DIR}/${name}.o")
  add_custom_command(OUTPUT "${object}" DEPENDS ${source} DEPFILE "${object}.d" VERBATIM
    COMMAND "${HEDDLE_GXX}" -std=c++17 ${flags} "-I${PROJECT_SOURCE_DIR}/bench" -DPEER=${name} ${ARGN}
            -MMD -MF "${object}.d" -c "${CMAKE_CURRENT_SOURCE_DIR}/${source}" -o "${object}")
  set(peers ${peers} "${object}" PARENT_SCOPE)
endfunction()

if(HEDDLE_GXX)
  set(thrust -isystem "${HEDDLE_THRUST}" -DNVTX_DISABLE)
  list(APPEND libraries -lstdc++)
  if(HEDDLE_THRUST)
    add_peer(thrust_omp thrust.cpp ${thrust} -DTHRUST_DEVICE_SYSTEM=THRUST_DEVICE_SYSTEM_OMP)
  endif()
  if(HEDDLE_THRUST AND HEDDLE_TBB)
    add_peer(thrust_tbb thrust.cpp ${thrust} -DTHRUST_DEVICE_SYSTEM=THRUST_DEVICE_SYSTEM_TBB)
  endif()
  if(HEDDLE_TBB)
    add_peer(stl stl.cpp)
    list(APPEND libraries "${HEDDLE_TBB}")
  endif()
  if(HEDDLE_HIGHWAY AND HEDDLE_HIGHWAY_SORT)
    add_peer(highway highway.cpp)
    list(APPEND libraries "${HEDDLE_HIGHWAY_SORT}" "${HEDDLE_HIGHWAY}")
  endif()
endif()
bench_program(bench_all heddle-bench-all bench_openmp OBJECTS ${peers} LINK ${libraries})
