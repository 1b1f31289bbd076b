// The shape that a launch has on the hardware.
#pragma once

#include "../../../abi/gpu.h"
#include "gpu.h"

struct plan {
    struct hd_gpu_call call; // but for its pointers, and what depends on the piece
    enum hd_gpu_form form;
    unsigned block[3];
    int64_t grid[3];
    int64_t piece[3];            // the most blocks of one launch of the hardware
    int64_t iterations[3], lead; // of an hd_for without a reduction; `lead` threads idle before each row
    int64_t span[3];             // the iterations that a block of such an hd_for covers
    size_t slot_bytes;           // of a piece
};

void plan_launch(const struct gpu *gpu, const struct launch *launch, struct plan *plan);

// Completes the call for the piece that starts at block `first`, and gives the piece's grid.
void plan_piece(const struct launch *launch, struct plan *plan, const int64_t first[3], unsigned grid[3]);
