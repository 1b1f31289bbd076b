// Gives a function's values their slots. Small frames start quickly and stay in the cache, so a value shares its slot
// with others if it is set and used up within one stretch of operations that no jump enters. The rest are poisoned.
#include "load.h"

static bool *find_entrances(struct loader *loader, uint32_t first) {
    bool *entered = g_new0(bool, loader->operations->len - first + 1);
    for (uint32_t i = first; i < loader->operations->len; i++) {
        const struct operation *operation = operation_at(loader, i);
        if (operation->code == OP_JUMP || operation->code == OP_JUMP_IF) entered[i - first + operation->offset] = true;
        if (operation->code == OP_CALL) entered[i - first + 1] = true;
    }
    return entered;
}

static bool is_variable(const struct value *value) {
    return value->kind == VALUE_REGISTER || value->kind == VALUE_TEMPORARY;
}

static void note_use(struct loader *loader, uint32_t number, uint32_t operation, uint32_t stretch, bool written) {
    struct value *value = value_at(loader, number);
    if (!is_variable(value)) return;
    if (!value->stretch && written) value->stretch = stretch;
    value->last_use = operation;
    if (value->stretch == stretch || value->long_lived) return;
    value->long_lived = true;
    value->slot = loader->program.slot_count++;
}

static uint32_t slot_of(struct loader *loader, uint32_t number) {
    struct value *value = value_at(loader, number);
    if (value->slot || value->kind == VALUE_RESERVED) return value->slot;
    GArray *spare = loader->free_slots;
    if (value->kind != VALUE_CONSTANT && spare->len) return value->slot = g_array_index(spare, uint32_t, --spare->len);
    value->slot = value->constant.slot = loader->program.slot_count++;
    if (value->kind == VALUE_CONSTANT) g_array_append_val(loader->constants, value->constant);
    return value->slot;
}

static void free_if_used_up(struct loader *loader, uint32_t number, uint32_t operation) {
    struct value *value = value_at(loader, number);
    if (!is_variable(value) || value->long_lived || value->last_use != operation || !value->slot) return;
    g_array_append_val(loader->free_slots, value->slot);
    value->slot = 0;
}

static void join_comparison_and_jump(struct operation *operation) {
    if (operation->code >= OP_COMPARE_U32 && operation->code <= OP_COMPARE_F64 && operation[1].code == OP_JUMP_IF &&
        operation[1].a == operation->d)
        operation->code += OP_COMPARE_U32_THEN_JUMP - OP_COMPARE_U32;
}

void assign_slots(struct loader *loader, uint32_t first) {
    bool *entered = find_entrances(loader, first);
    uint32_t first_slot = loader->program.slot_count, stretch = first + 1;
    for (uint32_t i = first; i < loader->operations->len; i++) {
        struct operation *operation = operation_at(loader, i);
        if (entered[i - first]) stretch = i + 1;
        note_use(loader, operation->a, i, stretch, false);
        note_use(loader, operation->b, i, stretch, false);
        note_use(loader, operation->c, i, stretch, false);
        note_use(loader, operation->d, i, stretch, true);
        join_comparison_and_jump(operation);
    }
    g_free(entered);
    struct operation *poison = operation_at(loader, first + 1);
    poison->offset = first_slot;
    poison->site = loader->program.slot_count - first_slot;

    for (uint32_t i = first; i < loader->operations->len; i++) {
        struct operation *operation = operation_at(loader, i), named = *operation;
        operation->a = slot_of(loader, named.a);
        operation->b = slot_of(loader, named.b);
        operation->c = slot_of(loader, named.c);
        operation->d = slot_of(loader, named.d);
        uint32_t values[] = {named.a, named.b, named.c, named.d};
        for (unsigned k = 0; k < G_N_ELEMENTS(values); k++) free_if_used_up(loader, values[k], i);
    }
    // The carry flag is not kept across calls.
    loader->carry = new_value(loader, VALUE_REGISTER);
}
