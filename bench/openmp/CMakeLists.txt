set(sources black_scholes.c block_scan.c compaction.c count.c empty_launch.c histogram.c mandelbrot.c matmul.c nbody.c
            peer.c shuffle_sum.c softmax.c spmv.c stencil.c stream.c table_search.c transpose.c tree_dot.c)
# Neither of the last two changes a result.
set(flags -O3 -fopenmp -fno-math-errno -fno-trapping-math)
# gcc calls libmvec only under -ffast-math.
set_source_files_properties(black_scholes.c softmax.c PROPERTIES COMPILE_OPTIONS -ffast-math)

foreach(isa IN LISTS HEDDLE_BENCH_ISAS)
  set(all_flags ${flags} ${${isa}_flags})
  list(JOIN all_flags " " text)
  c_module(gcc ${isa} ${sources})
  target_compile_options(bench_gcc_${isa} PRIVATE ${all_flags})
  target_compile_definitions(bench_gcc_${isa} PRIVATE "DESCRIPTION=\"gcc ${CMAKE_C_COMPILER_VERSION} ${text}\"")
  target_link_libraries(bench_gcc_${isa} PRIVATE -fopenmp m)

  if(HEDDLE_LIBOMP)
    get_filename_component(folder "${HEDDLE_LIBOMP}" DIRECTORY)
    set(objects "")
    foreach(source IN LISTS sources)
      # Clang warns of each simd loop that it cannot vectorise.
      peer_object(objects ${source}-${isa}.o ${source} "${HEDDLE_CLANG}" ${all_flags} -fveclib=libmvec
                  -idirafter "${folder}/../include" -Wno-pass-failed
                  "-DDESCRIPTION=\"clang ${LLVM_VERSION} ${text} -fveclib=libmvec\"")
    endforeach()
    peer_module(clang ${isa} "${HEDDLE_CLANG}" OBJECTS ${objects} LINK -fopenmp "-L${folder}" "-Wl,-rpath,${folder}")
  endif()
endforeach()
