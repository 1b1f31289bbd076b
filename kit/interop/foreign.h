// What the tests with NVIDIA's libraries share.
#ifndef KIT_FOREIGN_H
#define KIT_FOREIGN_H

#include <cuda_runtime_api.h>
#include <unistd.h>

#include "device.h"

#define CUDA(...) CHECK_EQUAL(__VA_ARGS__, cudaSuccess)

// Gives the CUDA runtime the GPU that Heddle has chosen. Skips the test if the driver is too old for the runtime.
static inline void start_cudart(void) {
    cudaError_t error = cudaSetDevice(hd_device_info(hd_current_device())->index);
    if (error == cudaSuccess) return;
    printf("The CUDA %d runtime does not start: %s\n", CUDART_VERSION / 1000, cudaGetErrorString(error));
    exit(error == cudaErrorInsufficientDriver || error == cudaErrorCallRequiresNewerDriver ? SKIPPED : EXIT_FAILURE);
}

static inline void linger(void *unused) {
    (void)unused;
    usleep(50000);
}

// Holds a stream back, so that work which is wrongly in another stream overtakes what follows in this one.
static inline void delay(cudaStream_t stream) { CUDA(cudaLaunchHostFunc(stream, linger, NULL)); }

// Loading a kernel can wait for the whole GPU, which hides a wrong order. So what tests an order is done this often.
enum { REPEATS = 2 };

#endif
