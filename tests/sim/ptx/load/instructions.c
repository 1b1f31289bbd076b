// An instruction's guard, name and modifiers, and the choice of its decoder.
#include "decode.h"

static void drop_modifier(struct loader *loader, unsigned position) {
    loader->modifier_count--;
    for (unsigned i = position; i < loader->modifier_count; i++) loader->modifiers[i] = loader->modifiers[i + 1];
}

int take_any(struct loader *loader, const char *list) {
    for (unsigned i = 0; i < loader->modifier_count; i++) {
        int position = position_in(list, loader->modifiers[i] + 1);
        if (position < 0) continue;
        drop_modifier(loader, i);
        return position;
    }
    return -1;
}

bool take(struct loader *loader, const char *modifier) { return take_any(loader, modifier) >= 0; }

int take_one(struct loader *loader, const char *list) {
    int position = take_any(loader, list);
    if (position < 0) REJECT(loader, "this '%s' needs one of the modifiers: %s", loader->instruction->text, list);
    return position;
}

enum type take_type(struct loader *loader, unsigned allowed) {
    for (unsigned i = 0; i < loader->modifier_count; i++) {
        enum type type = type_named(loader->modifiers[i]);
        if (type == NO_TYPE) continue;
        if (!(allowed & ONLY(type)))
            REJECT(loader, "this '%s' cannot have the type %s", loader->instruction->text, loader->modifiers[i]);
        drop_modifier(loader, i);
        return type;
    }
    REJECT(loader, "'%s' lacks a known type", loader->instruction->text);
}

static const struct decoder *find_decoder(struct loader *loader, const char *name) {
    static const struct decoder *const tables[] = {float_decoders,      memory_decoders,     integer_decoders,
                                                   bit_decoders,        comparison_decoders, control_decoders,
                                                   conversion_decoders, meeting_decoders};
    bool has_float = loader->modifier_count && loader->modifiers[loader->modifier_count - 1][1] == 'f';
    for (unsigned i = !has_float; i < G_N_ELEMENTS(tables); i++)
        for (const struct decoder *decoder = tables[i]; decoder->name; decoder++)
            if (same(decoder->name, name)) return decoder;
    REJECT(loader, "unknown instruction '%s%s'", name,
           loader->modifier_count ? loader->modifiers[loader->modifier_count - 1] : "");
}

// A guard jumps over its instruction, or takes the place of a plain jump.
void read_instruction(struct loader *loader) {
    struct reader *reader = &loader->reader;
    struct operation guard = {.code = OP_JUMP_IF};
    loader->instruction = reader->at;
    if (skip_if(reader, "@")) {
        guard.variant = !skip_if(reader, "!");
        loader->operand_count = 0;
        guard.a = read_target(loader, PRED);
    }
    loader->instruction = reader->at;
    const char *name = read_token(reader);
    for (loader->modifier_count = 0; *reader->at->text == '.' && loader->modifier_count < MAX_MODIFIERS;)
        loader->modifiers[loader->modifier_count++] = read_token(reader);

    uint32_t first = loader->operations->len;
    bool is_jump = same(name, "bra");
    if (guard.a && !is_jump) emit(loader, guard);
    loader->operand_count = 0;
    const struct decoder *decoder = find_decoder(loader, name);
    decoder->decode(loader, decoder->variant);
    if (loader->modifier_count) REJECT(loader, "this '%s' cannot have the modifier %s", name, loader->modifiers[0]);
    expect(reader, ";");

    if (!guard.a) return;
    if (is_jump) guard.variant ^= 1;
    guard.offset = loader->operations->len - first;
    *operation_at(loader, first) = guard;
}
