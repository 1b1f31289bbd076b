// Several floating-point atomic additions as one. They are made in order, so the sum is one that they could have given.
#include <stdbool.h>
#include <stdint.h>

#define DEFINE_ADD_ALL(name, T)                                                                                        \
    void name(T *total, const T *values, uint64_t count) {                                                             \
        T old, sum;                                                                                                    \
        __atomic_load(total, &old, __ATOMIC_RELAXED);                                                                  \
        do {                                                                                                           \
            sum = old;                                                                                                 \
            for (uint64_t k = 0; k < count; k++) sum += values[k];                                                     \
        } while (!__atomic_compare_exchange(total, &old, &sum, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED));             \
    }

DEFINE_ADD_ALL(hd_cpu_add_floats, float)
DEFINE_ADD_ALL(hd_cpu_add_doubles, double)
