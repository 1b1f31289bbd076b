// Copies of a test's arrays, in the memory where an algorithm is to find them.
#ifndef TESTS_PLACED_H
#define TESTS_PLACED_H

#include "device.h"

#define PLACED(on_device, p, n) ((__typeof__(*(p)) *)placed_bytes(on_device, p, sizeof *(p) * (size_t)(n)))

static inline void *placed_bytes(bool on_device, const void *p, size_t bytes) {
    if (bytes > INT32_MAX) abort();
    void *copy = on_device ? hd_malloc(bytes) : malloc(bytes + 1);
    if (!copy) abort();
    hd_memcpy(copy, p, bytes);
    return copy;
}

static inline void discard(void *p) {
    if (hd_space_of(p) == HD_HOST) free(p);
    else hd_free(p);
}

// An array in any memory starts with these bits.
#define CHECK_HOLDS(p, expected, n)                                                                                    \
    do {                                                                                                               \
        __auto_type fetched = PLACED(false, p, n);                                                                     \
        CHECK_SAME(fetched, expected, n);                                                                              \
        free(fetched);                                                                                                 \
    } while (0)

#endif
