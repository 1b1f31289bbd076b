// cuFFT takes device memory, and works in the queue's own stream, between the kernels.
#include "transform.h"

#include <cuda_runtime_api.h>
#include <cufft.h>
#include <stdio.h>
#include <string.h>

const hd_space transform_space = HD_DEVICE;

bool transform(grid values, enum direction direction) {
    const hd_device_properties *device = hd_device_info(hd_current_device());
    if (strcmp(device->backend, "cuda") != 0 || cudaSetDevice(device->index) != cudaSuccess) {
        fputs("poisson: cuFFT needs the cuda device, and a driver that suits it\n", stderr);
        return false;
    }

    // A program that transforms often would keep its plan, and never wait.
    cufftHandle plan;
    cufftDoubleComplex *data = (cufftDoubleComplex *)values.data;
    cufftResult result = cufftPlan2d(&plan, (int)values.extent[0], (int)values.extent[1], CUFFT_Z2Z);
    if (result == CUFFT_SUCCESS) {
        result = cufftSetStream(plan, hd_queue_native(hd_current_queue()));
        if (result == CUFFT_SUCCESS) result = cufftExecZ2Z(plan, data, data, direction);
        hd_wait();
        cufftDestroy(plan);
    }
    if (result != CUFFT_SUCCESS) fprintf(stderr, "poisson: cuFFT failed with status %d\n", result);
    return result == CUFFT_SUCCESS;
}
