// The tables that kernels read and the results that they leave, as both the model and the generated programs know them.
#pragma once

#include <stdint.h>

// The period is prime, so an index that is off by a power of two reads another value.
enum { TABLE_PERIOD = 65521, TABLE_REACH = 2 * TABLE_PERIOD };

// For -TABLE_REACH <= index < TABLE_REACH.
static inline uint64_t table_entry(int64_t index) {
    uint64_t bits = (uint64_t)((index + TABLE_REACH) % TABLE_PERIOD + 1) * 0x9e3779b97f4a7c15u;
    return bits ^ bits >> 29;
}

// An output has room around and between its elements. A program prints each one that is not 0, in ascending order.
enum { OUTPUT_REACH = 8192 };
#define ELEMENT_FORMAT "kernel%u output%d[%ld] is %#lx\n"
#define TOTAL_FORMAT "kernel%u total is %#lx\n"
