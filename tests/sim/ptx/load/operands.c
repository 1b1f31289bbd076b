// Registers, special registers, literals and the addresses of variables, as operands.
#include "decode.h"

#include <stdlib.h>
#include <time.h>

void next_operand(struct loader *loader) {
    if (loader->operand_count++) expect(&loader->reader, ",");
}

bool open_list(struct loader *loader, const char *bracket) {
    const struct token *next = loader->reader.at + (loader->operand_count && looking_at(&loader->reader, ","));
    if (!same(next->text, bracket)) return false;
    next_operand(loader);
    loader->reader.at++;
    loader->operand_count = 0;
    return true;
}

void close_list(struct loader *loader, const char *bracket) {
    expect(&loader->reader, bracket);
    loader->operand_count = 1;
}

const struct symbol *peek_register(struct loader *loader, uint32_t *value) {
    const char *name = loader->reader.at->text;
    size_t length = strlen(name), stem_length = length;
    while (stem_length && g_ascii_isdigit(name[stem_length - 1])) stem_length--;
    char stem[64] = "";
    if (stem_length < length && stem_length + 1 < sizeof stem) {
        memcpy(stem, name, stem_length);
        stem[stem_length] = '<';
    }
    unsigned long number = strtoul(name + stem_length, NULL, 10);

    for (const struct scope *scope = loader->scope; scope; scope = scope->outer) {
        const struct symbol *symbol = g_hash_table_lookup(scope->symbols, stem);
        if (symbol && symbol->kind == REGISTER && number < symbol->count)
            return *value = symbol->value + number, symbol;
        symbol = g_hash_table_lookup(scope->symbols, name);
        if (symbol && symbol->kind == REGISTER && !symbol->count) return *value = symbol->value, symbol;
    }
    return NULL;
}

static bool suits(enum type declared, enum type type, bool may_be_wider) {
    if (declared == PRED || type == PRED) return declared == type;
    if (declared > B64 && type > B64 && !(is_integer(declared) && is_integer(type))) return declared == type;
    return may_be_wider ? bytes_of(declared) >= bytes_of(type) : bytes_of(declared) == bytes_of(type);
}

static uint32_t read_register(struct loader *loader, enum type type, bool may_be_wider, unsigned *bytes) {
    uint32_t value;
    const struct symbol *symbol = peek_register(loader, &value);
    const char *name = read_token(&loader->reader);
    if (!symbol) REJECT(loader, "'%s' is not a register", name);
    if (!suits(symbol->type, type, may_be_wider))
        REJECT(loader, "the type of '%s' does not suit this '%s'", name, loader->instruction->text);
    if (bytes) *bytes = bytes_of(symbol->type);
    return value;
}

uint32_t read_wide_target(struct loader *loader, enum type type, unsigned *register_bytes) {
    next_operand(loader);
    return skip_if(&loader->reader, "_") ? SLOT_NONE : read_register(loader, type, register_bytes, register_bytes);
}

uint32_t read_target(struct loader *loader, enum type type) { return read_wide_target(loader, type, NULL); }

uint32_t read_second_target(struct loader *loader) {
    if (!skip_if(&loader->reader, "|")) return SLOT_NONE;
    loader->operand_count = 0;
    return read_target(loader, PRED);
}

HELPER(lanes_in_relation) {
    uint64_t own = UINT64_C(1) << a % WARP_SIZE;
    return (variant & LESS ? own - 1 : 0) | (variant & EQUAL ? own : 0) | (variant & GREATER ? -(own << 1) : 0);
}

HELPER(nanoseconds) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * UINT64_C(1000000000) + now.tv_nsec;
}

static uint32_t read_special_register(struct loader *loader, const char *name) {
    int position = position_in("%tid %ctaid %ntid %nctaid", name);
    if (position >= 0) {
        int axis = position_in(".x .y .z", read_token(&loader->reader));
        if (axis < 0) REJECT(loader, "%s needs .x, .y or .z", name);
        return SLOT_THREAD + 3 * position + axis;
    }
    if ((position = position_in("%laneid %warpid %dynamic_smem_size", name)) >= 0) return SLOT_LANE + position;
    if ((position = position_in("%lanemask_lt %lanemask_eq %lanemask_le %lanemask_gt - %lanemask_ge", name)) >= 0)
        return compute_with(loader, lanes_in_relation, position + 1, SLOT_LANE, 0, 0);
    if (position_in("%clock %clock64 %globaltimer", name) >= 0) return compute_with(loader, nanoseconds, 0, 0, 0, 0);
    if (same(name, "WARP_SZ")) return literal(loader, WARP_SIZE);
    if (same(name, "%nwarpid")) return literal(loader, 32);
    if (same(name, "%smid")) return literal(loader, 0);
    if (same(name, "%nsmid")) return literal(loader, 1);
    REJECT(loader, "'%s' is not declared", name);
}

static uint32_t read_any_source(struct loader *loader, enum type type, bool may_be_wider) {
    struct reader *reader = &loader->reader;
    next_operand(loader);
    if (at_number(reader)) return literal(loader, read_literal(reader, type));
    if (type == PRED && skip_if(reader, "!"))
        return compute(loader, OP_XOR, read_register(loader, PRED, false, NULL), literal(loader, 1), 0);
    uint32_t value;
    const struct symbol *declared = peek_register(loader, &value);
    if (declared && suits(declared->type, type, may_be_wider)) return reader->at++, value;
    if (declared) return read_register(loader, type, may_be_wider, NULL);

    const char *name = read_name(reader);
    if (position_in("mov cvt cvta", loader->instruction->text) < 0 && !same(name, "WARP_SZ"))
        REJECT(loader, "'%s' is not a register", name);
    struct symbol *variable = look_up(loader->scope, name);
    if (!variable) return read_special_register(loader, name);
    if (variable->kind != VARIABLE) REJECT(loader, "the interpreter gives '%s' no address", name);
    return literal(loader, address_of(loader, variable) + read_offset(reader));
}

uint32_t read_source(struct loader *loader, enum type type) { return read_any_source(loader, type, false); }

uint32_t read_wide_source(struct loader *loader, enum type type) { return read_any_source(loader, type, true); }

struct operands read_operands(struct loader *loader, enum type type, unsigned sources) {
    struct operands operands = {.d = read_target(loader, type)};
    operands.a = read_source(loader, type);
    if (sources > 1) operands.b = read_source(loader, type);
    if (sources > 2) operands.c = read_source(loader, type);
    return operands;
}
