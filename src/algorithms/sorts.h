// Radix sorts. Keys move as they are, and are compared by a rank that is computed from their bits.
#pragma once

#include "marks.h"

struct columns {
    void *keys, *values;
};

// Passes go back and forth between the caller's arrays and spare ones.
struct sort {
    struct columns home, spare;
    long n;
    int key_bytes;
    bool is_real;
    uint64_t zero; // the key, as a signed magnitude if it is real, whose rank is 0
    size_t value_bytes, value_unit;
    long *counts; // the CPU's temporary memory, once it has been asked for
};

#define INFINITY_BITS(T) ((T)(sizeof(T) == 4 ? 0x7f800000 : 0x7ff0000000000000))

// Both zeros have one rank, and all NaNs have the highest.
#define DEFINE_RANK(name, T)                                                                                           \
    static inline T name(T bits, int bytes, bool is_real, T zero) {                                                    \
        if (is_real) {                                                                                                 \
            T magnitude = bits & (T) - 1 >> 1, infinity = INFINITY_BITS(T);                                            \
            T sign = -(bits >> (8 * sizeof(T) - 1));                                                                   \
            bits = magnitude > infinity ? (T) - 1 >> 1 : (magnitude ^ sign) - sign;                                    \
        }                                                                                                              \
        return (bits - zero) & (T)all_bits(bytes);                                                                     \
    }

static inline void move_value(struct sort sort, struct columns to, long place, struct columns from, long index) {
    size_t bytes = sort.value_bytes;
    hd_impl_move((char *)to.values + place * bytes, (const char *)from.values + index * bytes, bytes, sort.value_unit);
}

// Copies rows from the spare arrays, in the current queue.
HIDDEN void hd_impl_bring_home(const struct hd_impl_work *work, struct sort sort, long first, long count);

// Each asks for the rest of its temporary memory before it moves anything.
typedef void sorter(struct hd_impl_work *work, struct sort sort);
HIDDEN sorter hd_impl_cpu_sort_narrow, hd_impl_cpu_sort32, hd_impl_cpu_sort64, hd_impl_cpu_sort_floats,
    hd_impl_cpu_sort_doubles, hd_impl_gpu_sort32, hd_impl_gpu_sort_floats, hd_impl_gpu_sort64, hd_impl_gpu_sort_plainly;
