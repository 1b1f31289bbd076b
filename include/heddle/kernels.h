// Kernels: statements and expressions that run on the current device.
#ifndef HEDDLE_KERNELS_H
#define HEDDLE_KERNELS_H

#include "impl/dim.h"

#if defined(HD_IMPL_HDCC)
#include "impl/markers.h"
#elif defined(HEDDLE_SERIAL)
#include "impl/serial_kernels.h"
#else
#if defined(__clang__) && !defined(__cplusplus) && __clang_major__ >= 14
// An error only when code is generated, so clangd reads a kernel as a plain statement.
__attribute__((error("a Heddle kernel needs hdcc: compile this file with hdcc, or define HEDDLE_SERIAL"))) int
hd_impl_needs_hdcc(void);
#define HD_IMPL_NEEDS_HDCC while (hd_impl_needs_hdcc())
#define HD_IMPL_EVAL(name, ...) ((void)hd_impl_needs_hdcc(), (__VA_ARGS__))
#else
#define HD_IMPL_NEEDS_HDCC                                                                                             \
    _Pragma("GCC error \"a Heddle kernel needs hdcc: compile this file as C with hdcc, or define HEDDLE_SERIAL\"")
#define HD_IMPL_EVAL(name, ...) (HD_IMPL_NEEDS_HDCC(__VA_ARGS__))
#endif
// These name every argument, so that none looks unused.
#define HD_IMPL_FOR(i, lower, upper, step)                                                                             \
    HD_IMPL_NEEDS_HDCC for (long i = (long)(lower); i < (long)(upper); i += (long)(step))
#define HD_IMPL_LAUNCH(name, grid, block, bytes) HD_IMPL_NEEDS_HDCC HD_IMPL_NAMING((void)(grid), (void)(block), bytes)
#define HD_IMPL_REDUCE(operation, variable) HD_IMPL_NAMING(variable)
#define HD_IMPL_REDUCE_INTO(operation, pointer, count) HD_IMPL_NAMING((void)(pointer), count)
#define HD_IMPL_REDUCE_WITH(name, combine, variable, ...)                                                              \
    HD_IMPL_NAMING((void)combine(variable, variable), __extension__({                                                  \
                       __typeof__(variable) name = __VA_ARGS__;                                                        \
                       name;                                                                                           \
                   }))
#define HD_IMPL_NAMING(...)                                                                                            \
    switch ((void)(__VA_ARGS__), 0)                                                                                    \
    default:
#define HD_IMPL_SHARED static
#endif

// hd_for(i, n), hd_for(i, lo, hi) or hd_for(i, lo, hi, step), then a statement: runs it in parallel, once for each
// `long i` with lo <= i < hi. Directly nested loops are one kernel. May return before the kernel has run.
// A step that is not positive is an error.
#define hd_for(i, ...) HD_IMPL_FOURTH(__VA_ARGS__, HD_IMPL_FOR, HD_IMPL_FOR2, HD_IMPL_FOR1, ~)(i, __VA_ARGS__)
#define HD_IMPL_FOR1(i, upper) HD_IMPL_FOR(i, 0, upper, 1)
#define HD_IMPL_FOR2(i, lower, upper) HD_IMPL_FOR(i, lower, upper, 1)

// hd_launch(grid, block) or hd_launch(grid, block, shared_bytes), then a statement: runs it in every thread of a grid
// of blocks. `grid` and `block` are integers or hd_dim values. May return before the kernel has run. A block or shared
// memory beyond the device's limits is an error.
#define hd_launch(...) HD_IMPL_FOURTH(__VA_ARGS__, HD_IMPL_LAUNCH3, HD_IMPL_LAUNCH2, HD_IMPL_LAUNCH2, ~)(__VA_ARGS__)
#define HD_IMPL_LAUNCH2(grid, block) HD_IMPL_LAUNCH3(grid, block, 0)
#define HD_IMPL_LAUNCH3(grid, block, bytes) HD_IMPL_NAMED(HD_IMPL_LAUNCH, grid, block, bytes)

// hd_dim(x, y) or hd_dim(x, y, z): an extent for hd_launch.
#define hd_dim(...) HD_IMPL_FOURTH(__VA_ARGS__, HD_IMPL_DIM3, HD_IMPL_DIM2, HD_IMPL_DIM1, ~)(__VA_ARGS__)

// Before hd_for or hd_launch: each thread updates a partial `variable` by `operation` (+ * min max & | ^), and the
// statement ends by combining them all into it. Waits. Clauses stack.
#define hd_reduce(operation, variable) HD_IMPL_REDUCE(#operation, variable)

// As hd_reduce, for any type T, with an associative and commutative `T combine(T, T)`:
// hd_reduce_with(combine, identity, variable). The identity may be a compound literal.
#define hd_reduce_with(combine, ...) HD_IMPL_NAMED(HD_IMPL_REDUCE_WITH, combine, HD_IMPL_LAST_FIRST(__VA_ARGS__))

// hd_reduce_into(operation, p) or hd_reduce_into(operation, p, count): as hd_reduce, for the one or `count` numbers
// that the local variable `p` points to. Inside the kernel it points to partial results. Does not wait, unless they are
// in host memory. A count that is negative, or takes over 64 KiB, is an error.
#define hd_reduce_into(operation, ...)                                                                                 \
    HD_IMPL_FOURTH(~, __VA_ARGS__, HD_IMPL_REDUCE_INTO, HD_IMPL_REDUCE_INTO1, ~)(#operation, __VA_ARGS__)
#define HD_IMPL_REDUCE_INTO1(operation, pointer) HD_IMPL_REDUCE_INTO(operation, pointer, 1)

// Evaluates an expression once on the current device and gives its value. Waits. If it fails, the value is all zero.
#define hd_eval(...) HD_IMPL_NAMED(HD_IMPL_EVAL, __VA_ARGS__)

#endif
