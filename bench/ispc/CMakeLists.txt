find_program(HEDDLE_ISPC ispc HINTS "${HEDDLE_PEERS}/ispc/bin")
if(NOT HEDDLE_ISPC)
  return()
endif()
execute_process(COMMAND "${HEDDLE_ISPC}" --version OUTPUT_VARIABLE version)
string(REGEX MATCH "[0-9]+\\.[0-9]+\\.[0-9]+" version "${version}")

# For each instruction set, the target with gangs of one vector, and that with gangs of two.
set(avx2_targets avx2-i32x8 avx2-i32x16)
set(avx512_targets avx512skx-i32x16 avx512skx-i16x32)
set(baseline_targets neon-i32x4 neon-i32x8)
set(names ispc ispc-double)

foreach(isa IN LISTS HEDDLE_BENCH_ISAS)
  set(vectors 0)
  foreach(name target IN ZIP_LISTS names ${isa}_targets)
    math(EXPR vectors "${vectors} + 1")
    set(objects "")
    foreach(source blocks.ispc loops.ispc stream.ispc)
      set(object "${CMAKE_CURRENT_BINARY_DIR}/${source}-${target}.o")
      add_custom_command(OUTPUT "${object}" DEPENDS ${source} common.isph ../formulas.h VERBATIM
        COMMAND "${HEDDLE_ISPC}" -O2 --pic --wno-perf --target=${target} -DGANG_VECTORS=${vectors}
                "-I${PROJECT_SOURCE_DIR}/bench" "${CMAKE_CURRENT_SOURCE_DIR}/${source}" -o "${object}")
      list(APPEND objects "${object}")
    endforeach()
    foreach(source tasks.c ../openmp/peer.c)
      get_filename_component(stem ${source} NAME)
      peer_object(objects ${stem}-${target}.o ${source} "${CMAKE_C_COMPILER}" -O2 -fopenmp
                  "-DDESCRIPTION=\"ISPC ${version} -O2 --target=${target}\"")
    endforeach()
    # For gangs of 32, ISPC 1.17 leaves a helper of its own global in every object.
    peer_module(${name} ${isa} "${CMAKE_C_COMPILER}" OBJECTS ${objects} LINK -fopenmp -Wl,-z,muldefs)
  endforeach()
endforeach()
