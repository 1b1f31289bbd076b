// What the peers share. Each is given arrays of fewer than 2^31 elements, and indexes them with int.
#pragma once

#include "formulas.h"
#include "peers.h"

enum { BLOCK_THREADS = 256, LANES = 32 };
constexpr unsigned ALL_LANES = 0xffffffff;

#define CHECK(...) check(__VA_ARGS__, #__VA_ARGS__)

// Ends the process on an error.
void check(cudaError_t error, const char *call);

// CUB adds up device memory into pinned memory, and waits.
void sum_to_host(const int *values, int n, int *sum);
void sum_to_host(const float *values, int n, float *sum);

static inline unsigned blocks_for(long n, int threads = BLOCK_THREADS) { return (n + threads - 1) / threads; }

static inline __device__ int global_index() { return blockIdx.x * blockDim.x + threadIdx.x; }

template <typename T> static const T *input(const job *job, int k) { return static_cast<const T *>(job->in[k]); }

template <typename T> static T *output(const job *job) { return static_cast<T *>(job->out); }
