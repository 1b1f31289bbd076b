// The launches of a stream since it was last seen idle, for naming the cause of a fault.
#pragma once

#include "../../../abi/gpu.h"
#include "../../backend.h"

enum { KEPT_LAUNCHES = 64, KEPT_POINTERS = 30 };

// Written under the stream's lock. Whoever meets a fault reads it without, and at worst mixes up two launches.
struct history {
    _Atomic uint64_t count;
    struct past_launch {
        _Atomic(const struct hd_kernel *) kernel;
        _Atomic uintptr_t pointers[KEPT_POINTERS]; // the values of the first of its code's pointers
    } launches[KEPT_LAUNCHES];                     // the first half and the latest half
};

static inline uint64_t kept_launches(const struct history *history) {
    uint64_t count = history->count;
    return count < KEPT_LAUNCHES ? count : KEPT_LAUNCHES;
}

static inline void remember_launch(struct history *history, const struct launch *launch) {
    const struct hd_gpu_code *code = launch->code;
    uint64_t count = atomic_load_explicit(&history->count, memory_order_relaxed), half = KEPT_LAUNCHES / 2;
    struct past_launch *past = &history->launches[count < half ? count : half + count % half];
    atomic_store_explicit(&past->kernel, launch->kernel, memory_order_relaxed);
    for (uint64_t k = 0; k < code->pointer_count && k < KEPT_POINTERS; k++) {
        uintptr_t value;
        __builtin_memcpy(&value, (const char *)launch->arguments + code->pointers[k].offset, sizeof value);
        atomic_store_explicit(&past->pointers[k], value, memory_order_relaxed);
    }
    atomic_store_explicit(&history->count, count + 1, memory_order_release);
}
