// The two ways in which OpenCL gives memory whose addresses are the same on both sides.
#pragma once

#include "opencl.h"

struct work_items {
    size_t all[3], group[3];
};

// A function that gives a number gives OpenCL's result.
struct memory_model {
    const char *name;
    // Gives whether the device has it, and if so fills in what it can do with it.
    bool (*adopt)(struct driver_context *device);
    // `start` need be aligned only to the device's largest type.
    int32_t (*allocate)(struct driver_context *device, hd_space space, size_t bytes, void **start);
    // Takes any address in the allocation, and waits for the work that may use it.
    int32_t (*release)(struct driver_context *device, void *address);
    // Of memory that others allocated for the device.
    hd_space (*recognise)(const struct driver_context *device, const void *address);

    int32_t (*copy)(const struct driver_context *device, cl_command_queue queue, bool waits, void *to, const void *from,
                    size_t bytes);
    int32_t (*fill)(const struct driver_context *device, cl_command_queue queue, void *to, unsigned char byte,
                    size_t bytes);
    int32_t (*set_pointer)(const struct driver_context *device, cl_kernel kernel, uint32_t parameter, const void *p);
    // Queues a kernel that may follow a pointer into any allocation. The model notes in `declared`, which starts as 0,
    // what it has told the driver about that kernel.
    int32_t (*run)(struct driver_context *device, cl_command_queue queue, cl_kernel kernel, uint64_t *declared,
                   const struct work_items *items);
};

extern const struct memory_model unified_shared_memory, shared_virtual_memory;

// Through a queue of its own, so it waits for nothing else.
driver_result copy_at_once(const struct driver_context *device, void *to, const void *from, size_t bytes);
