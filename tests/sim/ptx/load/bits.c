// Logic, shifts, bit fields and moves.
#include "decode.h"

uint32_t part_of(struct loader *loader, uint32_t value, unsigned part, enum type type) {
    return compute(loader, OP_SHIFT_RIGHT_U64, value, literal(loader, part * bits_of(type)), 0);
}

HELPER(joined) { return (a & low_bits(variant)) | b << variant % 64; }

uint32_t join(struct loader *loader, uint32_t low, uint32_t high, unsigned low_bit_count) {
    uint64_t a, b;
    if (is_literal(loader, low, &a) && is_literal(loader, high, &b))
        return literal(loader, joined(a, b, 0, low_bit_count));
    return compute_with(loader, joined, low_bit_count, low, high, 0);
}

// The type of each element of the list that has just been opened.
static enum type element_type(struct loader *loader, enum type whole, unsigned *count) {
    *count = 1;
    for (const struct token *token = loader->reader.at; *token->text && *token->text != '}'; token++)
        *count += *token->text == ',';
    if (whole > B64 || (*count != 2 && *count != 4) || *count > bytes_of(whole))
        REJECT(loader, "this type cannot be split into %u", *count);
    return whole - *count / 2;
}

static void unpack(struct loader *loader, enum type type) {
    unsigned count;
    enum type element = element_type(loader, type, &count);
    uint32_t targets[4];
    for (unsigned i = 0; i < count; i++) targets[i] = read_target(loader, element);
    close_list(loader, "}");
    uint32_t whole = read_source(loader, type);
    for (unsigned i = 0; i < count; i++) assign(loader, targets[i], part_of(loader, whole, i, element));
}

static uint32_t pack(struct loader *loader, enum type type) {
    unsigned count;
    enum type element = element_type(loader, type, &count);
    uint32_t whole = read_source(loader, element);
    for (unsigned i = 1; i < count; i++)
        whole = join(loader, whole, read_source(loader, element), i * bits_of(element));
    close_list(loader, "}");
    return whole;
}

DECODER(move) {
    enum type type = take_type(loader, BITS | NUMBERS | FLOATS | ONLY(PRED));
    if (open_list(loader, "{")) {
        unpack(loader, type);
    } else {
        uint32_t d = read_target(loader, type);
        assign(loader, d, open_list(loader, "{") ? pack(loader, type) : read_source(loader, type));
    }
}

DECODER(logic) {
    struct operands o = read_operands(loader, take_type(loader, BITS | ONLY(PRED)), 2);
    assign(loader, o.d, compute(loader, variant, o.a, o.b, 0));
}

DECODER(invert) {
    struct operands o = read_operands(loader, take_type(loader, BITS | ONLY(PRED)), 1);
    assign(loader, o.d, compute(loader, OP_XOR, o.a, literal(loader, UINT64_MAX), 0));
}

HELPER(is_zero) { return !(a & low_bits(variant)); }

DECODER(logical_not) {
    enum type type = take_type(loader, BITS);
    struct operands o = read_operands(loader, type, 1);
    assign(loader, o.d, compute_with(loader, is_zero, bits_of(type), o.a, 0, 0));
}

HELPER(truth_table) {
    uint64_t result = 0;
    for (unsigned row = 0; row < 8; row++)
        if (variant >> row & 1) result |= (row & 4 ? a : ~a) & (row & 2 ? b : ~b) & (row & 1 ? c : ~c);
    return result;
}

DECODER(logic_of_three) {
    struct operands o = read_operands(loader, take_type(loader, ONLY(B32)), 3);
    next_operand(loader);
    assign(loader, o.d, compute_with(loader, truth_table, read_literal(&loader->reader, U8) & 0xff, o.a, o.b, o.c));
}

DECODER(shift) {
    enum type type = take_type(loader, variant ? BITS | NUMBERS : BITS);
    struct operands o = read_operands(loader, type, 1);
    uint32_t amount = read_source(loader, U32);
    enum code code = (is_signed(type) ? OP_SHIFT_RIGHT_S32 : OP_SHIFT_RIGHT_U32) + (bytes_of(type) == 8);
    if (variant && bytes_of(type) == 2) o.a = extend(loader, o.a, type);
    assign(loader, o.d, compute(loader, variant ? code : OP_SHIFT_LEFT, o.a, amount, 0));
}

enum { FUNNEL_RIGHT = 1, FUNNEL_CLAMP = 2 };

HELPER(funnel) {
    unsigned amount = variant & FUNNEL_CLAMP ? MIN((uint32_t)c, 32) : c % 32;
    return joined(a, b, 0, 32) >> (variant & FUNNEL_RIGHT ? amount : 32 - amount);
}

DECODER(funnel_shift) {
    unsigned mode = take_one(loader, "l r") * FUNNEL_RIGHT;
    mode |= take_one(loader, "wrap clamp") * FUNNEL_CLAMP;
    struct operands o = read_operands(loader, take_type(loader, ONLY(B32)), 3);
    assign(loader, o.d, compute_with(loader, funnel, mode, o.a, o.b, o.c));
}

HELPER(ones) { return __builtin_popcountll(a & low_bits(variant)); }
HELPER(leading_zeros) {
    return a & low_bits(variant) ? __builtin_clzll(a & low_bits(variant)) - (64 - variant) : variant;
}

