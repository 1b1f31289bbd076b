// Kernels' access to elements whose type is known only at run time. All threads take the same branches.
#pragma once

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

static inline double load_real(const void *p, long index, int bytes) {
    return bytes == sizeof(float) ? ((const float *)p)[index] : ((const double *)p)[index];
}

// An element after C's conversion to the type of a comparison. The fields that the type does not use are 0.
struct operand {
    uint64_t rank; // of an integer or a pointer, among the values of that type
    double real, imaginary;
};

static inline struct operand load_operand(const void *p, long index, int type, int common) {
    int bytes = type_bytes(type);
    if (type_class(type) == HD_IMPL_REAL) return (struct operand){.real = load_real(p, index, bytes)};
    if (type_class(type) == HD_IMPL_COMPLEX)
        return (struct operand){0, load_real(p, 2 * index, bytes / 2), load_real(p, 2 * index + 1, bytes / 2)};

    bool is_signed = type_class(type) == HD_IMPL_SIGNED;
    uint64_t sign = is_signed ? sign_bit(bytes) : 0, bits = (load_bits(p, index, bytes) ^ sign) - sign;
    if (!is_floating_type(common)) {
        uint64_t common_sign = type_class(common) == HD_IMPL_SIGNED ? sign_bit(type_bytes(common)) : 0;
        return (struct operand){.rank = (bits ^ common_sign) & all_bits(type_bytes(common))};
    }
    if (part_bytes(common) == sizeof(float))
        return (struct operand){.real = is_signed ? (float)(int64_t)bits : (float)bits};
    return (struct operand){.real = is_signed ? (double)(int64_t)bits : (double)bits};
}

static inline bool is_below(struct operand a, struct operand b) { return a.rank < b.rank || a.real < b.real; }

static inline bool are_equal(struct operand a, struct operand b) {
    return a.rank == b.rank && a.real == b.real && a.imaginary == b.imaginary;
}
