// The objects of the program that hold kernels.
#pragma once

#include "backend.h"

// Gives whether this runtime reads descriptors of that version.
bool check_version(uint64_t version, struct problem *problem);

// A kernel's code for the back end of that name, or NULL.
const void *code_for(const struct hd_kernel *kernel, const char *backend);
// Sets the launch's code. For an algorithm, it may take a copy that the link made for the device's chip as the kernel.
bool choose_code(struct launch *launch, const hd_device *device, struct problem *problem);

// For that device of the back end, or with NULL for any.
bool program_has_code_for(const char *backend, const hd_device *device);

// The warp size that every module is pinned to, or 0.
int pinned_warp_size(void);
