// A queue's stream, and what its kernels need beside their arguments.
//
// Locks nest in this order: result_lock, lock, the modules' lock, the GPU's lock, LOCK_MEMORY.
#pragma once

#include "gpu.h"
#include "history.h"

// Memory from the GPU's pool.
struct scratch {
    char *start;
    size_t bytes;
};

struct mailbox {
    struct scratch on_host, twin;
};

// A kernel that gives a result has a channel of its own, so that an earlier failure cannot hide its own.
struct channel {
    struct scratch on_device; // an hd_gpu_channel
    struct mailbox failure;   // an hd_gpu_failure
    bool is_ready;            // the device's copy has been set since the last failure
    bool has_log;
};

// Two halves of pinned memory, through which small copies go in turn.
struct staging {
    struct scratch memory;
    size_t half, used;
    struct driver_event *drained[2];
};

struct stream {
    struct gpu *gpu;
    struct driver_stream *handle;
    void *native; // what the program knows it as
    bool is_owned;
    atomic_bool is_exposed; // others may put work in it
    // Once its queue is freed, this stands for the work of a wrapped stream, which may be gone. Set under LOCK_MEMORY.
    struct driver_event *last_event;

    // Counts of calls that queued work: in all, and before the last wait.
    _Atomic uint64_t submitted, completed;
    // These need LOCK_MEMORY.
    uint64_t fenced; // `submitted` at its last fence
    struct stream *next;

    pthread_mutex_t lock; // held to queue a kernel, but not to wait for one
    struct channel channel;
    struct staging staging;
    struct scratch arguments;
    struct log *log;
    struct history history;

    pthread_mutex_t result_lock; // held from the launch of a kernel that gives a result until that has been read
    struct channel result_channel;
    struct mailbox result;
    struct scratch partials, tickets, slots;
    bool tickets_are_zero;
};

// A stream that the program may put work in, and that is not destroyed with its queue.
struct stream *add_stream(struct gpu *gpu, void *native, struct problem *problem);

// Memory that is freed from now on is not reused before the stream's present work is done. Needs a visit to the GPU.
void fence_for_last_time(struct stream *stream, struct driver_event *last_event);

// Makes `scratch` hold at least `bytes`. Its contents may be lost. Needs a visit to the GPU.
bool reserve_scratch(struct gpu *gpu, struct scratch *scratch, hd_space space, size_t bytes, struct problem *problem);
void drop_scratch(struct scratch *scratch);

// Come just before and after a kernel, copy or fill is queued, in case the profiler wants its time.
void start_timing(struct stream *stream);
void end_timing(struct stream *stream);

// These queue work, and need a visit to the GPU.
bool copy_bytes(struct stream *stream, void *to, const void *from, size_t bytes, struct problem *problem);
bool fill_bytes(struct stream *stream, void *p, int byte, size_t bytes, struct problem *problem);
// Also needs the stream's lock. `from` is done with on return. It waits only when far ahead of the GPU.
bool upload(struct stream *stream, void *to, const void *from, size_t bytes, struct problem *problem);
