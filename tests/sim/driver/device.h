// The hardware's limits.
#pragma once

#include "call.h"

enum {
    MAX_BLOCK_THREADS = 1024,
    MAX_BLOCK_Z = 64,
    MAX_GRID_X = 0x7fffffff,

    BLOCK_REGISTERS = 65536,
    MAX_THREAD_REGISTERS = 255,
    MAX_PARAMETER_BYTES = 4096,
    MAX_LOCAL_BYTES = 512 << 10,
    DEFAULT_SHARED_BYTES = 48 << 10,
};

// The most shared memory that a kernel can ask for.
int max_shared_bytes(void);

static inline CUresult device_status(CUdevice device) {
    return device >= 0 && device < settings.gpus ? CUDA_SUCCESS : CUDA_ERROR_INVALID_DEVICE;
}
