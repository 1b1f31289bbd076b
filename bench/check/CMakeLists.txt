hdcc_program(bench_check OUTPUT "${PROJECT_BINARY_DIR}/bench/heddle-check-cost" SOURCES cost.c
             FLAGS -O2 --hd-targets=check)
add_dependencies(benchmarks bench_check)