DECODER(count_bits) {
    enum type type = take_type(loader, LONG_BITS);
    uint32_t d = read_target(loader, U32), a = read_source(loader, type);
    assign(loader, d, compute_with(loader, variant ? leading_zeros : ones, bits_of(type), a, 0, 0));
}

HELPER(top_bit) {
    unsigned bits = bits_of(variant),
             zeros = leading_zeros(is_signed(variant) && a >> (bits - 1) & 1 ? ~a : a, 0, 0, bits);
    return zeros == bits ? UINT32_MAX : b ? zeros : bits - 1 - zeros;
}

DECODER(find_top_bit) {
    enum type type = take_type(loader, LONG_NUMBERS);
    uint32_t d = read_target(loader, U32), a = read_source(loader, type);
    assign(loader, d, compute_with(loader, top_bit, type, a, literal(loader, take(loader, "shiftamt")), 0));
}

HELPER(nth_bit) {
    int64_t offset = (int32_t)c, left = ABS(offset);
    if (!offset) return (uint32_t)b < 32 && a >> b % 32 & 1 ? b : UINT32_MAX;
    for (uint32_t position = b; position < 32; position += offset > 0 ? 1 : -1)
        if (a >> position & 1 && !--left) return position;
    return UINT32_MAX;
}

DECODER(find_nth_bit) {
    struct operands o = read_operands(loader, take_type(loader, ONLY(B32)), 3);
    assign(loader, o.d, compute_with(loader, nth_bit, 0, o.a, o.b, o.c));
}

HELPER(reversed) {
    a = __builtin_bswap64(a);
    a = (a & 0x0f0f0f0f0f0f0f0f) << 4 | (a >> 4 & 0x0f0f0f0f0f0f0f0f);
    a = (a & 0x3333333333333333) << 2 | (a >> 2 & 0x3333333333333333);
    a = (a & 0x5555555555555555) << 1 | (a >> 1 & 0x5555555555555555);
    return a >> (64 - variant);
}

DECODER(reverse_bits) {
    enum type type = take_type(loader, LONG_BITS);
    struct operands o = read_operands(loader, type, 1);
    assign(loader, o.d, compute_with(loader, reversed, bits_of(type), o.a, 0, 0));
}

HELPER(field) {
    unsigned position = b & 0xff, length = MIN(c & 0xff, 64);
    a = extend_bits(a, bits_of(variant), is_signed(variant));
    if (is_signed(variant)) return extend_bits((int64_t)a >> MIN(position, 63), length, true);
    return position < 64 ? a >> position & low_bits(length) : 0;
}

DECODER(extract_field) {
    enum type type = take_type(loader, LONG_NUMBERS);
    struct operands o = read_operands(loader, type, 1);
    uint32_t position = read_source(loader, U32), length = read_source(loader, U32);
    assign(loader, o.d, compute_with(loader, field, type, o.a, position, length));
}

HELPER(with_field) {
    unsigned position = c & 0xff, length = c >> 8 & 0xff;
    return position < 64 ? b ^ ((b ^ a << position) & low_bits(length) << position) : b;
}

DECODER(insert_field) {
    struct operands o = read_operands(loader, take_type(loader, LONG_BITS), 2);
    uint32_t position = read_source(loader, U32), length = read_source(loader, U32);
    assign(loader, o.d, compute_with(loader, with_field, 0, o.a, o.b, join(loader, position, length, 8)));
}

HELPER(permuted) {
    static const uint16_t selectors[][4] = {{0x3210, 0x4321, 0x5432, 0x6543}, {0x5670, 0x6701, 0x7012, 0x0123},
                                            {0x0000, 0x1111, 0x2222, 0x3333}, {0x3210, 0x3211, 0x3222, 0x3333},
                                            {0x0000, 0x1110, 0x2210, 0x3210}, {0x1010, 0x3232, 0x1010, 0x3232}};
    uint64_t bytes = joined(a, b, 0, 32), result = 0;
    if (variant) c = selectors[variant - 1][c % 4];
    for (unsigned i = 0; i < 4; i++, c >>= 4) {
        uint64_t byte = bytes >> 8 * (c & 7) & 0xff;
        result |= (c & 8 ? (byte >> 7) * 0xff : byte) << 8 * i;
    }
    return result;
}

DECODER(permute_bytes) {
    unsigned mode = take_any(loader, "f4e b4e rc8 ecl ecr rc16") + 1;
    struct operands o = read_operands(loader, take_type(loader, ONLY(B32)), 3);
    assign(loader, o.d, compute_with(loader, permuted, mode, o.a, o.b, o.c));
}

const struct decoder bit_decoders[] = {
    {"mov", move, 0},
    {"and", logic, OP_AND},
    {"or", logic, OP_OR},
    {"xor", logic, OP_XOR},
    {"not", invert, 0},
    {"cnot", logical_not, 0},
    {"lop3", logic_of_three, 0},
    {"shl", shift, false},
    {"shr", shift, true},
    {"shf", funnel_shift, 0},
    {"popc", count_bits, false},
    {"clz", count_bits, true},
    {"bfind", find_top_bit, 0},
    {"fns", find_nth_bit, 0},
    {"brev", reverse_bits, 0},
    {"bfe", extract_field, 0},
    {"bfi", insert_field, 0},
    {"prmt", permute_bytes, 0},
    {0},
};
