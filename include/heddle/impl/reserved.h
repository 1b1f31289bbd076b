// Names of Heddle's interface that this release does not have. Using one is a compile error that says so.
#ifndef HEDDLE_IMPL_RESERVED_H
#define HEDDLE_IMPL_RESERVED_H

#include "base.h"

#define HD_IMPL_LACKING(name, remedy)                                                                                  \
    __extension__({                                                                                                    \
        HD_IMPL_STATIC_ASSERT(0, "this release of Heddle has no " #name "; write it with " remedy);                    \
        0;                                                                                                             \
    })
#define HD_IMPL_NO_ALGORITHM(name) HD_IMPL_LACKING(name, "hd_for, hd_reduce or hd_launch")

#define hd_count_if(...) HD_IMPL_NO_ALGORITHM(hd_count_if)
#define hd_find(...) HD_IMPL_NO_ALGORITHM(hd_find)
#define hd_find_if(...) HD_IMPL_NO_ALGORITHM(hd_find_if)
#define hd_any_of(...) HD_IMPL_NO_ALGORITHM(hd_any_of)
#define hd_all_of(...) HD_IMPL_NO_ALGORITHM(hd_all_of)
#define hd_none_of(...) HD_IMPL_NO_ALGORITHM(hd_none_of)
#define hd_lower_bound(...) HD_IMPL_NO_ALGORITHM(hd_lower_bound)
#define hd_upper_bound(...) HD_IMPL_NO_ALGORITHM(hd_upper_bound)
#define hd_equal(...) HD_IMPL_NO_ALGORITHM(hd_equal)
#define hd_mismatch(...) HD_IMPL_NO_ALGORITHM(hd_mismatch)
#define hd_compare(...) HD_IMPL_NO_ALGORITHM(hd_compare)
#define hd_sum(...) HD_IMPL_NO_ALGORITHM(hd_sum)
#define hd_min_element(...) HD_IMPL_NO_ALGORITHM(hd_min_element)
#define hd_max_element(...) HD_IMPL_NO_ALGORITHM(hd_max_element)
#define hd_fill(...) HD_IMPL_NO_ALGORITHM(hd_fill)
#define hd_iota(...) HD_IMPL_NO_ALGORITHM(hd_iota)
#define hd_reverse(...) HD_IMPL_NO_ALGORITHM(hd_reverse)
#define hd_transform(...) HD_IMPL_NO_ALGORITHM(hd_transform)
#define hd_inclusive_scan(...) HD_IMPL_NO_ALGORITHM(hd_inclusive_scan)
#define hd_exclusive_scan(...) HD_IMPL_NO_ALGORITHM(hd_exclusive_scan)
#define hd_copy_if(...) HD_IMPL_NO_ALGORITHM(hd_copy_if)
#define hd_unique(...) HD_IMPL_NO_ALGORITHM(hd_unique)
#define hd_sort(...) HD_IMPL_NO_ALGORITHM(hd_sort)
#define hd_sort_by_key(...) HD_IMPL_NO_ALGORITHM(hd_sort_by_key)

#endif
