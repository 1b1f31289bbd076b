// The shape that a launch has on the hardware.
#pragma once

#include "../../../abi/gpu.h"
#include "gpu.h"

struct plan {
    struct hd_gpu_call call; // but for its pointers, and `first`
    bool is_padded;
    unsigned block[3];
    int64_t grid[3];
    int64_t piece[3];  // the most blocks of one launch of the hardware
    int64_t stride[3]; // how far `first` moves with each block
    size_t slot_bytes; // of a piece
};

void plan_launch(const struct gpu *gpu, const struct launch *launch, struct plan *plan);
