// One function for each atomic operation and type.
#ifndef HEDDLE_IMPL_ATOMIC_FUNCTIONS_H
#define HEDDLE_IMPL_ATOMIC_FUNCTIONS_H

#include "base.h"

#ifdef __cplusplus
#define HD_IMPL_ATOMIC_NAME(operation, suffix) hd_impl_atomic_##operation
#define HD_IMPL_ATOMIC(operation, p) hd_impl_atomic_##operation
#define HD_IMPL_INTEGER_ATOMIC(operation, p) hd_impl_atomic_##operation
#else
#define HD_IMPL_ATOMIC_NAME(operation, suffix) hd_impl_atomic_##operation##_##suffix
// clang-format off
#define HD_IMPL_INTEGER_CASES(prefix)                                                                                  \
    int: prefix##_i, unsigned: prefix##_u, long: prefix##_l, unsigned long: prefix##_ul,                               \
    long long: prefix##_ll, unsigned long long: prefix##_ull
#define HD_IMPL_ATOMIC(operation, p) _Generic(*(p), HD_IMPL_INTEGER_CASES(hd_impl_atomic_##operation),                 \
    float: hd_impl_atomic_##operation##_f, double: hd_impl_atomic_##operation##_d)
// clang-format on
#define HD_IMPL_INTEGER_ATOMIC(operation, p) _Generic(*(p), HD_IMPL_INTEGER_CASES(hd_impl_atomic_##operation))
#endif

// The builtins get a pointer that is not volatile, which would only keep them from being optimised.
#define HD_IMPL_BY_BUILTIN(T, suffix, operation, builtin)                                                              \
    HD_IMPL_INLINE T HD_IMPL_ATOMIC_NAME(operation, suffix)(volatile T * p, T value) {                                 \
        return builtin((T *)p, value, __ATOMIC_RELAXED);                                                               \
    }

#define HD_IMPL_BY_RETRY(T, suffix, operation, update)                                                                 \
    HD_IMPL_INLINE T HD_IMPL_ATOMIC_NAME(operation, suffix)(volatile T * p, T value) {                                 \
        T old, next;                                                                                                   \
        __atomic_load((T *)p, &old, __ATOMIC_RELAXED);                                                                 \
        do next = (update);                                                                                            \
        while (!__atomic_compare_exchange((T *)p, &old, &next, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED));             \
        return old;                                                                                                    \
    }

// Clang has a builtin for every operation, which a target can map to one instruction. GCC lacks some.
#if defined(__clang__) && __clang_major__ >= 17
#define HD_IMPL_BY_EITHER(T, suffix, operation, update)                                                                \
    HD_IMPL_BY_BUILTIN(T, suffix, operation, __atomic_fetch_##operation)
#else
#define HD_IMPL_BY_EITHER HD_IMPL_BY_RETRY
#endif

#define HD_IMPL_SWAPS(T, suffix)                                                                                       \
    HD_IMPL_INLINE T HD_IMPL_ATOMIC_NAME(exchange, suffix)(volatile T * p, T value) {                                  \
        T old;                                                                                                         \
        __atomic_exchange((T *)p, &value, &old, __ATOMIC_RELAXED);                                                     \
        return old;                                                                                                    \
    }                                                                                                                  \
    HD_IMPL_INLINE T HD_IMPL_ATOMIC_NAME(cas, suffix)(volatile T * p, T expected, T desired) {                         \
        __atomic_compare_exchange((T *)p, &expected, &desired, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);             \
        return expected;                                                                                               \
    }

#define HD_IMPL_INTEGER_ATOMICS(T, suffix)                                                                             \
    HD_IMPL_SWAPS(T, suffix)                                                                                           \
    HD_IMPL_BY_BUILTIN(T, suffix, add, __atomic_fetch_add)                                                             \
    HD_IMPL_BY_BUILTIN(T, suffix, sub, __atomic_fetch_sub)                                                             \
    HD_IMPL_BY_BUILTIN(T, suffix, bit_and, __atomic_fetch_and)                                                         \
    HD_IMPL_BY_BUILTIN(T, suffix, bit_or, __atomic_fetch_or)                                                           \
    HD_IMPL_BY_BUILTIN(T, suffix, bit_xor, __atomic_fetch_xor)                                                         \
    HD_IMPL_BY_EITHER(T, suffix, min, value < old ? value : old)                                                       \
    HD_IMPL_BY_EITHER(T, suffix, max, value > old ? value : old)

#define HD_IMPL_REAL_ATOMICS(T, suffix)                                                                                \
    HD_IMPL_SWAPS(T, suffix)                                                                                           \
    HD_IMPL_BY_EITHER(T, suffix, add, old + value)                                                                     \
    HD_IMPL_BY_EITHER(T, suffix, sub, old - value)                                                                     \
    HD_IMPL_BY_EITHER(T, suffix, min, value < old || __builtin_isnan(old) ? value : old)                               \
    HD_IMPL_BY_EITHER(T, suffix, max, value > old || __builtin_isnan(old) ? value : old)

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wcast-qual"
#ifdef __cplusplus
extern "C++" {
#endif
HD_IMPL_INTEGER_ATOMICS(int, i)
HD_IMPL_INTEGER_ATOMICS(unsigned, u)
HD_IMPL_INTEGER_ATOMICS(long, l)
HD_IMPL_INTEGER_ATOMICS(unsigned long, ul)
HD_IMPL_INTEGER_ATOMICS(long long, ll)
HD_IMPL_INTEGER_ATOMICS(unsigned long long, ull)
HD_IMPL_REAL_ATOMICS(float, f)
HD_IMPL_REAL_ATOMICS(double, d)
#ifdef __cplusplus
}
#endif
#pragma GCC diagnostic pop

#endif
