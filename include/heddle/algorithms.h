// Algorithms that run where their memory is: on the CPU's threads for host memory, on the device that owns any other,
// and in the calling thread inside a kernel.
#ifndef HEDDLE_ALGORITHMS_H
#define HEDDLE_ALGORITHMS_H

#include "impl/types.h"
#include "impl/work.h"

// How many of the `n` elements at `p` equal `value`, as C's == decides. The elements are numbers or pointers. Waits.
// A negative `n` is an error, and gives 0.
#define hd_count(p, n, value) HD_IMPL_NAMED(HD_IMPL_COUNT, p, n, value)

// The value goes to the library in the type that == would compare in.
#define HD_IMPL_COUNT(name, p, n, value)                                                                               \
    __extension__({                                                                                                    \
        HD_IMPL_COPY(name##_p, p);                                                                                     \
        long name##_n = (long)(n), name = 0;                                                                           \
        HD_IMPL_COMMON_TYPE(*name##_p, value) name##_value = (HD_IMPL_COMMON_TYPE(*name##_p, value))(value);           \
        HD_IMPL_STATIC_ASSERT(HD_IMPL_CLASS(*name##_p) != HD_IMPL_OTHER, "hd_count compares numbers or pointers");     \
        HD_IMPL_UNLESS_NEGATIVE("hd_count", name##_n)                                                                  \
        HD_IMPL_ON_HOST(name = hd_impl_count((const void *)name##_p, name##_n, HD_IMPL_TYPE(*name##_p), &name##_value, \
                                             HD_IMPL_TYPE(name##_value), HD_IMPL_HERE))                                \
        else for (long name##_k = 0; name##_k < name##_n; name##_k++) name +=                                          \
            (__typeof__(name##_value))name##_p[name##_k] == name##_value;                                              \
        name;                                                                                                          \
    })

#ifdef __cplusplus
#define HD_IMPL_COMMON_TYPE(element, value)                                                                            \
    typename std::common_type<decltype(+(element)), typename std::decay<decltype(value)>::type>::type
#else
// Casting a constant keeps the compiler from warning that the two differ in signedness.
#define HD_IMPL_COMMON_TYPE(element, value)                                                                            \
    __typeof__(1 ? (__typeof__((void)0, (element)))0 : (__typeof__((void)0, (value)))0)
#endif

#ifndef HEDDLE_SERIAL
HD_API long hd_impl_count(const void *p, long n, int type, const void *value, int value_type, const char *file,
                          int line);
#endif

#endif
