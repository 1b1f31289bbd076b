// Blocks and warps, inside hd_launch and hd_eval. Apart from hd_warp_size and the mask helpers, these are a run-time
// error in host code and a compile error in an hd_for kernel.
//
// The lanes that take part in a call are those that reach it by the same branches, in the same iteration of every
// loop written around it.
#ifndef HEDDLE_WARPS_H
#define HEDDLE_WARPS_H

#include "impl/primitives.h"
#include "impl/shuffle.h"
#include "kernels.h"
#include "sides.h"

#define HD_IMPL_IN_LAUNCH(name, ...) (hd_impl_launch_only(#name, HD_IMPL_HERE), __VA_ARGS__)
#define HD_IMPL_AXES(primitive) HD_IMPL_DIM3(primitive(0), primitive(1), primitive(2))
#define HD_IMPL_GLOBAL_IDX(axis) hd_impl_block_idx(axis) * hd_impl_block_dim(axis) + hd_impl_thread_idx(axis)

// The thread's place in its block, the block's in the grid, their extents, and the thread's place in the grid.
#define hd_thread_idx() HD_IMPL_IN_LAUNCH(hd_thread_idx, HD_IMPL_AXES(hd_impl_thread_idx))
#define hd_block_idx() HD_IMPL_IN_LAUNCH(hd_block_idx, HD_IMPL_AXES(hd_impl_block_idx))
#define hd_block_dim() HD_IMPL_IN_LAUNCH(hd_block_dim, HD_IMPL_AXES(hd_impl_block_dim))
#define hd_grid_dim() HD_IMPL_IN_LAUNCH(hd_grid_dim, HD_IMPL_AXES(hd_impl_grid_dim))
#define hd_global_idx() HD_IMPL_IN_LAUNCH(hd_global_idx, HD_IMPL_AXES(HD_IMPL_GLOBAL_IDX))

// Before a declaration: memory that a block shares, uninitialised.
#define hd_shared HD_IMPL_SHARED

// The launch's `shared_bytes`, aligned to 16.
#define hd_shared_memory() HD_IMPL_IN_LAUNCH(hd_shared_memory, hd_impl_shared_memory())

// Waits for every thread of the block that has not finished, and orders their memory accesses.
#define hd_barrier() HD_IMPL_IN_LAUNCH(hd_barrier, hd_impl_barrier())

// HD_WARP_SIZE is defined by --hd-warp-size alone; HD_WARP_SIZE_MAX always.
// hd_warp_size() is the number of lanes in a warp; in host code, that of the current device.
#ifdef HD_WARP_SIZE
#define HD_WARP_SIZE_MAX HD_WARP_SIZE
#define hd_warp_size() ((int)HD_WARP_SIZE)
#else
#define HD_WARP_SIZE_MAX 64
#define hd_warp_size() (hd_on_host() ? hd_impl_current_warp_size() : hd_impl_warp_size())
#endif

// The thread's lane, and its warp's number in the block.
#define hd_lane() HD_IMPL_IN_LAUNCH(hd_lane, hd_impl_lane())
#define hd_warp_idx() HD_IMPL_IN_LAUNCH(hd_warp_idx, hd_impl_warp_idx())

// A set of lanes: bit l stands for lane l.
typedef uint64_t hd_mask;

// How many lanes a mask holds.
HD_IMPL_INLINE int hd_mask_count(hd_mask mask) { return __builtin_popcountll(mask); }

// A mask's lowest lane, or -1.
HD_IMPL_INLINE int hd_mask_first(hd_mask mask) { return mask ? __builtin_ctzll(mask) : -1; }

// The lanes that take part in this call.
#define hd_active_mask() HD_IMPL_IN_LAUNCH(hd_active_mask, hd_impl_ballot(true))

// Votes among the lanes that take part. A vote is any scalar, true if non-zero.
#define hd_ballot(...) HD_IMPL_IN_LAUNCH(hd_ballot, hd_impl_ballot((bool)(__VA_ARGS__)))
#define hd_warp_any(...) HD_IMPL_IN_LAUNCH(hd_warp_any, (bool)hd_impl_ballot((bool)(__VA_ARGS__)))
#define hd_warp_all(...) HD_IMPL_IN_LAUNCH(hd_warp_all, (bool)!hd_impl_ballot(!(bool)(__VA_ARGS__)))

// Each takes (value, n) or (value, n, width) and gives another lane's `value`, of any type. The warp is cut into
// segments of `width` lanes, a power of two; left out, 0 or above the warp size, it is the warp size.
// hd_shfl reads lane n of the segment, modulo `width`. The others read the lane n below, n above, or with the bits n
// flipped, and keep their own value if that lies below the segment (hd_shfl_up) or above it. Another `width` is an
// error.
#define hd_shfl(...) HD_IMPL_IN_LAUNCH(hd_shfl, HD_IMPL_SHUFFLE(hd_impl_lane_at, __VA_ARGS__))
#define hd_shfl_up(...) HD_IMPL_IN_LAUNCH(hd_shfl_up, HD_IMPL_SHUFFLE(hd_impl_lane_below, __VA_ARGS__))
#define hd_shfl_down(...) HD_IMPL_IN_LAUNCH(hd_shfl_down, HD_IMPL_SHUFFLE(hd_impl_lane_above, __VA_ARGS__))
#define hd_shfl_xor(...) HD_IMPL_IN_LAUNCH(hd_shfl_xor, HD_IMPL_SHUFFLE(hd_impl_lane_flipped, __VA_ARGS__))

// Orders memory accesses among the lanes that take part.
#define hd_warp_sync() HD_IMPL_IN_LAUNCH(hd_warp_sync, hd_impl_warp_sync())

#endif
