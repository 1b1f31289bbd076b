// Copies and fills, which wait only where NVIDIA's "API synchronization behavior" promises that they do.
#pragma once

#include "api.h"

// What a function's name says about one of its pointers.
enum side { ANY_SIDE, HOST_SIDE, DEVICE_SIDE };

enum timing { SYNCHRONOUS, ASYNCHRONOUS };

CUresult copy(CUdeviceptr to, enum side to_side, CUdeviceptr from, enum side from_side, size_t bytes, CUstream handle,
              enum timing timing);

CUresult fill(CUdeviceptr to, unsigned value, size_t element_bytes, size_t count, CUstream handle, enum timing timing);
