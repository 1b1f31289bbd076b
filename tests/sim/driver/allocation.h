// The one address space that the host and all GPUs share.
#pragma once

#include "context.h"
#include "mapping.h"

enum memory_kind {
    DEVICE_MEMORY,
    MODULE_MEMORY,
    MANAGED_MEMORY,
    HOST_MANAGED_MEMORY, // attached to the host, where access is not concurrent: no kernel can use it
    PINNED_MEMORY,
    REGISTERED_MEMORY,
};

// Work that uses one holds a reference, so it outlives being freed.
struct allocation {
    enum memory_kind kind;
    struct context *context;
    struct mapping mapping;
    unsigned long long id;
    bool is_freed;
};

// Gives NULL if there is no room.
struct allocation *allocate(struct context *context, enum memory_kind kind, size_t bytes);
struct allocation *register_memory(struct context *context, void *start, size_t bytes);
void free_allocation(struct allocation *allocation);
void free_allocations_of(const struct context *context);

// These pass over NULL.
struct allocation *hold_allocation(struct allocation *allocation);
void release_allocation(void *allocation);

// One that has any of these bytes, or NULL.
struct allocation *allocation_in(CUdeviceptr address, size_t bytes);
static inline struct allocation *allocation_at(CUdeviceptr address) { return allocation_in(address, 1); }

static inline CUdeviceptr start_of(const struct allocation *allocation) {
    return (CUdeviceptr)allocation->mapping.address;
}

static inline size_t bytes_from(const struct allocation *allocation, CUdeviceptr address) {
    return allocation->mapping.bytes - (address - start_of(allocation));
}

static inline bool is_on_host(const struct allocation *allocation) {
    return allocation->kind == PINNED_MEMORY || allocation->kind == REGISTERED_MEMORY;
}

static inline bool is_managed(const struct allocation *allocation) {
    return allocation->kind == MANAGED_MEMORY || allocation->kind == HOST_MANAGED_MEMORY;
}

// Whether the context's kernels can use it.
bool can_reach(const struct context *context, const struct allocation *allocation);

size_t free_bytes(CUdevice device);

// Where access is not concurrent, the host loses managed memory while a kernel is pending, except in a host function.
void count_managed_users(int more_kernels, int more_host_functions);
