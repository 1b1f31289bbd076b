#include "number.h"

#include <complex.h>
#include <string.h>

static long double read_real(const void *value, int bytes) {
    if (bytes == sizeof(float)) return *(const float *)value;
    return bytes == sizeof(double) ? *(const double *)value : *(const long double *)value;
}

long double complex hd_impl_read_floating(const void *value, int type) {
    int bytes = part_bytes(type);
    long double imaginary = type_class(type) == HD_IMPL_COMPLEX ? read_real((const char *)value + bytes, bytes) : 0;
    return __builtin_complex(read_real(value, bytes), imaginary);
}

static wide_bits extend(wide_bits bits, int bytes, bool is_signed) {
    int unused = 128 - 8 * bytes;
    return is_signed ? (wide_bits)((__int128)(bits << unused) >> unused) : bits << unused >> unused;
}

// Each conversion rounds once, as the one in == does.
static long double converted(wide_bits bits, bool is_signed, int bytes) {
    if (bytes == sizeof(float)) return is_signed ? (float)(__int128)bits : (float)bits;
    if (bytes == sizeof(double)) return is_signed ? (double)(__int128)bits : (double)bits;
    return is_signed ? (long double)(__int128)bits : (long double)bits;
}

// Conversion keeps the order, so a binary search from the type's least value finds each end.
static struct integer_range rounding_to(long double wanted, int type, int real_bytes) {
    bool is_signed = type_class(type) == HD_IMPL_SIGNED;
    wide_bits last = extend(~(wide_bits)0, type_bytes(type), false), least = is_signed ? ~(last / 2) : 0;
    wide_bits below = 0, up_to = 0;
    for (wide_bits step = last / 2 + 1; step; step /= 2) {
        if (converted(least + below + step - 1, is_signed, real_bytes) < wanted) below += step;
        if (converted(least + up_to + step, is_signed, real_bytes) <= wanted) up_to += step;
    }
    return (struct integer_range){converted(least + below, is_signed, real_bytes) != wanted, least + below,
                                  least + up_to};
}

struct integer_range hd_impl_equal_integers(int type, const void *value, int value_type) {
    if (is_floating_type(value_type)) {
        long double complex wanted = hd_impl_read_floating(value, value_type);
        if (cimagl(wanted) != 0) return (struct integer_range){.is_empty = true};
        return rounding_to(creall(wanted), type, part_bytes(value_type));
    }
    wide_bits wanted = 0;
    memcpy(&wanted, value, (size_t)type_bytes(value_type));
    wide_bits candidate = extend(wanted, type_bytes(type), type_class(type) == HD_IMPL_SIGNED);
    return (struct integer_range){extend(candidate, type_bytes(value_type), false) != wanted, candidate, candidate};
}
