// Algorithms that run where their memory is. With host memory they use the CPU's threads, and are done on return. With
// any other they run on the device that owns it, in queue order, and wait only if they give a value. In a kernel they
// run in the calling thread. Two ranges may lie in different spaces.
//
// `n` may be 0, with null pointers. A negative `n` is an error, and on the host so is a null pointer or a range that
// leaves its allocation. The call then does nothing.
//
// `x, EXPR` names a copy of the element and gives an expression over it, which is a kernel: it needs hdcc, and may be
// evaluated in any order. These forms take any element type. Most others take numbers and pointers, which compare as
// C's == and < do; for long double and __int128 they use one thread, and memory of a GPU is an error.
#ifndef HEDDLE_ALGORITHMS_H
#define HEDDLE_ALGORITHMS_H

#include "impl/expression_algorithms.h"
#include "impl/histogram.h"
#include "impl/number_algorithms.h"

// How many elements equal `value`, or make EXPR true. Waits.
#define hd_count(p, n, value) HD_IMPL_NAMED(HD_IMPL_COUNT, p, n, value)
#define hd_count_if(p, n, x, ...) HD_IMPL_NAMED(HD_IMPL_COUNT_IF, p, n, x, __VA_ARGS__)

// The lowest index of such an element, or `n`. Waits. It stops early, but may look at some elements past that one.
#define hd_find(p, n, value) HD_IMPL_NAMED(HD_IMPL_FIND, p, n, value)
#define hd_find_if(p, n, x, ...) HD_IMPL_NAMED(HD_IMPL_FIND_IF, "hd_find_if", HD_IMPL_INDEX, p, n, x, __VA_ARGS__)

// Whether EXPR is true of some element, of all, or of none. They wait and stop early as hd_find_if does.
#define hd_any_of(p, n, x, ...) HD_IMPL_NAMED(HD_IMPL_FIND_IF, "hd_any_of", HD_IMPL_FOUND, p, n, x, __VA_ARGS__)
#define hd_all_of(p, n, x, ...)                                                                                        \
    HD_IMPL_NAMED(HD_IMPL_FIND_IF, "hd_all_of", HD_IMPL_ABSENT, p, n, x, !(bool)(__VA_ARGS__))
#define hd_none_of(p, n, x, ...) HD_IMPL_NAMED(HD_IMPL_FIND_IF, "hd_none_of", HD_IMPL_ABSENT, p, n, x, __VA_ARGS__)

// In a range that is sorted, with any NaNs last: the lowest index whose element is not below `value`, or is above it;
// `n` if there is none. Waits.
#define hd_lower_bound(p, n, value) HD_IMPL_NAMED(HD_IMPL_BOUND_OF, "hd_lower_bound", false, p, n, value)
#define hd_upper_bound(p, n, value) HD_IMPL_NAMED(HD_IMPL_BOUND_OF, "hd_upper_bound", true, p, n, value)

// Whether two ranges are equal, and the lowest index where they are not, or `n`. Their types may differ. Waits.
#define hd_equal(a, b, n) HD_IMPL_NAMED(HD_IMPL_MISMATCH, "hd_equal", HD_IMPL_ABSENT, a, b, n)
#define hd_mismatch(a, b, n) HD_IMPL_NAMED(HD_IMPL_MISMATCH, "hd_mismatch", HD_IMPL_INDEX, a, b, n)

// -1, 0 or 1, as the first pair with one element below the other decides, and failing that the lengths. Waits.
#define hd_compare(a, na, b, nb) HD_IMPL_NAMED(HD_IMPL_COMPARE, a, na, b, nb)

// The sum, in the type of `*p + 0L`: integers add up in 64 bits, and wrap. Floating-point numbers add up in the order
// of `hd_reduce(+, s) hd_for(i, n) s += p[i]` in host code, so the bits are the same everywhere. Waits.
#define hd_sum(p, n) HD_IMPL_NAMED(HD_IMPL_SUM, p, n)

// The lowest index of the least or the greatest element; 0 if `n` is 0. A NaN loses to any number. Waits.
#define hd_min_element(p, n) HD_IMPL_NAMED(HD_IMPL_EXTREME, "hd_min_element", false, p, n)
#define hd_max_element(p, n) HD_IMPL_NAMED(HD_IMPL_EXTREME, "hd_max_element", true, p, n)

// hd_fill(p, n, value) assigns `value` to each element, of any type.
#define hd_fill(p, n, ...) HD_IMPL_NAMED(HD_IMPL_FILL, p, n, __VA_ARGS__)

// Sets p[i] to first + i. Integers wrap; for float and double it is computed in double.
#define hd_iota(p, n, first) HD_IMPL_NAMED(HD_IMPL_IOTA, p, n, first)

// Reverses the order of the elements, of any type.
#define hd_reverse(p, n) HD_IMPL_NAMED(HD_IMPL_REVERSE, p, n)

// Assigns EXPR of each element of `source` to the same element of `destination`. The two may be the same; on the
// host, any other overlap is an error.
#define hd_transform(destination, source, n, x, ...)                                                                   \
    HD_IMPL_NAMED(HD_IMPL_TRANSFORM, destination, source, n, x, __VA_ARGS__)

// Sets counts[b], for each b below `bins`, to the number of elements whose EXPR, an integer, is b. Other values of EXPR
// count nowhere. The counts are integers of 32 or 64 bits. A negative `bins` is an error.
#define hd_histogram(counts, bins, p, n, x, ...) HD_IMPL_NAMED(HD_IMPL_HISTOGRAM, counts, bins, p, n, x, __VA_ARGS__)

#endif
