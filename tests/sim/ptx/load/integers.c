// Integer arithmetic. A helper's variant is the type.
#include "decode.h"

static __int128 number(uint64_t bits, enum type type) {
    bits = extend_bits(bits, bits_of(type), is_signed(type));
    return is_signed(type) ? (__int128)(int64_t)bits : bits;
}

HELPER(high_product) { return (unsigned __int128)number(a, variant) * number(b, variant) >> bits_of(variant); }

// The ISA leaves division by zero open, so it gives a value that no program would hope for.
HELPER(quotient) {
    uint64_t dividend = number(a, variant), divisor = number(b, variant);
    if (!divisor) return 0xdeadbeefdeadbeef;
    if (!is_signed(variant)) return dividend / divisor;
    return divisor == UINT64_MAX ? -dividend : (uint64_t)((int64_t)dividend / (int64_t)divisor);
}

HELPER(remainder_of) { return number(b, variant) ? a - quotient(a, b, c, variant) * b : 0xdeadbeefdeadbeef; }

HELPER(clamp_to_s32) { return CLAMP((int64_t)a, INT32_MIN, INT32_MAX); }

HELPER(carry_out) { return (number(a, variant) + number(b, variant) + (c & 1)) >> bits_of(variant); }
HELPER(borrow_out) { return number(a, variant) < number(b, variant) + (c & 1); }

HELPER(product_24) { return extend_bits(a, 24, is_signed(variant)) * extend_bits(b, 24, is_signed(variant)); }

static uint32_t add_saturating(struct loader *loader, enum code code, uint32_t a, uint32_t b) {
    a = extend(loader, a, S32);
    b = extend(loader, b, S32);
    return compute_with(loader, clamp_to_s32, 0, compute(loader, code, a, b, 0), 0, 0);
}

// With the carry flag going in, coming out (.cc), both or neither.
static uint32_t add_in_chain(struct loader *loader, enum code code, enum type type, bool carry_in, uint32_t a,
                             uint32_t b) {
    bool wanted = bytes_of(type) >= 4 && take(loader, "cc");
    uint32_t carry = carry_in ? compute(loader, OP_AND, loader->carry, literal(loader, 1), 0) : 0;
    if (wanted)
        assign(loader, loader->carry,
               compute_with(loader, code == OP_ADD ? carry_out : borrow_out, U8 + type % 4, a, b,
                            carry_in ? carry : literal(loader, 0)));
    uint32_t sum = compute(loader, code, a, b, 0);
    return carry_in ? compute(loader, code, sum, carry, 0) : sum;
}

DECODER(add) {
    enum type type = take_type(loader, NUMBERS);
    struct operands o = read_operands(loader, type, 2);
    assign(loader, o.d,
           type == S32 && take(loader, "sat") ? add_saturating(loader, variant, o.a, o.b)
                                              : add_in_chain(loader, variant, type, false, o.a, o.b));
}

DECODER(add_with_carry) {
    enum type type = take_type(loader, LONG_NUMBERS);
    struct operands o = read_operands(loader, type, 2);
    assign(loader, o.d, add_in_chain(loader, variant, type, true, o.a, o.b));
}

enum part { LOW, HIGH, WIDE };

static uint32_t product(struct loader *loader, enum part part, enum type type, uint32_t a, uint32_t b) {
    if (part == LOW) return compute(loader, OP_MULTIPLY, a, b, 0);
    if (part == HIGH) return compute_with(loader, high_product, type, a, b, 0);
    if (bytes_of(type) == 4) return compute(loader, type == S32 ? OP_WIDE_MULTIPLY_S32 : OP_WIDE_MULTIPLY_U32, a, b, 0);
    a = extend(loader, a, type);
    return compute(loader, OP_MULTIPLY, a, extend(loader, b, type), 0);
}

enum { NO_ADDEND, ADDEND, ADDEND_AND_CARRY };

