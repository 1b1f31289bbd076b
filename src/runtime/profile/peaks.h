// The memory that the program and its algorithms hold on each device, as they asked for it. Needs LOCK_PROFILE.
#pragma once

#include "../backend.h"

struct holding {
    const hd_device *device;
    hd_space space;
    size_t bytes, peak_bytes;
    uint64_t allocations;
    struct holding *next;
};

extern const char *const space_names[];

// The start of a list linked by `next`.
const struct holding *first_holding(void);

// In the child of a fork.
void restart_peaks(void);
