#include "load.h"

uint32_t new_value(struct loader *loader, int kind) {
    struct value value = {.kind = kind};
    g_array_append_val(loader->values, value);
    return loader->values->len - 1;
}

uint32_t literal(struct loader *loader, uint64_t bits) {
    uint32_t number = GPOINTER_TO_UINT(g_hash_table_lookup(loader->literals, GSIZE_TO_POINTER(bits)));
    if (number) return number;
    number = new_value(loader, VALUE_CONSTANT);
    value_at(loader, number)->constant.value = bits;
    g_hash_table_insert(loader->literals, GSIZE_TO_POINTER(bits), GUINT_TO_POINTER(number));
    return number;
}

bool is_literal(const struct loader *loader, uint32_t value, uint64_t *bits) {
    const struct value *known = value_at(loader, value);
    *bits = known->constant.value;
    return known->kind == VALUE_CONSTANT && !known->constant.bytes;
}

uint32_t parameter_value(struct loader *loader, uint32_t offset, enum type type) {
    uint32_t number = new_value(loader, VALUE_CONSTANT);
    value_at(loader, number)->constant =
        (struct constant){.bytes = bytes_of(type), .is_signed = is_signed(type), .value = offset};
    return number;
}

struct operation *emit(struct loader *loader, struct operation operation) {
    g_array_append_val(loader->operations, operation);
    g_array_append_val(loader->lines, loader->instruction->line);
    return operation_at(loader, loader->operations->len - 1);
}

uint32_t compute_variant(struct loader *loader, enum code code, unsigned variant, uint32_t a, uint32_t b, uint32_t c) {
    uint32_t d = new_value(loader, VALUE_TEMPORARY);
    emit(loader, (struct operation){.code = code, .variant = variant, .d = d, .a = a, .b = b, .c = c});
    return d;
}

uint32_t compute(struct loader *loader, enum code code, uint32_t a, uint32_t b, uint32_t c) {
    return compute_variant(loader, code, 0, a, b, c);
}

uint32_t compute_with(struct loader *loader, helper *function, unsigned variant, uint32_t a, uint32_t b, uint32_t c) {
    uint32_t d = compute_variant(loader, OP_HELPER, variant, a, b, c);
    operation_at(loader, loader->operations->len - 1)->helper = function;
    return d;
}

uint32_t extend(struct loader *loader, uint32_t value, enum type type) {
    if (bytes_of(type) == 8) return value;
    uint64_t bits;
    if (is_literal(loader, value, &bits)) return literal(loader, extend_bits(bits, bits_of(type), is_signed(type)));
    return compute(loader, (is_signed(type) ? OP_SIGN_EXTEND_8 : OP_ZERO_EXTEND_8) + bytes_of(type) / 2, value, 0, 0);
}

void assign(struct loader *loader, uint32_t target, uint32_t value) {
    struct operation *last = operation_at(loader, loader->operations->len - 1);
    if (value_at(loader, value)->kind == VALUE_TEMPORARY && last->d == value) last->d = target;
    else if (target) emit(loader, (struct operation){.code = OP_MOVE, .d = target, .a = value});
}
