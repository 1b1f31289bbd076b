// Words for a fault, which the driver reports late and without a place.
#pragma once

#include "gpu.h"

// Names the kernels that may have caused it, and their variables that point where the GPU cannot follow.
void describe_fault(const struct gpu *gpu, driver_result result, struct problem *problem);
