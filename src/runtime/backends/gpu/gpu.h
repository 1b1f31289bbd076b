// One GPU, and its context.
#pragma once

#include <pthread.h>

#include "driver.h"

enum gpu_state {
    GPU_UNUSED, // it has no context yet
    GPU_RUNNING,
    GPU_FAULTED,
    GPU_SHUT_DOWN, // its memory, pinned memory too, may be gone
    GPU_FORKED,    // the same, and its locks may be held for ever
};

struct gpu {
    hd_device device;
    struct driver *driver;
    int ordinal, handle;
    char name[128], details[192], chip[CHIP_BYTES];
    int max_grid[3], max_block_z, plain_shared_bytes, concurrent_managed_access;
    bool mailboxes_have_twins; // as mailbox.h says
    int family;                // GPUs of one family know each other's unified and pinned memory
    struct stream *default_stream;

    pthread_mutex_t lock; // held to make the context, and to word a fault
    _Atomic enum gpu_state state;
    struct driver_context *context;
    struct problem fault;

    // These need LOCK_MEMORY.
    struct stream *streams;
    struct fence *spare_fences;
};

static inline struct gpu *gpu_of(hd_device *device) { return (struct gpu *)device; }

// The next in a walk over the open GPUs of a driver, or NULL. Start with NULL.
struct gpu *next_gpu(const struct driver *driver, const struct gpu *previous);

// The time during which a GPU's context is current in this thread.
struct visit {
    struct gpu *gpu;
    struct driver_context *previous;
    bool restores;
};

// Makes the context if need be. Needs LOCK_MEMORY not to be held, like everything here that takes a problem.
bool enter_gpu(struct gpu *gpu, struct visit *visit, struct problem *problem);
// For work that may be left undone: gives false unless the GPU is running.
bool enter_running_gpu(struct gpu *gpu, struct visit *visit);
// After either has given true.
void leave_gpu(const struct visit *visit);

// Words a result that is not success, and disables the GPU if it is lost. `task` follows "could not". Gives false.
__attribute__((cold)) bool refuse(struct gpu *gpu, driver_result result, const char *task, struct problem *problem);

static inline bool succeeded(struct gpu *gpu, driver_result result, const char *task, struct problem *problem) {
    return !result || refuse(gpu, result, task, problem);
}
