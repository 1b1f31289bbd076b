// AMD's hardware. A wave has 32 or 64 lanes, so the group of GPU_LANES that a reduction folds may be half of one. Lanes
// have no masks and cannot exit, so the calls at which they meet become the primitives again, for the compiler to
// lower.
#include "device/gpu/hardware.h"

#include <heddle/impl/primitives.h>

#define AMDGCN(name) __asm__("llvm.amdgcn." name)
#define CONSTANT __attribute__((address_space(4)))

// The start of the arguments that the runtime adds for a code object of version 5.
struct hidden_arguments {
    uint32_t block_count[3];
    uint16_t group_size[3];
};

const CONSTANT struct hidden_arguments *hidden_arguments(void) AMDGCN("implicitarg.ptr");
uint32_t group_x(void) AMDGCN("workgroup.id.x");
uint32_t group_y(void) AMDGCN("workgroup.id.y");
uint32_t group_z(void) AMDGCN("workgroup.id.z");

// The compiler answers these two for each chip.
__attribute__((const)) uint64_t hd_hip_thread(int axis);
__attribute__((const)) uint32_t hd_hip_wave_size(void);

uint32_t hd_gpu_thread(int axis) { return (uint32_t)hd_hip_thread(axis); }
uint32_t hd_gpu_block(int axis) { return axis == 0 ? group_x() : axis == 1 ? group_y() : group_z(); }
uint32_t hd_gpu_block_extent(int axis) { return hidden_arguments()->group_size[axis]; }
uint32_t hd_gpu_grid_extent(int axis) { return hidden_arguments()->block_count[axis]; }
uint32_t hd_gpu_warp_size(void) { return hd_hip_wave_size(); }

// Wherever lanes matter, a block is one row.
uint32_t hd_gpu_lane(void) { return hd_gpu_thread(0) % GPU_LANES; }
static uint32_t first_of_group(void) { return hd_gpu_thread(0) % hd_gpu_warp_size() - hd_gpu_lane(); }

uint32_t hd_gpu_ballot(uint32_t mask, bool vote) { return (uint32_t)(hd_impl_ballot(vote) >> first_of_group()); }
void hd_gpu_warp_sync(uint32_t mask) { hd_impl_warp_sync(); }
void hd_gpu_barrier(bool is_uniform) { hd_impl_barrier(); }

uint32_t hd_gpu_shuffle(uint32_t mask, uint32_t value, enum gpu_shuffle kind, uint32_t n, uint32_t width) {
    return hd_impl_shuffle32(value, (int)(first_of_group() + gpu_shuffle_source(kind, n, width, hd_gpu_lane())));
}
