// Reductions, scans and votes among the lanes of a warp or the threads of a block, inside hd_launch and hd_eval. They
// are a run-time error in host code and a compile error in an hd_for kernel.
//
// `operation` is + * min max & | ^, as for hd_reduce: min and max ignore a NaN. `value` has any arithmetic type but
// long double, and the result has the same. An exclusive scan gives its first lane or thread the operation's identity.
#ifndef HEDDLE_COLLECTIVES_H
#define HEDDLE_COLLECTIVES_H

#include "impl/collectives.h"

// Each takes (operation, value) or (operation, value, width), and combines the values of the segment's lanes that take
// part: all of them, those up to this lane, or those before it. `width` is as for hd_shfl, and the same in all lanes.
#define hd_warp_reduce(operation, ...) HD_IMPL_IN_WARP("hd_warp_reduce", HD_IMPL_TOTAL, #operation, __VA_ARGS__)
#define hd_warp_inclusive_scan(operation, ...)                                                                         \
    HD_IMPL_IN_WARP("hd_warp_inclusive_scan", HD_IMPL_INCLUSIVE, #operation, __VA_ARGS__)
#define hd_warp_exclusive_scan(operation, ...)                                                                         \
    HD_IMPL_IN_WARP("hd_warp_exclusive_scan", HD_IMPL_EXCLUSIVE, #operation, __VA_ARGS__)

// The lanes that take part and hold the same bits in a value of any type. A struct's padding counts.
#define hd_match_any(...) HD_IMPL_IN_LAUNCH(hd_match_any, HD_IMPL_NAMED(HD_IMPL_MATCH, __VA_ARGS__))

// What follows contains barriers, so the threads of the block that have not finished must all reach the same call.

// Each takes (operation, value), and combines the values of those threads: all of them, those up to this thread, or
// those before it.
#define hd_block_reduce(operation, ...) HD_IMPL_IN_BLOCK("hd_block_reduce", HD_IMPL_TOTAL, #operation, __VA_ARGS__)
#define hd_block_inclusive_scan(operation, ...)                                                                        \
    HD_IMPL_IN_BLOCK("hd_block_inclusive_scan", HD_IMPL_INCLUSIVE, #operation, __VA_ARGS__)
#define hd_block_exclusive_scan(operation, ...)                                                                        \
    HD_IMPL_IN_BLOCK("hd_block_exclusive_scan", HD_IMPL_EXCLUSIVE, #operation, __VA_ARGS__)

// hd_block_broadcast(value, thread): the `value`, of any type, of the thread with that number, x running fastest. All
// must name the same thread, and it must not have finished. One outside the block is an error.
#define hd_block_broadcast(...)                                                                                        \
    HD_IMPL_IN_LAUNCH(hd_block_broadcast, HD_IMPL_NAMED(HD_IMPL_BROADCAST, HD_IMPL_LAST_FIRST(__VA_ARGS__)))

// As hd_barrier, and give how many of the threads vote true, whether all do, and whether any does.
#define hd_barrier_count(...) HD_IMPL_IN_LAUNCH(hd_barrier_count, hd_impl_count_votes((bool)(__VA_ARGS__)))
#define hd_barrier_all(...) HD_IMPL_IN_LAUNCH(hd_barrier_all, (bool)!hd_impl_count_votes(!(bool)(__VA_ARGS__)))
#define hd_barrier_any(...) HD_IMPL_IN_LAUNCH(hd_barrier_any, (bool)hd_impl_count_votes((bool)(__VA_ARGS__)))

#endif
