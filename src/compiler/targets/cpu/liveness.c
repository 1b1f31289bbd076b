#include "targets/cpu/liveness.h"

#include "ir/build.h"
#include "ir/cfg.h"

static LLVMBasicBlockRef block_of_use(LLVMValueRef user, unsigned k) {
    return ir_is(user, LLVMPHI) ? LLVMGetIncomingBlock(user, k) : LLVMGetInstructionParent(user);
}

// Walks back from each use to the definition.
static bool mark_live(const Cfg *cfg, LLVMValueRef value, GHashTable *live) {
    g_autoptr(GPtrArray) pending = list_new();
    g_autoptr(GHashTable) seen = map_new();
    ir_foreach_user(user, value)
        ir_foreach_operand(k, user)
            if (LLVMGetOperand(user, k) == value) list_add(pending, cfg_find(cfg, block_of_use(user, k)));
    bool is_live = false;
    each(struct cfg_block *, block, pending) {
        if (!block || block->block == LLVMGetInstructionParent(value) || !set_add(seen, block)) continue;
        GPtrArray *values = map_get(live, block->block);
        if (values) list_add(values, value), is_live = true;
        g_ptr_array_extend(pending, block->predecessors, NULL, NULL);
    }
    return is_live;
}

GPtrArray *find_live_values(LLVMValueRef function, GPtrArray *resumes, GHashTable *live) {
    g_autoptr(Cfg) cfg = cfg_new(function);
    GPtrArray *values = list_new();
    each(LLVMBasicBlockRef, resume, resumes) map_put(live, resume, list_new());
    ir_foreach_in_function(instruction, function)
        if (LLVMGetFirstUse(instruction) && mark_live(cfg, instruction, live)) list_add(values, instruction);
    return values;
}

void replace_distant_uses(LLVMValueRef value, LLVMValueRef (*replacement)(LLVMBuilderRef, LLVMValueRef),
                          LLVMValueRef context) {
    g_autoptr(GPtrArray) users = ir_users(value);
    g_autoptr(GHashTable) by_block = map_new();
    each(LLVMValueRef, user, users)
        ir_foreach_operand(k, user) {
            LLVMBasicBlockRef block = block_of_use(user, k);
            if (LLVMGetOperand(user, k) != value || block == LLVMGetInstructionParent(value)) continue;
            if (!map_get(by_block, block)) {
                g_auto(LLVMBuilderRef) builder = ir_builder_before(ir_first_after_phis(block));
                map_put(by_block, block, replacement(builder, context));
            }
            LLVMSetOperand(user, k, map_get(by_block, block));
        }
}
