// What a GPU target tells its device library about one entry point. A plan is a constant, and the library is inlined,
// so every test of a field is settled at compile time. Every field is eight bytes wide.
#pragma once

#include "abi/gpu.h"

enum {
    GPU_SHARED_RESULT_BYTES = 32, // up to this size, a result passes from warp to warp through shared memory
    GPU_LOCAL_RESULT_BYTES = 512, // up to this size, one that is sized at the launch is a thread's own variable
};

enum gpu_shuffle { GPU_SHUFFLE_AT, GPU_SHUFFLE_UP, GPU_SHUFFLE_DOWN, GPU_SHUFFLE_XOR };

// The lane whose value `lane` gets.
static inline uint32_t gpu_shuffle_source(enum gpu_shuffle kind, uint32_t n, uint32_t width, uint32_t lane) {
    uint32_t first = lane & ~(width - 1), last = first + width - 1;
    switch (kind) {
    case GPU_SHUFFLE_UP: return lane >= first + n ? lane - n : lane;
    case GPU_SHUFFLE_DOWN: return lane + n <= last ? lane + n : lane;
    case GPU_SHUFFLE_XOR: return (lane ^ n) <= last ? lane ^ n : lane;
    default: return first + (n & (width - 1));
    }
}

struct gpu_plan {
    uint64_t dimensions, reduces;
    uint64_t result_bytes; // 0 if it is sized at the launch
    uint64_t slots;        // as in hd_gpu_entry
    uint64_t is_short;     // the thread's code is worth unrolling
    uint64_t batch;        // how many iterations hd_gpu_run_batch runs; 1 if there is no such function
    uint64_t is_padded;    // the hardware's block may have more threads than the user's
    // The threads of a reduction cannot meet to combine their results, because a barrier may wait for some to exit.
    uint64_t ends_alone;
    uint64_t folds_in_memory;  // they end alone, but after a barrier that is safe, so each warp's first lane can help
    uint64_t keeps_shape;      // the hardware's block is the user's
    uint64_t results_per_lane; // that one step of a reduction combines, a power of two

    int64_t least_index[HD_MAX_DIMENSIONS];
    int64_t step[HD_MAX_DIMENSIONS], block[3]; // 0 if not known
};

// The loop along which a batch lies. In a nest it takes neighbouring rows, which often read the same elements.
static inline uint64_t gpu_batch_axis(uint64_t dimensions, uint64_t reduces) {
    return dimensions - (dimensions > 1 && !reduces ? 2 : 1);
}
