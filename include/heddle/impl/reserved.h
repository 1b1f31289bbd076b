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

#define hd_inclusive_scan(...) HD_IMPL_NO_ALGORITHM(hd_inclusive_scan)
#define hd_exclusive_scan(...) HD_IMPL_NO_ALGORITHM(hd_exclusive_scan)
#define hd_copy_if(...) HD_IMPL_NO_ALGORITHM(hd_copy_if)
#define hd_unique(...) HD_IMPL_NO_ALGORITHM(hd_unique)
#define hd_sort(...) HD_IMPL_NO_ALGORITHM(hd_sort)
#define hd_sort_by_key(...) HD_IMPL_NO_ALGORITHM(hd_sort_by_key)

#endif
