// The driver's own cuLaunchKernel, with nothing around it.
#include "common.cuh"

#include <cuda.h>
#include <dlfcn.h>

__global__ void empty() {}

__global__ void small_copy(double *out, const double *a, int n) {
    int i = global_index();
    if (i < n) out[i] = a[i];
}

static CUfunction function_of(const void *kernel) {
    cudaFunction_t function;
    CHECK(cudaGetFuncBySymbol(&function, kernel));
    return function;
}

// The program does not link the driver, so that it starts where there is none. The driver's and the runtime's errors
// have the same numbers.
static void launch(CUfunction function, unsigned blocks, unsigned threads, void **arguments) {
    static auto launch_kernel = (decltype(&cuLaunchKernel))dlsym(dlopen("libcuda.so.1", RTLD_NOW), "cuLaunchKernel");
    CUresult result = launch_kernel(function, blocks, 1, 1, threads, 1, 1, 0, nullptr, arguments, nullptr);
    if (result != CUDA_SUCCESS) check((cudaError_t)result, "cuLaunchKernel");
}

void cuda_empty_launch(const job *job) {
    static CUfunction function = function_of((const void *)empty);
    launch(function, job->compute_units, LANES, nullptr);
}

void cuda_launch_copy(const job *job) {
    static CUfunction function = function_of((const void *)small_copy);
    void *out = job->out;
    const void *a = job->in[0];
    int n = job->n;
    void *arguments[] = {&out, &a, &n};
    launch(function, blocks_for(n), BLOCK_THREADS, arguments);
}
