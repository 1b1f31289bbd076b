#include "targets/cpu/kept_values.h"

#include "ir/build.h"
#include "targets/cpu/liveness.h"
#include "targets/cpu/recompute.h"

enum { SLOT_ALIGNMENT = 64, LONGEST_PHI_CHAIN = 4 };

struct keeper {
    GPtrArray *starts;
    GHashTable *live; // the values that each start needs
    GHashTable *kept; // by value
};

static bool is_free_for(const struct keeper *keeper, LLVMValueRef value, uint64_t offset) {
    each(LLVMBasicBlockRef, start, keeper->starts) {
        GPtrArray *values = map_get(keeper->live, start);
        if (!list_has(values, value)) continue;
        each(LLVMValueRef, other, values) {
            const struct kept *kept = map_get(keeper->kept, other);
            if (kept && !kept->common && kept->offset == offset) return false;
        }
    }
    return true;
}

// A value that shares its slot with the phi that it feeds, or that feeds it, need not be moved from one to the other.
static const struct kept *find_partner(const struct keeper *keeper, LLVMValueRef value) {
    g_autoptr(GPtrArray) related = list_new();
    list_add(related, value);
    for (unsigned distance = 0, next = 0; distance < LONGEST_PHI_CHAIN; distance++)
        for (unsigned end = related->len; next < end; next++) {
            LLVMValueRef member = related->pdata[next];
            ir_foreach_user(user, member)
                if (ir_is(user, LLVMPHI)) list_add_once(related, user);
            for (unsigned k = 0; ir_is(member, LLVMPHI) && k < LLVMCountIncoming(member); k++)
                if (LLVMIsAInstruction(LLVMGetOperand(member, k))) list_add_once(related, LLVMGetOperand(member, k));
        }
    each(LLVMValueRef, member, related) {
        const struct kept *kept = map_get(keeper->kept, member);
        if (kept && !kept->common && is_free_for(keeper, value, kept->offset)) return kept;
    }
    return NULL;
}

static void place(const struct keeper *keeper, LLVMValueRef value, bool is_common, uint64_t *frame_bytes) {
    LLVMValueRef function = ir_function_of(value);
    LLVMTypeRef type = LLVMTypeOf(value);
    uint64_t bytes = ir_size_of(ir_module_of(value), type);
    struct kept kept = {ir_local(function, type, ir_name(value)), LLVMGetInstructionParent(value),
                        is_common ? ir_local(function, type, "common") : NULL, 0,
                        (unsigned)CLAMP(bytes & (0 - bytes), 1, SLOT_ALIGNMENT)};
    if (!is_common) {
        const struct kept *partner = find_partner(keeper, value);
        kept.offset = partner ? partner->offset : round_up(*frame_bytes, kept.alignment);
        if (!partner) *frame_bytes = kept.offset + bytes;
    }
    map_put(keeper->kept, value, g_memdup2(&kept, sizeof kept));
}

static void pass_through_variable(LLVMValueRef value, const struct kept *kept) {
    replace_distant_uses(value, ir_load_local, kept->variable);
    g_auto(LLVMBuilderRef) builder = ir_builder_before(ir_terminator_beside(value));
    LLVMBuildStore(builder, value, kept->variable);
}

GHashTable *keep_live_values(LLVMValueRef function, GPtrArray *starts, const Agreement *agreement,
                             uint64_t *frame_bytes) {
    g_autoptr(GHashTable) live = map_new_owning((GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GHashTable) kept = map_new_owning(g_free);
    struct keeper keeper = {starts, live, kept};
    g_autoptr(GPtrArray) candidates = find_live_values(function, starts, live);
    each(LLVMValueRef, value, candidates)
        if (!is_agreed(agreement, value) && can_recompute(value)) replace_distant_uses(value, recompute, value);
    g_autoptr(GPtrArray) values = find_live_values(function, starts, live);
    each(LLVMValueRef, value, values)
        if (!ir_is(value, LLVMAlloca))
            place(&keeper, value, list_has(candidates, value) && is_agreed(agreement, value), frame_bytes);
    each(LLVMValueRef, value, values)
        if (map_get(kept, value)) pass_through_variable(value, map_get(kept, value));

    GHashTable *needed = map_new_owning((GDestroyNotify)g_ptr_array_unref);
    each(LLVMBasicBlockRef, start, starts) {
        GPtrArray *list = g_ptr_array_new_with_free_func(g_free);
        each(LLVMValueRef, value, (GPtrArray *)map_get(live, start))
            if (map_get(kept, value)) list_add(list, g_memdup2(map_get(kept, value), sizeof(struct kept)));
        map_put(needed, start, list);
    }
    return needed;
}
