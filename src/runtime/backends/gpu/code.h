// Kernels' code on a GPU. An object's module is loaded when one of its kernels first runs there.
#pragma once

#include "../../../abi/gpu.h"
#include "gpu.h"

// The entry point, ready for the launch's shared memory, or NULL. Needs a visit to the GPU.
struct driver_function *function_for(struct gpu *gpu, const struct launch *launch, enum hd_gpu_form form,
                                     struct problem *problem);
