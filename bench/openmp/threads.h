// What the harness needs from OpenMP, apart from kernels.
#ifndef BENCH_OPENMP_THREADS_H
#define BENCH_OPENMP_THREADS_H

#include <stddef.h>

// The compiler and flags that built the OpenMP side.
extern const char openmp_compiler[];

// Asks for `threads` threads in every region, and gives the number that a region then gets.
int openmp_use_threads(int threads);

// Touches each page first from the thread that a static schedule gives it to, which places it on that thread's node.
void openmp_first_touch(char *memory, size_t bytes);

#endif
