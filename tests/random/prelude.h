// What every generated program starts with.
#pragma once

#include <heddle.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "rounding.h"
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
static void *outputs[3];
static u32 *counters;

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

static inline u32 fold(u64 value) { return value ^ value >> 32; }

#define DEFINE_RECORD(number, A, B, C)                                                                                 \
    struct record##number {                                                                                            \
        A a;                                                                                                           \
        B b;                                                                                                           \
        C c;                                                                                                           \
    };                                                                                                                 \
    static struct record##number choose##number(bool is_first, struct record##number first,                            \
                                                struct record##number second) {                                        \
        return is_first ? first : second;                                                                              \
    }

#define DEFINE_SHARED(number, T, length)                                                                               \
    static T *shared##number(void) {                                                                                   \
        hd_shared T cells[length];                                                                                     \
        return cells;                                                                                                  \
    }

enum direction { AT, UP, DOWN, ACROSS };

// The lane that a shuffle reads.
static inline u32 source_lane(enum direction direction, u32 operand, u32 width) {
    if (!width || width > hd_warp_size()) width = hd_warp_size();
    u32 lane = hd_lane(), base = lane & -width;
    if (direction == AT) return base + (operand & (width - 1));
    if (direction == UP) return operand <= lane - base ? lane - operand : lane;
    if (direction == DOWN) return operand < base + width - lane ? lane + operand : lane;
    return (lane ^ operand) < base + width ? lane ^ operand : lane;
}

static inline bool is_present(u32 lane) {
    hd_mask present = hd_active_mask();
    return hd_warp_size() > 32 ? present >> lane & 1 : (u32)present >> lane & 1;
}

// Gives 0 if the source does not take part.
static inline u64 shuffle_in_memory(u64 value, u32 source) {
    hd_shared u64 cells[256];
    u64 *own_warp = cells + hd_warp_idx() * hd_warp_size();
    own_warp[hd_lane()] = value;
    hd_warp_sync();
    value = is_present(source) ? own_warp[source] : 0;
    hd_warp_sync();
    return value;
}

// What follows runs on the host. It counts on little-endian integers.

static void *allocations[8];
static int allocation_count;

// For the indices from -reach to reach - 1.
static void *new_array(i64 reach, i64 size, bool is_table) {
    char *values = calloc(2 * reach + 8, size), *array = allocations[allocation_count++] = hd_malloc(2 * reach * size);
    for (i64 k = 0; k < 2 * reach && is_table; k++) memcpy(values + k * size, &(u64){table_entry(k - reach)}, 8);
    hd_memcpy(array, values, 2 * reach * size);
    free(values);
    return array + reach * size;
}

#ifdef SOME_WARP_CALLS_ARE_REFUSED
static bool is_refused;

static void note_refusal(const hd_error *error, void *context) {
    if (strstr(error->message, "warp calls that only some warps")) is_refused = true;
    else fprintf(stderr, "%s\n", error->message);
}
#endif

static void allocate(void) {
#ifdef SOME_WARP_CALLS_ARE_REFUSED
    hd_set_error_handler(note_refusal, NULL);
#endif
    table_u8 = new_array(TABLE_REACH, sizeof(u8), true);
    table_i16 = new_array(TABLE_REACH, sizeof(i16), true);
    table_i32 = new_array(TABLE_REACH, sizeof(i32), true);
    table_u64 = new_array(TABLE_REACH, sizeof(u64), true);
    for (int k = 0; k < 3; k++) outputs[k] = new_array(OUTPUT_REACH, sizeof(u64), false);
    counters = new_array(OUTPUT_REACH, sizeof(u32), false);
}

static void release(void) {
    while (allocation_count) hd_free(allocations[--allocation_count]);
}

// Leaves the array as zeros again.
__attribute__((noinline)) static void show_array(unsigned kernel, int number, char *array, i64 size) {
    static char bytes[2 * OUTPUT_REACH * sizeof(u64)], zeros[256];
    i64 length = 2 * OUTPUT_REACH * size;
    hd_memcpy(bytes, array - length / 2, length);
    hd_memset(array - length / 2, 0, length);
    for (i64 at = 0; at < length; at += size) {
        u64 bits = 0;
        if (at % sizeof zeros == 0 && !memcmp(bytes + at, zeros, sizeof zeros)) at += sizeof zeros - size;
        else memcpy(&bits, bytes + at, size);
        if (bits) printf(ELEMENT_FORMAT, kernel, number, at / size - OUTPUT_REACH, bits);
    }
}

__attribute__((noinline)) static void show_results(unsigned kernel, u64 total, i64 size0, i64 size1, i64 size2) {
    show_array(kernel, 0, outputs[0], size0);
    show_array(kernel, 1, outputs[1], size1);
    show_array(kernel, 2, outputs[2], size2);
    show_array(kernel, 3, (char *)counters, sizeof *counters);
    printf(TOTAL_FORMAT, kernel, total);
#ifdef SOME_WARP_CALLS_ARE_REFUSED
    if (is_refused) printf("kernel%u is refused\n", kernel);
    is_refused = false;
#endif
}
