// Memory that kernels can reach, and copies between it and the host's. Every function is thread-safe.
#ifndef HEDDLE_MEMORY_H
#define HEDDLE_MEMORY_H

#include "devices.h"

// Where an address lies. The values never change.
typedef enum hd_space {
    HD_HOST = 0,    // not in any allocation of Heddle's or of a vendor's driver
    HD_DEVICE = 1,  // for kernels and copies alone
    HD_UNIFIED = 2, // reachable from both sides, and moved to whichever uses it
    HD_PINNED = 3   // host memory that devices can reach
} hd_space;

// Uninitialised memory of the current device, aligned to 256. NULL, with no error, if it cannot be had.
// 0 bytes give a pointer that can only be freed.
HD_IMPL_API void *hd_malloc(size_t bytes);

// The same, reachable from the host too. Wait before the host touches it.
HD_IMPL_API void *hd_malloc_unified(size_t bytes);
HD_IMPL_API void *hd_malloc_pinned(size_t bytes);

// `n` elements of type T, as a T *. NULL also if `n` is negative or the size overflows.
#define hd_new(T, ...) HD_IMPL_NEW(HD_DEVICE, T, __VA_ARGS__)
#define hd_new_unified(T, ...) HD_IMPL_NEW(HD_UNIFIED, T, __VA_ARGS__)

// Returns at once; the memory is reused only after the work already in any queue is done. NULL is ignored. Any other
// pointer that is not the start of a live allocation is an error.
HD_IMPL_API void hd_free(void *p);

// Copies in any direction, in the current queue's order. Ordinary host memory is done with on return, pinned memory
// only after a wait. NULL, or a range that leaves its allocation, is an error unless `bytes` is 0.
HD_IMPL_API void hd_memcpy(void *destination, const void *source, size_t bytes);

// Sets every byte, in the current queue's order. Waits and fails as hd_memcpy does.
HD_IMPL_API void hd_memset(void *p, int byte, size_t bytes);

// hd_memcpy of `n` elements. Elements of two sizes are a compile error, and a negative `n` a run-time one.
#define hd_copy(destination, source, ...) HD_IMPL_NAMED(HD_IMPL_COPY_ELEMENTS, destination, source, __VA_ARGS__)

// Keeps GCC from warning that a function which only looks at an address might read uninitialised memory.
#if !defined(__clang__) && __GNUC__ >= 11
#define HD_IMPL_ADDRESS_ONLY __attribute__((access(none, 1)))
#else
#define HD_IMPL_ADDRESS_ONLY
#endif

// The space of any address inside an allocation, and HD_HOST for all others.
HD_IMPL_API hd_space hd_space_of(const void *p) HD_IMPL_ADDRESS_ONLY;

// The device that such an allocation was made for, and NULL where hd_space_of gives HD_HOST.
HD_IMPL_API hd_device *hd_device_of(const void *p) HD_IMPL_ADDRESS_ONLY;

// A direct call goes through a macro that adds its place, for error messages.
HD_IMPL_API void *hd_impl_malloc(size_t bytes, hd_space space, const char *file, int line);
HD_IMPL_API void hd_impl_free(void *p, const char *file, int line);
HD_IMPL_API void hd_impl_memcpy(void *destination, const void *source, size_t bytes, const char *file, int line);
HD_IMPL_API void hd_impl_memset(void *p, int byte, size_t bytes, const char *file, int line);

#define hd_malloc(...) hd_impl_malloc(__VA_ARGS__, HD_DEVICE, HD_IMPL_HERE)
#define hd_malloc_unified(...) hd_impl_malloc(__VA_ARGS__, HD_UNIFIED, HD_IMPL_HERE)
#define hd_malloc_pinned(...) hd_impl_malloc(__VA_ARGS__, HD_PINNED, HD_IMPL_HERE)
#define hd_free(...) hd_impl_free(__VA_ARGS__, HD_IMPL_HERE)
#define hd_memcpy(...) hd_impl_memcpy(__VA_ARGS__, HD_IMPL_HERE)
#define hd_memset(...) hd_impl_memset(__VA_ARGS__, HD_IMPL_HERE)

// The size of `n` elements, or SIZE_MAX, which nothing can hold.
HD_IMPL_INLINE size_t hd_impl_array_bytes(size_t element_bytes, long n) {
    size_t bytes;
    return n < 0 || __builtin_mul_overflow(element_bytes, (size_t)n, &bytes) ? SIZE_MAX : bytes;
}

#define HD_IMPL_NEW(space, T, ...)                                                                                     \
    ((__typeof__(T) *)hd_impl_malloc(hd_impl_array_bytes(sizeof(T), (long)(__VA_ARGS__)), space, HD_IMPL_HERE))

// The sizes of variable-length rows can only be compared at run time.
HD_IMPL_INLINE void hd_impl_copy(void *destination, size_t destination_element, const void *source,
                                 size_t source_element, long n, const char *file, int line) {
    size_t bytes = hd_impl_array_bytes(source_element, n);
    if (destination_element != source_element) hd_impl_invalid("hd_copy: the elements differ in size", file, line);
    else if (n < 0) hd_impl_invalid("hd_copy: the count is negative", file, line);
    else if (bytes == SIZE_MAX) hd_impl_invalid("hd_copy: the size in bytes overflows", file, line);
    else hd_impl_memcpy(destination, source, bytes, file, line);
}

#ifdef __cplusplus
#define HD_IMPL_REFUSE_IF_KNOWN(wrong, text) static_assert(!(wrong), text)
#else
#define HD_IMPL_REFUSE_IF_KNOWN(wrong, text)                                                                           \
    _Static_assert(!__builtin_choose_expr(__builtin_constant_p(wrong), wrong, 0), text)
#endif

#define HD_IMPL_COPY_ELEMENTS(name, destination, source, ...)                                                          \
    __extension__({                                                                                                    \
        HD_IMPL_COPY(name##_to, destination);                                                                          \
        HD_IMPL_COPY(name##_from, source);                                                                             \
        HD_IMPL_REFUSE_IF_KNOWN(sizeof(__typeof__(*name##_to)) != sizeof(__typeof__(*name##_from)),                    \
                                "hd_copy: the elements differ in size; to copy bytes, use hd_memcpy");                 \
        hd_impl_copy(name##_to, sizeof(__typeof__(*name##_to)), name##_from, sizeof(__typeof__(*name##_from)),         \
                     (long)(__VA_ARGS__), HD_IMPL_HERE);                                                               \
    })

#endif
