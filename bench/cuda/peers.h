// What nvcc compiles, as C sees it.
#ifndef BENCH_CUDA_PEERS_H
#define BENCH_CUDA_PEERS_H

#ifdef __cplusplus
#define FROM_NVCC extern "C"
#else
// Null in a program that was built without nvcc.
#define FROM_NVCC __attribute__((weak))
#endif

#include "job.h"

#define DECLARE_PEER(name) FROM_NVCC void cuda_##name(const struct job *job);
FOR_EACH_KERNEL(DECLARE_PEER)
DECLARE_PEER(launch_copy)

// Makes a GPU current and prints the compiler. Gives NULL, or why the peers cannot run with this driver.
FROM_NVCC const char *cuda_start(int device_index);
FROM_NVCC void cuda_wait(void);

#endif
