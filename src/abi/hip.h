// What the `module` of a "hip" image's hd_gpu_code points at. Part of the layout that descriptor.h versions.
#pragma once

#include "gpu.h"

// A code object of version 5, which runs with XNACK and SRAM ECC on or off.
struct hd_hip_object {
    const char *chip; // such as "gfx90a"
    const void *elf;
    uint64_t bytes;
};

// Each object has all the entry points.
struct hd_hip_module {
    uint64_t object_count;
    const struct hd_hip_object *objects;
};
