#include "openmp/threads.h"

#include <omp.h>

const char openmp_compiler[] = COMPILER_DESCRIPTION;

int openmp_use_threads(int threads) {
    omp_set_dynamic(0);
    omp_set_num_threads(threads);
    int started = 0;
#pragma omp parallel reduction(+ : started)
    started++;
    return started;
}

void openmp_first_touch(char *memory, size_t bytes) {
#pragma omp parallel for schedule(static)
    for (size_t offset = 0; offset < bytes; offset += 4096) memory[offset] = 0;
}
