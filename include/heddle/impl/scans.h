// hd_inclusive_scan and hd_exclusive_scan.
#ifndef HEDDLE_IMPL_SCANS_H
#define HEDDLE_IMPL_SCANS_H

#include "number_algorithms.h"
#include "scan_order.h"

#ifndef HEDDLE_SERIAL
HD_IMPL_API void hd_impl_scan(bool is_exclusive, void *to, int to_type, const void *from, int from_type, long n,
                              const char *file, int line);
#endif

#define HD_IMPL_IS_FLOATING(value) (HD_IMPL_CLASS(value) == HD_IMPL_REAL || HD_IMPL_CLASS(value) == HD_IMPL_COMPLEX)

#define HD_IMPL_CHECK_SUMS(title, sum, term)                                                                           \
    HD_IMPL_STATIC_ASSERT(HD_IMPL_IS_INTEGER(sum) || HD_IMPL_IS_FLOATING(sum),                                         \
                          title " writes sums, so it needs an integer or floating type other than bool");              \
    HD_IMPL_STATIC_ASSERT(HD_IMPL_IS_INTEGER(sum) ? HD_IMPL_IS_INTEGER(term) || HD_IMPL_CLASS(term) == HD_IMPL_BOOL    \
                                                  : HD_IMPL_TYPE(sum) == HD_IMPL_TYPE(term),                           \
                          title                                                                                        \
                          " needs sums of its input's type, unless both are integers; convert with hd_transform")

// The product makes integers unsigned, so that their sum wraps.
#define HD_IMPL_WRAPPING_SUM(sum, term) (__typeof__(sum))((sum) * 1ul + (__typeof__(sum))(term) * 1ul)

#define HD_IMPL_SCAN(name, title, is_exclusive, destination, source, n)                                                \
    __extension__({                                                                                                    \
        HD_IMPL_COPY(name##_to, destination);                                                                          \
        HD_IMPL_COPY(name##_from, source);                                                                             \
        long name##_n = (long)(n);                                                                                     \
        HD_IMPL_CHECK_SUMS(title, *name##_to, *name##_from);                                                           \
        HD_IMPL_PRECOMPILED(title, name##_to, name##_from, name##_n, *name##_to + *name##_from,                        \
                            hd_impl_scan(is_exclusive, (void *)name##_to, HD_IMPL_TYPE(*name##_to),                    \
                                         (const void *)name##_from, HD_IMPL_TYPE(*name##_from), name##_n,              \
                                         HD_IMPL_HERE)) {                                                              \
            typedef __typeof__(*name##_to) name##_type;                                                                \
            name##_type name##_sum = (name##_type)0;                                                                   \
            if (HD_IMPL_IS_FLOATING(name##_sum)) {                                                                     \
                int name##_levels = hd_impl_levels((name##_n - 1) / HD_IMPL_FAN);                                      \
                HD_IMPL_SCAN_IN_ORDER(name, name##_type, name##_to, name##_from, name##_n, is_exclusive,               \
                                      name##_levels, name##_sum);                                                      \
                if (is_exclusive && name##_n) *name##_to = (name##_type)0;                                             \
            } else {                                                                                                   \
                for (long name##_k = 0; name##_k < name##_n; name##_k++) {                                             \
                    name##_type name##_before = name##_sum;                                                            \
                    name##_sum = HD_IMPL_WRAPPING_SUM(name##_sum, name##_from[name##_k]);                              \
                    name##_to[name##_k] = is_exclusive ? name##_before : name##_sum;                                   \
                }                                                                                                      \
            }                                                                                                          \
        }                                                                                                              \
    })

#endif
