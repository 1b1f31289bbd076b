// cvt. A helper's variant is the integer type that it reads or makes.
#include "decode.h"

#include <math.h>

#define INTEGER_ROUNDINGS "rni rzi rmi rpi"

static uint64_t largest(enum type type) { return low_bits(bits_of(type) - is_signed(type)); }
static int64_t smallest(enum type type) { return is_signed(type) ? ~largest(type) : 0; }

// b says whether a is signed.
HELPER(clamped) {
    return b && (int64_t)a < 0 ? (uint64_t)MAX((int64_t)a, smallest(variant)) : MIN(a, largest(variant));
}

HELPER(integer_to_f32) { return f32_bits(is_signed(variant) ? (float)(int64_t)a : (float)a); }
// Some compilers convert an unsigned zero by a subtraction, which gives -0 when rounding down.
HELPER(integer_to_f64) { return a ? f64_bits(is_signed(variant) ? (double)(int64_t)a : (double)a) : 0; }

HELPER(whole_number) {
    static double (*const functions[])(double) = {rint, trunc, floor, ceil};
    return f64_bits(functions[variant](as_f64(a)));
}

// Truncates, and gives b for a NaN.
HELPER(f64_to_integer) {
    double value = as_f64(a);
    if (isnan(value)) return b;
    if (value >= (double)largest(variant)) return largest(variant);
    if (value <= (double)smallest(variant)) return smallest(variant);
    return is_signed(variant) ? (uint64_t)(int64_t)value : (uint64_t)value;
}

static uint32_t between_integers(struct loader *loader, uint32_t value, enum type to, enum type from, bool fills) {
    bool may_not_fit = smallest(from) < smallest(to) || largest(from) > largest(to);
    if (may_not_fit && take(loader, "sat"))
        return compute_with(loader, clamped, to, extend(loader, value, from), literal(loader, is_signed(from)), 0);
    if (bytes_of(to) > bytes_of(from)) value = extend(loader, value, from);
    return fills ? extend(loader, value, to) : value;
}

static uint32_t integer_to_float(struct loader *loader, uint32_t value, enum type to, enum type from) {
    int rounding = take_one(loader, ROUNDINGS);
    value = extend(loader, value, from);
    begin_rounding(loader, rounding);
    value = compute_with(loader, to == F32 ? integer_to_f32 : integer_to_f64, from, value, 0, 0);
    if (to == F16) value = from_f64(loader, value, F16);
    end_rounding(loader, rounding);
    return value;
}

static uint32_t float_to_integer(struct loader *loader, uint32_t value, enum type to, enum type from) {
    int rounding = take_one(loader, INTEGER_ROUNDINGS);
    take(loader, "sat");
    value = to_f64(loader, value, from);
    if (rounding != position_in(INTEGER_ROUNDINGS, "rzi"))
        value = compute_with(loader, whole_number, rounding, value, 0, 0);
    uint64_t top_bit = extend_bits(sign_bit(to), bits_of(to), is_signed(to));
    return compute_with(loader, f64_to_integer, to, value,
                        literal(loader, from == F64 || bytes_of(to) == 8 ? top_bit : 0), 0);
}

static uint32_t between_floats(struct loader *loader, uint32_t value, enum type to, enum type from) {
    int rounding = to < from ? take_one(loader, ROUNDINGS) : 0;
    int whole = to == from ? take_any(loader, INTEGER_ROUNDINGS) : -1;
    value = to_f64(loader, value, from);
    if (whole >= 0) value = compute_with(loader, whole_number, whole, value, 0, 0);
    begin_rounding(loader, rounding);
    value = from_f64(loader, value, to);
    end_rounding(loader, rounding);
    return value;
}

DECODER(convert) {
    unsigned types = NUMBERS | ONLY(U8) | ONLY(S8) | FLOATS | ONLY(F16), register_bytes = 0;
    enum type to = take_type(loader, types), from = take_type(loader, types);
    bool flushes = (to == F32 || from == F32) && take(loader, "ftz");
    uint32_t d = read_wide_target(loader, to, &register_bytes);
    uint32_t value = flush(loader, read_wide_source(loader, from), F32, flushes && from == F32);
    bool fills = register_bytes > bytes_of(to);
    if (is_integer(to)) {
        value = is_integer(from) ? between_integers(loader, value, to, from, fills)
                                 : float_to_integer(loader, value, to, from);
    } else {
        value = is_integer(from) ? integer_to_float(loader, value, to, from) : between_floats(loader, value, to, from);
        value = flush(loader, value, F32, flushes && to == F32);
        if (take(loader, "sat")) value = saturate(loader, value, to);
    }
    assign(loader, d, value);
}

const struct decoder conversion_decoders[] = {{"cvt", convert, 0}, {0}};
