// Comparison and selection.
#include "decode.h"

uint32_t compare(struct loader *loader, unsigned relations, enum type type, uint32_t a, uint32_t b) {
    if (bytes_of(type) == 2) {
        a = type == F16 ? to_f64(loader, a, F16) : extend(loader, a, type);
        b = type == F16 ? to_f64(loader, b, F16) : extend(loader, b, type);
    }
    enum code code = !is_integer(type) ? OP_COMPARE_F32 : is_signed(type) ? OP_COMPARE_S32 : OP_COMPARE_U32;
    return compute_variant(loader, code + (bytes_of(type) != 4), relations, a, b, 0);
}

// Each list is in the order of the sets of relations, from 1.
static unsigned take_relations(struct loader *loader, enum type type) {
    if (type <= B64) return take_one(loader, "eq ne") ? LESS | GREATER : EQUAL;
    if (!is_integer(type)) return 1 + take_one(loader, "lt eq le gt ne ge num nan ltu equ leu gtu neu geu");
    int position = is_signed(type) ? -1 : take_any(loader, "lo - ls hi - hs");
    return 1 + (position >= 0 ? position : take_one(loader, "lt eq le gt ne ge"));
}

// The comparison, and if it is wanted its opposite, or that of the upper halves.
static void read_comparison(struct loader *loader, enum type type, uint32_t *first, uint32_t *second) {
    unsigned relations = take_relations(loader, type);
    int combination = take_any(loader, "and or xor");
    enum type scalar = type == F16X2 ? F16 : type;
    bool flushes = (scalar == F16 || scalar == F32) && take(loader, "ftz");
    uint32_t a = read_source(loader, type), b = read_source(loader, type);
    uint32_t c = combination >= 0 ? read_source(loader, PRED) : 0;
    uint32_t *results[] = {first, second};
    for (unsigned i = 0; i < 2 && results[i]; i++) {
        if (i && type == F16X2) a = part_of(loader, a, 1, F16), b = part_of(loader, b, 1, F16);
        else if (i) relations ^= LESS | EQUAL | GREATER | UNORDERED;
        uint32_t left = flush(loader, a, scalar, flushes), right = flush(loader, b, scalar, flushes);
        *results[i] = compare(loader, relations, scalar, left, right);
        if (c) *results[i] = compute(loader, OP_AND + combination, *results[i], c, 0);
    }
}

DECODER(set_predicate) {
    enum type type = take_type(loader, BITS | NUMBERS | FLOATS | HALVES);
    uint32_t p = read_target(loader, PRED), q = read_second_target(loader), first = 0, second = 0;
    read_comparison(loader, type, &first, q ? &second : NULL);
    assign(loader, p, first);
    if (q) assign(loader, q, second);
}

DECODER(set_value) {
    enum type result_type = take_type(loader, WORDS | ONLY(F32));
    enum type type = take_type(loader, BITS | NUMBERS | FLOATS);
    uint32_t d = read_target(loader, result_type), truth = 0;
    read_comparison(loader, type, &truth, NULL);
    uint32_t yes = literal(loader, result_type == F32 ? f32_bits(1) : UINT32_MAX);
    assign(loader, d, compute(loader, OP_SELECT, yes, literal(loader, 0), truth));
}

DECODER(select_by_predicate) {
    struct operands o = read_operands(loader, take_type(loader, BITS | NUMBERS | FLOATS), 2);
    assign(loader, o.d, compute(loader, OP_SELECT, o.a, o.b, read_source(loader, PRED)));
}

DECODER(select_by_sign) {
    struct operands o = read_operands(loader, take_type(loader, BITS | NUMBERS | FLOATS), 2);
    enum type type = take_type(loader, ONLY(S32) | ONLY(F32));
    uint32_t c = flush(loader, read_source(loader, type), F32, type == F32 && take(loader, "ftz"));
    assign(loader, o.d,
           compute(loader, OP_SELECT, o.a, o.b, compare(loader, GREATER | EQUAL, type, c, literal(loader, 0))));
}

const struct decoder comparison_decoders[] = {
    {"setp", set_predicate, 0},
    {"set", set_value, 0},
    {"selp", select_by_predicate, 0},
    {"slct", select_by_sign, 0},
    {0},
};
