#include "common.cuh"

#include <cstdio>
#include <cstdlib>

void check(cudaError_t error, const char *call) {
    if (error == cudaSuccess) return;
    fprintf(stderr, "heddle-bench: %s: %s\n", call, cudaGetErrorString(error));
    exit(EXIT_FAILURE);
}

const char *cuda_start(int device_index) {
    cudaError_t error = cudaSetDevice(device_index);
    if (error == cudaErrorInsufficientDriver || error == cudaErrorCallRequiresNewerDriver)
        return "the driver is older than the nvcc that built them";
    check(error, "cudaSetDevice");
    printf("hdcc -O2 against nvcc %d.%d -O3\n", __CUDACC_VER_MAJOR__, __CUDACC_VER_MINOR__);
    return nullptr;
}

// A launch that was refused shows only as the last error.
void cuda_wait() {
    CHECK(cudaGetLastError());
    CHECK(cudaStreamSynchronize(nullptr));
}
