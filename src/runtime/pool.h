// A device's pool of memory.
#pragma once

#include "regions.h"

// NULL if the host is out of memory.
struct pool *new_pool(hd_device *device);

// NULL if the memory cannot be had. Takes LOCK_MEMORY.
void *pool_allocate(struct pool *pool, hd_space space, size_t bytes);

// Takes back a live block, to reuse once the work now queued is done. Needs LOCK_MEMORY.
void pool_retire(struct pool *pool, struct block *block);

// The same for memory that the runtime took for itself. NULL is ignored. Takes LOCK_MEMORY.
void pool_free(void *p);
