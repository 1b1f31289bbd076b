// Adds up floating-point numbers in one thread, in the order that a device's reduction has. That order is a tree of
// pairs, whose leaves are the lanes of each tile, with their numbers' bits reversed. Empty lanes change no sum.
#ifndef HEDDLE_IMPL_SUM_ORDER_H
#define HEDDLE_IMPL_SUM_ORDER_H

#include "base.h"

// There are at most 2^16 tiles of 2^5 lanes.
enum { HD_IMPL_SUM_LANES = 32, HD_IMPL_SUM_DEPTH = 21 };

struct hd_impl_sum_tree {
    long leaves;
    int lane_bits, tile_bits;
};

// `n` is positive.
HD_IMPL_INLINE struct hd_impl_sum_tree hd_impl_plan_sum(long n) {
    int strip_bits = 63 - __builtin_clzl((unsigned long)(n - 1) / HD_IMPL_SUM_LANES + 1), shift = strip_bits / 2 - 1;
    if (shift > 7) shift = 7;
    if (shift < strip_bits - 15) shift = strip_bits - 15;
    struct hd_impl_sum_tree tree = {0, n > 16 ? 5 : 63 - __builtin_clzl(2 * (unsigned long)n - 1),
                                    shift < 0 ? 5 : shift + 5};
    tree.leaves = (((n - 1) >> tree.tile_bits) + 1) << tree.lane_bits;
    return tree;
}

HD_IMPL_INLINE long hd_impl_leaf_start(struct hd_impl_sum_tree tree, long leaf) {
    long reversed = (leaf & 1) << 4 | (leaf & 2) << 2 | (leaf & 4) | (leaf & 8) >> 2 | (leaf & 16) >> 4;
    return (leaf >> tree.lane_bits << tree.tile_bits) + (reversed >> (5 - tree.lane_bits));
}

HD_IMPL_INLINE long hd_impl_leaf_end(struct hd_impl_sum_tree tree, long leaf, long n) {
    long end = ((leaf >> tree.lane_bits) + 1) << tree.tile_bits;
    return end < n ? end : n;
}

// Adds the elements to `sum`, which is 0. The stack holds a subtree for each set bit of the count of leaves so far.
#define HD_IMPL_SUM_IN_ORDER(sum, p, n)                                                                                \
    do {                                                                                                               \
        struct hd_impl_sum_tree sum##_tree = hd_impl_plan_sum(n);                                                      \
        __typeof__(sum) sum##_stack[HD_IMPL_SUM_DEPTH];                                                                \
        int sum##_depth = 0;                                                                                           \
        for (long sum##_leaf = 0; sum##_leaf < sum##_tree.leaves; sum##_leaf++) {                                      \
            __typeof__(sum) sum##_part = 0;                                                                            \
            long sum##_end = hd_impl_leaf_end(sum##_tree, sum##_leaf, n);                                              \
            for (long sum##_k = hd_impl_leaf_start(sum##_tree, sum##_leaf); sum##_k < sum##_end;                       \
                 sum##_k += HD_IMPL_SUM_LANES)                                                                         \
                sum##_part += (__typeof__(sum))(p)[sum##_k];                                                           \
            for (long sum##_k = sum##_leaf; sum##_k & 1; sum##_k >>= 1) sum##_part += sum##_stack[--sum##_depth];      \
            sum##_stack[sum##_depth++] = sum##_part;                                                                   \
        }                                                                                                              \
        while (sum##_depth) sum += sum##_stack[--sum##_depth];                                                         \
    } while (0)

#endif
