// OpenCL's work-items as a GPU's threads. It has no masks and no exit, so the compiler sees to both: here the calls at
// which threads meet become the primitives again, and meetings.c has what they come to in the end.
#include <heddle/impl/primitives.h>

#include "builtins.h"
#include "device/gpu/hardware.h"

uint32_t hd_gpu_thread(int axis) { return (uint32_t)spirv_local_id(axis); }
uint32_t hd_gpu_block(int axis) { return (uint32_t)spirv_group_id(axis); }
uint32_t hd_gpu_block_extent(int axis) { return (uint32_t)spirv_group_size(axis); }
uint32_t hd_gpu_grid_extent(int axis) { return (uint32_t)spirv_group_count(axis); }

// The compiler answers this.
__attribute__((const)) uint32_t hd_opencl_warp_size(void);
uint32_t hd_gpu_warp_size(void) { return hd_opencl_warp_size(); }

// Wherever lanes matter, a block is one row.
uint32_t hd_gpu_lane(void) { return hd_gpu_thread(0) % GPU_LANES; }

// A reduction folds in memory, so no code that is left calls these with a group wider than a warp.
uint32_t hd_gpu_ballot(uint32_t mask, bool vote) { return (uint32_t)hd_impl_ballot(vote); }
void hd_gpu_warp_sync(uint32_t mask) { hd_impl_warp_sync(); }
void hd_gpu_barrier(bool is_uniform) { hd_impl_barrier(); }

uint32_t hd_gpu_shuffle(uint32_t mask, uint32_t value, enum gpu_shuffle kind, uint32_t n, uint32_t width) {
    return hd_impl_shuffle32(value, (int)gpu_shuffle_source(kind, n, width, hd_gpu_lane()));
}
