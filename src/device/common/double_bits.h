// Conversions to the bits of a double in integer arithmetic, because many of Intel's GPUs have no doubles, and refuse
// a kernel that so much as holds one.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define DOUBLE_SIGN (UINT64_C(1) << 63)
#define DOUBLE_INFINITY (UINT64_C(0x7ff) << 52)

// Of the double nearest to count * 2^power, which must be 0 or normal.
static inline uint64_t double_bits_of_scaled(bool is_negative, uint64_t count, int power) {
    uint64_t sign = is_negative ? DOUBLE_SIGN : 0;
    if (!count) return sign;
    int zeros = __builtin_clzll(count);
    uint64_t digits = count << zeros >> 11, rest = count << zeros & 0x7ff;
    digits += rest + (digits & 1) > 0x400;
    // The leading digit adds 1 to the exponent.
    return sign | (((uint64_t)(1022 + 63 - zeros + power) << 52) + digits);
}

static inline uint64_t double_bits_of_float(float value) {
    uint32_t bits;
    __builtin_memcpy(&bits, &value, sizeof bits);
    uint64_t sign = (uint64_t)(bits >> 31) << 63, magnitude = bits & INT32_MAX, exponent = magnitude >> 23;
    if (!exponent) return double_bits_of_scaled(sign, magnitude, -149);
    return sign | ((magnitude << 29) + ((uint64_t)(exponent == 0xff ? 0x7ff - 0xff : 1023 - 127) << 52));
}
