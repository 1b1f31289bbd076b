// Kernels' access to elements whose type is known only at run time. All threads take the same branches.
#pragma once

#include "../device/common/double_bits.h"
#include "number.h"

static inline uint64_t sign_bit(int bytes) { return UINT64_C(1) << (8 * bytes - 1); }
static inline uint64_t all_bits(int bytes) { return UINT64_MAX >> (64 - 8 * bytes); }

// Of an element of 1, 2, 4 or 8 bytes, without its sign extended.
static inline uint64_t load_bits(const void *p, long index, int bytes) {
    if (bytes == 4) return ((const uint32_t *)p)[index];
    if (bytes == 8) return ((const uint64_t *)p)[index];
    return bytes == 2 ? ((const uint16_t *)p)[index] : ((const uint8_t *)p)[index];
}

static inline void store_bits(void *p, long index, int bytes, uint64_t bits) {
    if (bytes == 4) ((uint32_t *)p)[index] = (uint32_t)bits;
    else if (bytes == 8) ((uint64_t *)p)[index] = bits;
    else if (bytes == 2) ((uint16_t *)p)[index] = (uint16_t)bits;
    else ((uint8_t *)p)[index] = (uint8_t)bits;
}

// Gives the bits of a float or a double as those of a double.
static inline uint64_t load_real_bits(const void *p, long index, int bytes) {
    return bytes == sizeof(float) ? double_bits_of_float(((const float *)p)[index]) : load_bits(p, index, 8);
}

static inline bool is_nan(uint64_t bits) { return (bits & ~DOUBLE_SIGN) > DOUBLE_INFINITY; }

// Counts the magnitude up or down from the middle, so both zeros have one rank.
static inline uint64_t rank_of_real(uint64_t bits) { return bits & DOUBLE_SIGN ? -bits : DOUBLE_SIGN + bits; }

// An element after C's conversion to the type of a comparison, as its rank among the values of that type.
struct operand {
    uint64_t rank, imaginary_rank;
    bool has_nan;
};

static inline struct operand floating_operand(uint64_t real, uint64_t imaginary) {
    return (struct operand){rank_of_real(real), rank_of_real(imaginary), is_nan(real) || is_nan(imaginary)};
}

static inline struct operand load_operand(const void *p, long index, int type, int common) {
    int bytes = type_bytes(type);
    if (type_class(type) == HD_IMPL_REAL) return floating_operand(load_real_bits(p, index, bytes), 0);
    if (type_class(type) == HD_IMPL_COMPLEX)
        return floating_operand(load_real_bits(p, 2 * index, bytes / 2), load_real_bits(p, 2 * index + 1, bytes / 2));

    bool is_signed = type_class(type) == HD_IMPL_SIGNED;
    uint64_t sign = is_signed ? sign_bit(bytes) : 0, bits = (load_bits(p, index, bytes) ^ sign) - sign;
    if (!is_floating_type(common)) {
        uint64_t common_sign = type_class(common) == HD_IMPL_SIGNED ? sign_bit(type_bytes(common)) : 0;
        return (struct operand){.rank = (bits ^ common_sign) & all_bits(type_bytes(common))};
    }
    if (part_bytes(common) == sizeof(float))
        return floating_operand(double_bits_of_float(is_signed ? (float)(int64_t)bits : (float)bits), 0);
    bool is_negative = is_signed && (int64_t)bits < 0;
    return floating_operand(double_bits_of_scaled(is_negative, is_negative ? -bits : bits, 0), 0);
}

static inline bool is_below(struct operand a, struct operand b) { return a.rank < b.rank && !a.has_nan && !b.has_nan; }

static inline bool are_equal(struct operand a, struct operand b) {
    return a.rank == b.rank && a.imaginary_rank == b.imaginary_rank && !a.has_nan && !b.has_nan;
}
