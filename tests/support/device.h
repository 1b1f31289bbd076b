// What the tests of kernels share: memory that both sides reach, repeatable data, and host C as the reference.
#ifndef TESTS_DEVICE_H
#define TESTS_DEVICE_H

#include <heddle.h>
#include <stdlib.h>

#include "check.h"

#define WAIT() CHECK_EQUAL(hd_wait(), HD_OK)

// Unified memory full of zeros, which the host may touch at once.
#define ZEROED(T, n) ((T *)zeroed_bytes(sizeof(T) * (size_t)(n)))

static inline void *zeroed_bytes(size_t bytes) {
    void *memory = hd_malloc_unified(bytes + 1);
    if (!memory) abort();
    hd_memset(memory, 0, bytes);
    WAIT();
    return memory;
}

// The k-th number of the SplitMix64 sequence. It has no state, so both sides can call it.
static inline uint64_t scramble(uint64_t k) {
    k = (k + 1) * 0x9e3779b97f4a7c15;
    k = (k ^ k >> 30) * 0xbf58476d1ce4e5b9;
    k = (k ^ k >> 27) * 0x94d049bb133111eb;
    return k ^ k >> 31;
}

// The k-th random number in [0, 1).
static inline double fraction(uint64_t k) { return (double)(scramble(k) >> 11) * 0x1p-53; }

static inline bool device_is(const char *backend) {
    return strcmp(hd_device_info(hd_current_device())->backend, backend) == 0;
}

// A statement over `i` and `T *out` leaves the same `size` elements in hd_for(i, n) as in a host loop.
#define CHECK_WRITES(T, size, n, ...)                                                                                  \
    do {                                                                                                               \
        __typeof__(T) *by_kernel = ZEROED(T, size), *by_host = ZEROED(T, size), *out = by_kernel;                      \
        hd_for(i, n) {                                                                                                 \
            __VA_ARGS__;                                                                                               \
        }                                                                                                              \
        WAIT();                                                                                                        \
        out = by_host;                                                                                                 \
        for (long i = 0; i < (n); i++) {                                                                               \
            __VA_ARGS__;                                                                                               \
        }                                                                                                              \
        CHECK_SAME(by_kernel, by_host, size);                                                                          \
        hd_free(by_kernel);                                                                                            \
        hd_free(by_host);                                                                                              \
    } while (0)

// An integer expression over `i` has the same values in hd_for(i, n) as in a host loop.
#define CHECK_VALUES(n, ...) CHECK_WRITES(long, n, n, out[i] = (long)(__VA_ARGS__))

#endif
