// A thread's own copy of the start of an array of counters. See targets/cpu/tallies.h.
#include "device/cpu/plan.h"

// Clearing and then scanning so many bytes costs about as much as one locked addition.
enum { BYTES_FOR_A_MISS = 32 };

// Gives the new length, after an addition at `offset` has missed the tally.
uint64_t hd_cpu_grow_tally(char *cells, uint64_t length, uint64_t offset, uint64_t size, int64_t misses) {
    if (offset > CPU_TALLY_BYTES - size || (int64_t)offset > misses * BYTES_FOR_A_MISS) return length;
    __builtin_memset(cells + length, 0, offset + size - length);
    return offset + size;
}

// The counters are aligned, though the pointer that they were reached from need not be.
#define HAND_IN(T)                                                                                                     \
    for (uint64_t offset = -(uintptr_t)base % sizeof(T); offset < length; offset += sizeof(T)) {                       \
        T sum;                                                                                                         \
        __builtin_memcpy(&sum, cells + offset, sizeof sum);                                                            \
        if (sum) __atomic_fetch_add((T *)(base + offset), sum, __ATOMIC_RELAXED);                                      \
    }

void hd_cpu_hand_in_tally(char *base, const char *cells, uint64_t length, uint64_t size) {
    if (size == sizeof(uint32_t)) HAND_IN(uint32_t)
    else HAND_IN(uint64_t)
}
