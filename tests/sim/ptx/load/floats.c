// Floating-point arithmetic. Halves are computed as doubles, which rounds them no differently.
#include "decode.h"

#include <fenv.h>
#include <math.h>

double half_value(uint64_t bits) {
    _Float16 value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

uint64_t half_bits(double value) {
    _Float16 half = (_Float16)value;
    uint16_t bits;
    memcpy(&bits, &half, sizeof bits);
    return isnan(value) ? 0x7fff : bits;
}

static double value_of(uint64_t bits, enum type type) {
    return type == F64 ? as_f64(bits) : type == F32 ? as_f32(bits) : half_value(bits);
}

static uint64_t rounded(double value, enum type type) {
    return type == F64 ? f64_bits(value) : type == F32 ? f32_result((float)value) : half_bits(value);
}

HELPER(widened_half) { return f64_bits(half_value(a)); }
HELPER(narrowed_half) { return half_bits(as_f64(a)); }

uint32_t to_f64(struct loader *loader, uint32_t value, enum type type) {
    if (type == F64) return value;
    return type == F32 ? compute(loader, OP_F32_TO_F64, value, 0, 0)
                       : compute_with(loader, widened_half, 0, value, 0, 0);
}

uint32_t from_f64(struct loader *loader, uint32_t value, enum type type) {
    if (type == F64) return value;
    return type == F32 ? compute(loader, OP_F64_TO_F32, value, 0, 0)
                       : compute_with(loader, narrowed_half, 0, value, 0, 0);
}

HELPER(set_rounding) { return fesetround((int[]){FE_TONEAREST, FE_TOWARDZERO, FE_DOWNWARD, FE_UPWARD}[variant]); }

// No thread is preempted in between, since only jumps and memory accesses burn fuel.
void begin_rounding(struct loader *loader, int rounding) {
    if (rounding > 0) compute_with(loader, set_rounding, rounding, 0, 0, 0);
}

void end_rounding(struct loader *loader, int rounding) {
    if (rounding > 0) compute_with(loader, set_rounding, 0, 0, 0, 0);
}

HELPER(flushed) {
    if (variant == F32) return flush_f32(a);
    return a & (variant == F16 ? 0x7c00 : 0x7ff0000000000000) ? a : a & sign_bit(variant);
}

uint32_t flush(struct loader *loader, uint32_t value, enum type type, bool wanted) {
    return wanted && value ? compute_with(loader, flushed, type, value, 0, 0) : value;
}

HELPER(saturated) { return value_of(a, variant) > 1 ? rounded(1, variant) : value_of(a, variant) > 0 ? a : 0; }

uint32_t saturate(struct loader *loader, uint32_t value, enum type type) {
    return compute_with(loader, saturated, type, value, 0, 0);
}

// One instruction: an operation that comes as a pair for F32 and F64, or else a helper whose variant is the type.
struct formula {
    enum code code;
    helper *helper;
    unsigned sources;
    int rounding;
    bool flushes, saturates;
};

static uint32_t apply_to_scalar(struct loader *loader, const struct formula *formula, enum type type, uint32_t in[3]) {
    bool as_double = type == F16 && !formula->helper;
    for (unsigned i = 0; i < formula->sources; i++) {
        in[i] = flush(loader, in[i], type, formula->flushes);
        if (as_double) in[i] = to_f64(loader, in[i], F16);
    }
    begin_rounding(loader, formula->rounding);
    uint32_t result = formula->helper ? compute_with(loader, formula->helper, type, in[0], in[1], in[2])
                                      : compute(loader, formula->code + (type != F32), in[0], in[1], in[2]);
    end_rounding(loader, formula->rounding);
    if (as_double) result = from_f64(loader, result, F16);
    result = flush(loader, result, type, formula->flushes);
    return formula->saturates ? saturate(loader, result, type) : result;
}

static void apply(struct loader *loader, struct formula formula, enum type type) {
    if (type != F64) formula.flushes = take(loader, "ftz");
    struct operands o = read_operands(loader, type, formula.sources);
    uint32_t low[] = {o.a, o.b, o.c}, high[3] = {0};
    if (type != F16X2) {
        assign(loader, o.d, apply_to_scalar(loader, &formula, type, low));
        return;
    }
    for (unsigned i = 0; i < formula.sources; i++) high[i] = part_of(loader, low[i], 1, F16);
    uint32_t first = apply_to_scalar(loader, &formula, F16, low);
    assign(loader, o.d, join(loader, first, apply_to_scalar(loader, &formula, F16, high), 16));
}

DECODER(arithmetic) {
    enum type type = take_type(loader, FLOATS | HALVES);
    const char *roundings = ONLY(type) & HALVES ? "rn" : ROUNDINGS;
    struct formula formula = {.code = variant, .sources = variant == OP_FUSED_F32 ? 3 : 2};
    formula.rounding = variant == OP_FUSED_F32 ? take_one(loader, roundings) : take_any(loader, roundings);
    formula.saturates = type != F64 && take(loader, "sat");
    apply(loader, formula, type);
}

// Within every error bound of the ISA and exact where it can be, but not correctly rounded, which none promises.
static uint64_t approximately(double value) {
    float nearest = (float)value;
    return f32_result(nearest) - (isfinite(nearest) && fabsf(nearest) > fabs(value));
}

HELPER(full_range_quotient) { return approximately((double)as_f32(a) / as_f32(b)); }

HELPER(fast_quotient) {
    if (fabsf(as_f32(b)) > 0x1p126f) return f32_result(as_f32(a) * copysignf(0, as_f32(b)));
    return full_range_quotient(a, b, c, variant);
}

DECODER(divide) {
    enum type type = take_type(loader, FLOATS);
    int mode = take_one(loader, type == F32 ? ROUNDINGS " approx full" : ROUNDINGS);
    struct formula formula = {.code = OP_DIVIDE_F32, .sources = 2, .rounding = mode < 4 ? mode : 0};
    if (mode >= 4) formula.helper = mode == 4 ? fast_quotient : full_range_quotient;
    apply(loader, formula, type);
}

HELPER(reciprocal) { return variant == F32 ? f32_result(1 / as_f32(a)) : f64_bits(1 / as_f64(a)); }
HELPER(square_root) { return variant == F32 ? f32_result(sqrtf(as_f32(a))) : f64_bits(sqrt(as_f64(a))); }

#define APPROXIMATION(name, formula)                                                                                   \
    HELPER(name) {                                                                                                     \
        double x = value_of(a, variant);                                                                               \
        return variant == F32 ? approximately(formula) : f64_bits(formula);                                            \
    }
APPROXIMATION(rough_reciprocal, 1 / x)
APPROXIMATION(rough_root, sqrt(x))
APPROXIMATION(rough_reciprocal_root, 1 / sqrt(x))
APPROXIMATION(rough_sine, sin(x))
APPROXIMATION(rough_cosine, cos(x))
APPROXIMATION(rough_logarithm, log2(x))
APPROXIMATION(rough_power, exp2(x))
APPROXIMATION(rough_tanh, tanh(x))

// The .approx.ftz.f64 forms read and write only the upper word.
static uint64_t upper_word(uint64_t bits) { return isnan(as_f64(bits)) ? 0x7fffffff00000000 : bits >> 32 << 32; }
HELPER(coarse_reciprocal) { return upper_word(rough_reciprocal(upper_word(a), b, c, F64)); }
HELPER(coarse_reciprocal_root) { return upper_word(rough_reciprocal_root(upper_word(a), b, c, F64)); }

enum function { RCP, SQRT, RSQRT, SIN, COS, LG2, EX2, TANH };

DECODER(function) {
    static helper *const rough[] = {rough_reciprocal, rough_root,      rough_reciprocal_root, rough_sine,
                                    rough_cosine,     rough_logarithm, rough_power,           rough_tanh};
    enum type type = take_type(loader, variant <= RSQRT ? FLOATS : ONLY(F32));
    struct formula formula = {.helper = rough[variant], .sources = 1};
    if (variant == TANH) require(loader, 70, 75, "tanh");
    if (variant <= SQRT && (formula.rounding = take_any(loader, ROUNDINGS)) >= 0) {
        formula.helper = variant == RCP ? reciprocal : square_root;
    } else {
        take_one(loader, "approx");
        formula.flushes = type == F64 && variant != SQRT && take(loader, "ftz");
        if (formula.flushes) formula.helper = variant == RCP ? coarse_reciprocal : coarse_reciprocal_root;
        else if (type == F64 && variant != RSQRT) REJECT(loader, "this instruction has no .approx.f64");
    }
    apply(loader, formula, type);
}

HELPER(negative) { return variant == F64 ? a ^ UINT64_C(1) << 63 : rounded(-value_of(a, variant), variant); }
HELPER(magnitude) { return isnan(as_f64(a)) && variant == F64 ? a : rounded(fabs(value_of(a, variant)), variant); }

DECODER(change_sign) {
    enum type type = take_type(loader, FLOATS | HALVES);
    if (variant && ONLY(type) & HALVES) require(loader, 65, 0, "abs of halves");
    apply(loader, (struct formula){.helper = variant ? magnitude : negative, .sources = 1}, type);
}

HELPER(with_sign) { return b ^ ((a ^ b) & sign_bit(variant)); }

DECODER(copy_sign) {
    enum type type = take_type(loader, FLOATS);
    struct operands o = read_operands(loader, type, 2);
    assign(loader, o.d, compute_with(loader, with_sign, type, o.a, o.b, 0));
}

static uint64_t extreme_of(double x, double y, enum type type, bool least) {
    bool x_is_less = x < y || (x == y && signbit(x));
    return rounded(isnan(y) || (!isnan(x) && x_is_less == least) ? x : y, type);
}

HELPER(minimum) { return extreme_of(value_of(a, variant), value_of(b, variant), variant, true); }
HELPER(maximum) { return extreme_of(value_of(a, variant), value_of(b, variant), variant, false); }

DECODER(extreme) {
    enum type type = take_type(loader, FLOATS);
    apply(loader, (struct formula){.helper = variant ? maximum : minimum, .sources = 2}, type);
}

// Zeros count as normal.
HELPER(has_property) {
    int class = variant == F32 ? fpclassify(as_f32(a)) : fpclassify(as_f64(a));
    bool properties[] = {
        class != FP_INFINITE && class != FP_NAN, class == FP_INFINITE, class != FP_NAN, class == FP_NAN,
        class == FP_NORMAL || class == FP_ZERO,  class == FP_SUBNORMAL};
    return properties[b];
}

DECODER(test_property) {
    uint32_t property = literal(loader, take_one(loader, "finite infinite number notanumber normal subnormal"));
    enum type type = take_type(loader, FLOATS);
    uint32_t d = read_target(loader, PRED), a = read_source(loader, type);
    assign(loader, d, compute_with(loader, has_property, type, a, property, 0));
}

const struct decoder float_decoders[] = {
    {"add", arithmetic, OP_ADD_F32},
    {"sub", arithmetic, OP_SUBTRACT_F32},
    {"mul", arithmetic, OP_MULTIPLY_F32},
    {"fma", arithmetic, OP_FUSED_F32},
    {"mad", arithmetic, OP_FUSED_F32},
    {"div", divide, 0},
    {"rcp", function, RCP},
    {"sqrt", function, SQRT},
    {"rsqrt", function, RSQRT},
    {"sin", function, SIN},
    {"cos", function, COS},
    {"lg2", function, LG2},
    {"ex2", function, EX2},
    {"tanh", function, TANH},
    {"neg", change_sign, false},
    {"abs", change_sign, true},
    {"copysign", copy_sign, 0},
    {"min", extreme, false},
    {"max", extreme, true},
    {"testp", test_property, 0},
    {0},
};
