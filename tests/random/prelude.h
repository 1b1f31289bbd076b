// What every generated program starts with.
#pragma once

#include <heddle.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "table.h"

typedef signed char i8;
typedef unsigned char u8;
typedef short i16;
typedef unsigned short u16;
typedef int i32;
typedef unsigned u32;
typedef long i64;
typedef unsigned long u64;
typedef float f32;
typedef double f64;

// Not static, so that the compiler cannot know that it stays 0.
i64 zero;
static u8 *table_u8;
static i16 *table_i16;
static i32 *table_i32;
static u64 *table_u64;
static int failures;

#define DEFINE_ARITHMETIC(T, is_undefined)                                                                             \
    static inline T minimum_##T(T a, T b) { return a < b ? a : b; }                                                    \
    static inline T maximum_##T(T a, T b) { return a < b ? b : a; }                                                    \
    static inline T divide_##T(T a, T b) { return is_undefined ? a : a / b; }                                          \
    static inline T remainder_##T(T a, T b) { return is_undefined ? a : a % b; }
DEFINE_ARITHMETIC(i32, !b || (a == INT32_MIN && b == -1))
DEFINE_ARITHMETIC(i64, !b || (a == INT64_MIN && b == -1))
DEFINE_ARITHMETIC(u32, !b)
DEFINE_ARITHMETIC(u64, !b)
#define minimum_f32 fminf
#define maximum_f32 fmaxf
#define minimum_f64 fmin
#define maximum_f64 fmax

enum direction { AT, UP, DOWN, ACROSS };

// The result of a shuffle, or 0 if its source lane does not take part.
static inline u64 if_present(u64 value, enum direction direction, i64 operand, i64 width) {
    if (!width || width > hd_warp_size()) width = hd_warp_size();
    i64 lane = hd_lane(), base = lane & -width;
    i64 source = direction == AT     ? base + (operand & (width - 1))
                 : direction == UP   ? lane - operand
                 : direction == DOWN ? lane + operand
                                     : lane ^ operand;
    if (source >= base + width || (direction == UP && source < base)) source = lane;
    return hd_active_mask() >> source & 1 ? value : 0;
}

// Zeros, for the indices from -reach to reach - 1.
static inline void *new_array(i64 reach, i64 size) {
    char *memory = hd_malloc_unified(2 * reach * size);
    return (char *)memset(memory, 0, 2 * reach * size) + reach * size;
}

static inline void fill_tables(void) {
    table_u8 = new_array(TABLE_REACH, sizeof(u8));
    table_i16 = new_array(TABLE_REACH, sizeof(i16));
    table_i32 = new_array(TABLE_REACH, sizeof(i32));
    table_u64 = new_array(TABLE_REACH, sizeof(u64));
    for (i64 k = -TABLE_REACH; k < TABLE_REACH; k++)
        table_u8[k] = table_i16[k] = table_i32[k] = table_u64[k] = table_entry(k);
}

// An output has room around and between its elements, which must stay 0.
#define OUTPUT_REACH(count) (3 * (count) + 256)

static inline void check(const char *name, const void *array, i64 size, i64 count, i64 stride, const void *expected) {
    int reported = 0;
    for (i64 k = -OUTPUT_REACH(count); k < OUTPUT_REACH(count); k++) {
        u64 actual = 0, wanted = 0;
        memcpy(&actual, (const char *)array + k * size, size);
        if (k % stride == 0 && k / stride >= 0 && k / stride < count)
            memcpy(&wanted, (const char *)expected + k / stride * size, size);
        if (actual != wanted && reported++ < 3) printf("%s[%ld] is %#lx, not %#lx\n", name, k, actual, wanted);
    }
    if (reported) printf("%s: %d wrong of %ld\n", name, reported, count);
    failures += reported;
}
