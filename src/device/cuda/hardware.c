// NVIDIA's hardware, through LLVM's intrinsics.
#include <heddle/impl/primitives.h>

#include "device/gpu/hardware.h"

#define NVVM(name) __asm__("llvm.nvvm." name)

#define DEFINE_AXES(function, name)                                                                                    \
    uint32_t name##_x(void) NVVM("read.ptx.sreg." #name ".x");                                                         \
    uint32_t name##_y(void) NVVM("read.ptx.sreg." #name ".y");                                                         \
    uint32_t name##_z(void) NVVM("read.ptx.sreg." #name ".z");                                                         \
    uint32_t function(int axis) { return axis == 0 ? name##_x() : axis == 1 ? name##_y() : name##_z(); }

DEFINE_AXES(hd_gpu_thread, tid)
DEFINE_AXES(hd_gpu_block, ctaid)
DEFINE_AXES(hd_gpu_block_extent, ntid)
DEFINE_AXES(hd_gpu_grid_extent, nctaid)

uint32_t hd_gpu_warp_size(void) { return GPU_LANES; }

// Wherever lanes matter, a block is one row.
uint32_t hd_gpu_lane(void) { return tid_x() % GPU_LANES; }

uint32_t vote_ballot(uint32_t mask, bool vote) NVVM("vote.ballot.sync");
uint32_t shuffle_at(uint32_t mask, uint32_t value, uint32_t n, uint32_t bounds) NVVM("shfl.sync.idx.i32");
uint32_t shuffle_up(uint32_t mask, uint32_t value, uint32_t n, uint32_t bounds) NVVM("shfl.sync.up.i32");
uint32_t shuffle_down(uint32_t mask, uint32_t value, uint32_t n, uint32_t bounds) NVVM("shfl.sync.down.i32");
uint32_t shuffle_xor(uint32_t mask, uint32_t value, uint32_t n, uint32_t bounds) NVVM("shfl.sync.bfly.i32");
void warp_barrier(uint32_t mask) NVVM("bar.warp.sync");
void barrier(uint32_t number) NVVM("barrier.cta.sync.all");
void aligned_barrier(uint32_t number) NVVM("barrier.cta.sync.aligned.all");
_Noreturn void exit_thread(void) NVVM("exit");

uint32_t hd_gpu_ballot(uint32_t mask, bool vote) { return vote_ballot(mask, vote); }
void hd_gpu_warp_sync(uint32_t mask) { warp_barrier(mask); }

// LLVM takes a call that never returns and reads no memory for a crash, and may drop the stores that lead up to it.
void hd_gpu_exit(void) {
    __asm__ volatile("" ::: "memory");
    exit_thread();
}

// The last operand of shfl holds the bits that number a segment, above the lane at which a source is out of range.
uint32_t hd_gpu_shuffle(uint32_t mask, uint32_t value, enum gpu_shuffle kind, uint32_t n, uint32_t width) {
    uint32_t segments = (GPU_LANES - width) << 8, bounds = segments | (GPU_LANES - 1);
    switch (kind) {
    case GPU_SHUFFLE_UP: return shuffle_up(mask, value, n, segments);
    case GPU_SHUFFLE_DOWN: return shuffle_down(mask, value, n, bounds);
    case GPU_SHUFFLE_XOR: return shuffle_xor(mask, value, n, bounds);
    default: return shuffle_at(mask, value, n, bounds);
    }
}

void hd_gpu_barrier(bool is_uniform) {
    if (is_uniform) aligned_barrier(0);
    else barrier(0);
}
