add_library(bench_cg_openmp OBJECT openmp.c)
target_compile_options(bench_cg_openmp PRIVATE -O3 -fopenmp -march=native -fPIE)
set(example "${PROJECT_SOURCE_DIR}/examples/cg")
execute_process(COMMAND "${CMAKE_C_COMPILER}" -print-file-name=libgomp.so OUTPUT_VARIABLE runtime
                OUTPUT_STRIP_TRAILING_WHITESPACE)
hdcc_program(bench_cg OUTPUT "${PROJECT_BINARY_DIR}/bench/heddle-bench-cg"
             SOURCES main.c "${example}/problem.c" "${example}/solve.c" FLAGS -O2 "-I${PROJECT_SOURCE_DIR}/bench"
             LINK $<TARGET_OBJECTS:bench_cg_openmp> "${runtime}"
             DEPENDS bench_cg_openmp $<TARGET_OBJECTS:bench_cg_openmp>)
add_dependencies(bench_peers bench_cg)
