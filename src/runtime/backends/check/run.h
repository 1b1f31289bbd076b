// The kernel that is running.
#pragma once

#include <setjmp.h>
#include <string.h>

#include "work.h"

struct run {
    const struct work *work;
    const struct launch *launch;
    const struct hd_check_code *code;
    uint64_t thread_count, warp_size;
    struct hd_check_thread *threads; // of a block; for hd_for, one
    struct hd_check_thread *thread;  // the one that is running
    bool is_combining;               // it works on partial results, and is no thread of the kernel

    // Each is cut into equal parts, one for each thread or partial result, with gaps between.
    char *frames, *partials;
    size_t frames_bytes, partials_bytes, partial_stride;
    char *shared;

    struct problem *problem;
    jmp_buf escape;
};

extern struct run running;

void set_unpinned_warp_size(int size);

// The value of the code's pointer `k`.
static inline uintptr_t followed_pointer(const struct launch *launch, uint64_t k) {
    uintptr_t pointer;
    const struct hd_check_code *code = launch->code;
    memcpy(&pointer, (const char *)launch->arguments + code->pointers[k].offset, sizeof pointer);
    return pointer;
}

bool run_checked_kernel(const struct work *work, struct problem *problem);

// Memory that lasts until the kernel ends, aligned to HD_MAX_ALIGNMENT. Ends the kernel if it cannot be had.
void *memory_for_run(size_t bytes);

// Sets the indices of an iteration or a block from its number, in row-major order.
void locate_unit(int64_t unit, int64_t *index);
// Sets the last three indices of an hd_launch.
void locate_thread(uint64_t rank, int64_t *index);

static inline void *partial_at(size_t slot) { return running.partials + slot * running.partial_stride; }
