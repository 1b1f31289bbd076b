#include "targets/opencl/recurrences.h"

#include "ir/build.h"
#include "ir/cfg.h"
#include "targets/opencl/hidden_zero.h"

// A set of a loop's variables, with a bit for each phi of its header.
typedef gsize variables;
enum { MOST_VARIABLES = 8 * sizeof(variables) };

static variables sources_of(GHashTable *sources, LLVMValueRef value) { return (variables)map_get(sources, value); }

// The variables from which the instruction's value is made, whichever way the turn goes.
static variables derive_sources(GHashTable *sources, const Cfg *cfg, const struct cfg_block *block,
                                LLVMValueRef instruction) {
    variables any = 0, all = G_MAXSIZE;
    ir_foreach_operand(k, instruction) {
        variables own = sources_of(sources, LLVMGetOperand(instruction, k));
        if (ir_is(instruction, LLVMPHI)) {
            const struct cfg_block *from = cfg_find(cfg, LLVMGetIncomingBlock(instruction, k));
            if (from && from->order < block->order) all &= own;
        } else if (ir_is(instruction, LLVMSelect) && k) {
            all &= own;
        } else {
            any |= own;
        }
    }
    return ir_is(instruction, LLVMPHI) || ir_is(instruction, LLVMSelect) ? any | all : any;
}

static bool is_narrow(LLVMValueRef phi) { return LLVMTypeOf(phi) == ir_int(8) || LLVMTypeOf(phi) == ir_int(16); }

static bool is_at_risk(const Cfg *cfg, const struct cfg_loop *loop, GPtrArray *blocks) {
    g_autoptr(GHashTable) sources = map_new();
    g_autoptr(GPtrArray) phis = list_new();
    each(struct cfg_block *, block, blocks)
        ir_foreach_instruction(instruction, block->block) {
            bool is_variable = block == loop->header && ir_is(instruction, LLVMPHI);
            if (is_variable && (is_narrow(instruction) || phis->len == MOST_VARIABLES)) return true;
            variables own = is_variable ? (variables)1 << phis->len : derive_sources(sources, cfg, block, instruction);
            map_put(sources, instruction, GSIZE_TO_POINTER(own));
            if (is_variable) list_add(phis, instruction);
        }
    each(LLVMValueRef, phi, phis)
        ir_foreach_operand(k, phi) {
            const struct cfg_block *from = cfg_find(cfg, LLVMGetIncomingBlock(phi, k));
            bool is_updated = sources_of(sources, LLVMGetOperand(phi, k)) & sources_of(sources, phi);
            if (from && cfg_loop_holds(loop, from) && !is_updated) return true;
        }
    return false;
}

static void add_exits(GPtrArray *exits, const struct cfg_loop *loop, GPtrArray *blocks) {
    each(struct cfg_block *, block, blocks)
        each(struct cfg_block *, next, block->successors)
            if (!cfg_loop_holds(loop, next)) list_add_once(exits, LLVMGetBasicBlockTerminator(block->block));
}

void hide_loops_with_recurrences(LLVMValueRef function) {
    g_autoptr(Cfg) cfg = cfg_new(function);
    g_autoptr(GHashTable) blocks_of = map_new_owning((GDestroyNotify)g_ptr_array_unref);
    each(struct cfg_loop *, loop, cfg->loops) map_put(blocks_of, loop, list_new());
    each(struct cfg_block *, block, cfg->blocks)
        for (struct cfg_loop *loop = block->loop; loop; loop = loop->parent) list_add(map_get(blocks_of, loop), block);

    g_autoptr(GPtrArray) exits = list_new();
    each(struct cfg_loop *, loop, cfg->loops)
        if (is_at_risk(cfg, loop, map_get(blocks_of, loop))) add_exits(exits, loop, map_get(blocks_of, loop));
    if (!exits->len) return;
    LLVMValueRef zero = build_hidden_zero(function);
    each(LLVMValueRef, branch, exits) {
        g_auto(LLVMBuilderRef) builder = ir_builder_before(branch);
        LLVMValueRef never = build_hidden_false(builder, zero);
        LLVMSetCondition(branch, LLVMBuildXor(builder, LLVMGetCondition(branch), never, ""));
    }
}
