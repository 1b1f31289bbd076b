#include "targets/cpu/cuts.h"

#include <llvm-c/DebugInfo.h>

#include "ir/edit.h"
#include "kernel/primitives.h"

static LLVMValueRef last_barrier(LLVMBasicBlockRef block) {
    LLVMValueRef last = NULL;
    ir_foreach_instruction(instruction, block)
        if (ir_calls(instruction, PRIMITIVE_BARRIER)) last = instruction;
    return last;
}

// `phases` has, for each block, something that stands for the phase in which it ends.
static bool joins_phases(const struct cfg_block *block, GHashTable *phases) {
    const void *phase = NULL;
    each(struct cfg_block *, from, block->predecessors) {
        const void *other = map_get(phases, from);
        if (phase && other && other != phase) return true;
        if (other) phase = other;
    }
    return false;
}

static bool heads_loop_with_barrier(const Cfg *cfg, const struct cfg_block *header) {
    if (!header->loop || header->loop->header != header) return false;
    each(struct cfg_block *, block, cfg->blocks)
        if (cfg_loop_holds(header->loop, block) && last_barrier(block->block)) return true;
    return false;
}

static bool only_returns(const struct cfg_block *block) { return ir_is(ir_first_after_phis(block->block), LLVMRet); }

static bool follows_choice(const struct cfg_block *block, const Agreement *agreement, GHashTable *cut) {
    each(struct cfg_block *, from, block->predecessors)
        if (set_has(agreement->forks, from->block) ||
            (from->loop && !cfg_loop_holds(from->loop, block) && set_has(cut, from->loop->header->block)))
            return true;
    return false;
}

// A loop without a barrier stays whole, in the phase of whatever leads to it.
static GHashTable *choose_blocks_to_cut(const Agreement *agreement) {
    GHashTable *cut = map_new();
    g_autoptr(GHashTable) phases = map_new();
    each(struct cfg_block *, block, agreement->cfg->blocks) {
        bool is_plain_header = block->loop && block->loop->header == block;
        bool is_wanted = heads_loop_with_barrier(agreement->cfg, block) ||
                         (!is_plain_header && (joins_phases(block, phases) || follows_choice(block, agreement, cut)));
        void *phase = block;
        if (is_wanted && is_reached_together(agreement, block->block) && !only_returns(block))
            set_add(cut, block->block);
        else if (block->dominator) phase = map_get(phases, block->dominator);
        map_put(phases, block, last_barrier(block->block) ? (void *)last_barrier(block->block) : phase);
    }
    return cut;
}

// Last first, because a split leaves the old block with what follows it.
GPtrArray *cut_into_phases(LLVMValueRef function, const Agreement *agreement, GHashTable *barriers) {
    g_autoptr(GHashTable) cut = choose_blocks_to_cut(agreement);
    g_autoptr(GPtrArray) places = list_new();
    ir_foreach_block(block, function) {
        bool is_pending = set_has(cut, block);
        ir_foreach_instruction(instruction, block) {
            if (ir_is(instruction, LLVMPHI)) continue;
            if (is_pending || ir_calls(instruction, PRIMITIVE_BARRIER)) list_add(places, instruction);
            is_pending = false;
        }
    }
    GPtrArray *starts = list_new();
    while (places->len) {
        LLVMValueRef first = list_pop(places);
        LLVMBasicBlockRef start = LLVMGetInstructionParent(first);
        ir_split_before(first);
        g_ptr_array_insert(starts, 0, start);
        if (!ir_calls(first, PRIMITIVE_BARRIER)) continue;
        map_put(barriers, start, LLVMInstructionGetDebugLoc(first));
        LLVMInstructionEraseFromParent(first);
    }
    return starts;
}