DECODER(multiply) {
    enum type type = take_type(loader, variant == ADDEND_AND_CARRY ? LONG_NUMBERS : NUMBERS);
    enum part part = take_one(loader, bytes_of(type) == 8 || variant == ADDEND_AND_CARRY ? "lo hi" : "lo hi wide");
    enum type result_type = type + (part == WIDE);
    uint32_t d = read_target(loader, result_type), a = read_source(loader, type), b = read_source(loader, type);
    uint32_t c = variant == NO_ADDEND ? 0 : read_source(loader, result_type), result;
    if (variant == ADDEND && part == LOW && !loader->modifier_count) {
        result = compute(loader, OP_MULTIPLY_ADD, a, b, c);
    } else {
        result = product(loader, part, type, a, b);
        if (variant == ADDEND && part == HIGH && type == S32 && take(loader, "sat"))
            result = add_saturating(loader, OP_ADD, result, c);
        else if (c) result = add_in_chain(loader, OP_ADD, type, variant == ADDEND_AND_CARRY, result, c);
    }
    assign(loader, d, result);
}

DECODER(multiply_24) {
    enum type type = take_type(loader, WORDS);
    enum part part = take_one(loader, "lo hi");
    struct operands o = read_operands(loader, type, variant == ADDEND ? 3 : 2);
    uint32_t result = compute_with(loader, product_24, type, o.a, o.b, 0);
    if (part == HIGH) result = compute(loader, OP_SHIFT_RIGHT_U64, result, literal(loader, 16), 0);
    if (o.c && part == HIGH && type == S32 && take(loader, "sat")) result = add_saturating(loader, OP_ADD, result, o.c);
    else if (o.c) result = compute(loader, OP_ADD, result, o.c, 0);
    assign(loader, o.d, result);
}

DECODER(divide) {
    enum type type = take_type(loader, NUMBERS);
    struct operands o = read_operands(loader, type, 2);
    assign(loader, o.d, compute_with(loader, variant ? remainder_of : quotient, type, o.a, o.b, 0));
}

static uint32_t choose(struct loader *loader, unsigned relation, enum type type, uint32_t a, uint32_t b) {
    return compute(loader, OP_SELECT, a, b, compare(loader, relation, type, a, b));
}

DECODER(extreme) {
    enum type type = take_type(loader, NUMBERS);
    struct operands o = read_operands(loader, type, 2);
    assign(loader, o.d, choose(loader, variant, type, o.a, o.b));
}

DECODER(negate) {
    enum type type = take_type(loader, SIGNED);
    struct operands o = read_operands(loader, type, 1);
    uint32_t negative = compute(loader, OP_SUBTRACT, literal(loader, 0), o.a, 0);
    assign(loader, o.d, variant ? choose(loader, GREATER, type, o.a, negative) : negative);
}

HELPER(distance_plus) { return c + (number(a, variant) < number(b, variant) ? b - a : a - b); }

DECODER(sum_of_differences) {
    enum type type = take_type(loader, NUMBERS);
    struct operands o = read_operands(loader, type, 3);
    assign(loader, o.d, compute_with(loader, distance_plus, type, o.a, o.b, o.c));
}

const struct decoder integer_decoders[] = {
    {"add", add, OP_ADD},
    {"sub", add, OP_SUBTRACT},
    {"addc", add_with_carry, OP_ADD},
    {"subc", add_with_carry, OP_SUBTRACT},
    {"mul", multiply, NO_ADDEND},
    {"mad", multiply, ADDEND},
    {"madc", multiply, ADDEND_AND_CARRY},
    {"mul24", multiply_24, NO_ADDEND},
    {"mad24", multiply_24, ADDEND},
    {"div", divide, false},
    {"rem", divide, true},
    {"min", extreme, LESS},
    {"max", extreme, GREATER},
    {"neg", negate, false},
    {"abs", negate, true},
    {"sad", sum_of_differences, 0},
    {0},
};
