// What the driver knows of an address.
#pragma once

#include "gpu.h"

struct foreign_memory {
    hd_space space;
    int ordinal; // of its device
};

// The driver is bound. It fails if nobody has initialised it.
driver_result ask_about_memory(const struct driver *driver, uintptr_t address, struct foreign_memory *memory);
