// Relaxed atomic operations on plain objects, in kernels and on the host. Each gives the old value, and
// none waits or fails.
#ifndef HEDDLE_ATOMICS_H
#define HEDDLE_ATOMICS_H

#include "impl/atomic_functions.h"

// For 32- and 64-bit integers, float and double. For floats, min and max ignore a NaN, as fmin and fmax do.
#define hd_atomic_add(p, value) HD_IMPL_ATOMIC(add, p)(p, value)
#define hd_atomic_sub(p, value) HD_IMPL_ATOMIC(sub, p)(p, value)
#define hd_atomic_min(p, value) HD_IMPL_ATOMIC(min, p)(p, value)
#define hd_atomic_max(p, value) HD_IMPL_ATOMIC(max, p)(p, value)
#define hd_atomic_exchange(p, value) HD_IMPL_ATOMIC(exchange, p)(p, value)

// Stores `desired` if *p has the bits of `expected`.
#define hd_atomic_cas(p, expected, desired) HD_IMPL_ATOMIC(cas, p)(p, expected, desired)

// For the integers.
#define hd_atomic_and(p, value) HD_IMPL_INTEGER_ATOMIC(bit_and, p)(p, value)
#define hd_atomic_or(p, value) HD_IMPL_INTEGER_ATOMIC(bit_or, p)(p, value)
#define hd_atomic_xor(p, value) HD_IMPL_INTEGER_ATOMIC(bit_xor, p)(p, value)

// Orders this thread's memory accesses as the whole device sees them.
HD_IMPL_INLINE void hd_fence(void) { __atomic_thread_fence(__ATOMIC_SEQ_CST); }

#endif
