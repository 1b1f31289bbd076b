// Scans, selection and sorting. Where they run and how they fail is as in algorithms.h. Their temporary memory comes
// from the device's pool; too little is an error that leaves every range as it was. In a kernel they need none.
// Those that do not say that they wait may return before a device has done the work. An output that turns out to be
// longer than its allocation is an error.
#ifndef HEDDLE_SORTING_H
#define HEDDLE_SORTING_H

#include "impl/scans.h"
#include "impl/selection.h"
#include "impl/sorts.h"

// Sets destination[i] to the sum of the source's elements up to i, or before i. The two have one type, or are both
// integers, whose sums wrap. `destination` may be `source`; any other overlap is an error.
#define hd_inclusive_scan(destination, source, n)                                                                      \
    HD_IMPL_NAMED(HD_IMPL_SCAN, "hd_inclusive_scan", false, destination, source, n)
#define hd_exclusive_scan(destination, source, n)                                                                      \
    HD_IMPL_NAMED(HD_IMPL_SCAN, "hd_exclusive_scan", true, destination, source, n)

// Copies the elements that make EXPR true, in order, and gives how many. `destination` needs room for only those, and
// may be `source`. Waits.
#define hd_copy_if(destination, source, n, x, ...)                                                                     \
    HD_IMPL_NAMED(HD_IMPL_COPY_IF, destination, source, n, x, __VA_ARGS__)

// Moves the first of each run of equal elements to the front, and gives how many there are. Waits.
#define hd_unique(p, n) HD_IMPL_NAMED(HD_IMPL_UNIQUE, p, n)

// For each run of equal keys, writes its first key and the sum of its values, and gives how many runs there are. Sums
// and values pair as in a scan. An output needs room for only the runs, and may be its input. Waits.
#define hd_reduce_by_key(run_keys, run_sums, keys, values, n)                                                          \
    HD_IMPL_NAMED(HD_IMPL_REDUCE_BY_KEY, run_keys, run_sums, keys, values, n)

// Sorts real numbers or pointers by <, with NaNs last. Equal keys keep their order. Values, of any type, move with
// their keys, and overlapping them is an error.
#define hd_sort(p, n) HD_IMPL_NAMED(HD_IMPL_SORT, p, n)
#define hd_sort_by_key(keys, values, n) HD_IMPL_NAMED(HD_IMPL_SORT_BY_KEY, keys, values, n)

// The same for elements of any type, whose key is EXPR.
#define hd_sort_by(p, n, x, ...) HD_IMPL_NAMED(HD_IMPL_SORT_BY, p, n, x, __VA_ARGS__)

#endif
