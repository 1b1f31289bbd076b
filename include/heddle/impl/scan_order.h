// The order in which a floating-point scan adds, in every place. A run is 16 elements, and each level above has groups
// of 16 of the level below. A level's carry is the sum, from left to right, of the group's earlier parts. An element's
// result is its run's sum so far, plus each level's carry in turn, from the lowest.
#ifndef HEDDLE_IMPL_SCAN_ORDER_H
#define HEDDLE_IMPL_SCAN_ORDER_H

#include "base.h"

enum { HD_IMPL_FAN_BITS = 4, HD_IMPL_FAN = 16, HD_IMPL_MOST_LEVELS = 16 };

// Adding -0.0 changes no number, not even -0.0.
#define HD_IMPL_NOTHING(T) ((T)(-(T)0))

// The levels above parts that are numbered up to `last`.
HD_IMPL_INLINE int hd_impl_levels(long last) {
    return last > 0 ? (63 - __builtin_clzl((unsigned long)last)) / HD_IMPL_FAN_BITS + 1 : 0;
}

// Adds the `sum` of part number `part` to the carries. After the very last part, `sum` is the total.
#define HD_IMPL_CARRY(name, T, carries, levels, part, sum)                                                             \
    for (int name##_level = 0; name##_level < (levels); name##_level++) {                                              \
        sum = (T)((carries)[name##_level] + sum);                                                                      \
        bool name##_is_last = (~(part) >> HD_IMPL_FAN_BITS * name##_level & (HD_IMPL_FAN - 1)) == 0;                   \
        (carries)[name##_level] = name##_is_last ? HD_IMPL_NOTHING(T) : sum;                                           \
        if (!name##_is_last) break;                                                                                    \
    }

// One thread's scan. An exclusive one starts with -0.0. `sum` ends as the total if `n` fills all the levels.
#define HD_IMPL_SCAN_IN_ORDER(name, T, to, from, n, is_exclusive, levels, sum)                                         \
    do {                                                                                                               \
        T name##_carries[HD_IMPL_MOST_LEVELS];                                                                         \
        for (int name##_level = 0; name##_level < (levels); name##_level++)                                            \
            name##_carries[name##_level] = HD_IMPL_NOTHING(T);                                                         \
        for (long name##_run = 0; name##_run * HD_IMPL_FAN < (n); name##_run++) {                                      \
            long name##_k = name##_run * HD_IMPL_FAN;                                                                  \
            long name##_end =                                                                                          \
                name##_k + ((n) % HD_IMPL_FAN && name##_run == (n) / HD_IMPL_FAN ? (n) % HD_IMPL_FAN : +HD_IMPL_FAN);  \
            for (sum = HD_IMPL_NOTHING(T); name##_k < name##_end; name##_k++) {                                        \
                T name##_result = sum;                                                                                 \
                sum = (T)(sum + (T)(from)[name##_k]);                                                                  \
                if (!(is_exclusive)) name##_result = sum;                                                              \
                for (int name##_level = 0; name##_level < (levels); name##_level++)                                    \
                    name##_result = (T)(name##_carries[name##_level] + name##_result);                                 \
                (to)[name##_k] = name##_result;                                                                        \
            }                                                                                                          \
            HD_IMPL_CARRY(name, T, name##_carries, levels, name##_run, sum)                                            \
        }                                                                                                              \
    } while (0)

#endif
