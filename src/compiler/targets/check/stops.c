#include "targets/check/stops.h"

#include <llvm-c/DebugInfo.h>
#include <stddef.h>

#include "ir/build.h"
#include "ir/cfg.h"
#include "ir/edit.h"
#include "ir/passes.h"
#include "kernel/convergence.h"
#include "kernel/primitives.h"

#define STOP "hd_check_stop"

static unsigned depth_of(const struct cfg_loop *loop) { return loop ? 1 + depth_of(loop->parent) : 0; }

// The words of a position are its length, two for each loop, and the rank of the call.
static unsigned rank_word(const struct cfg_loop *around) { return 1 + 2 * depth_of(around); }

// A `goto` into a loop gives it a second way in, and its iterations must still be counted. See thread_passes.c for
// why the edges are split.
static void give_loops_headers(LLVMValueRef part) {
    g_autoptr(Cfg) cfg = cfg_new(part);
    if (!cfg_is_reducible(cfg))
        ir_run_function_passes(part, "lower-switch,unreachableblockelim,break-crit-edges,fix-irreducible", NULL);
}

void prepare_for_stops(struct tables *tables, LLVMValueRef part) {
    if (!function_calls_primitive_with(part, PRIMITIVE_CONVERGENT)) return;
    give_loops_headers(part);
    g_autoptr(Cfg) cfg = cfg_new(part);
    unsigned last = rank_word(NULL);
    each(struct cfg_loop *, loop, cfg->loops) last = MAX(last, rank_word(loop));
    reserve_in_frame(tables, 8 * (last + 1), 8);
    tables->flags |= HD_CHECK_STOPS;
}

static LLVMValueRef frame_at(LLVMBuilderRef builder, const struct entry *entry, uint64_t offset) {
    return ir_offset(builder, entry->frame, (int64_t)offset);
}

static void set_word(LLVMBuilderRef builder, const struct entry *entry, unsigned word, LLVMValueRef value) {
    ir_store(builder, value, frame_at(builder, entry, 8 * word), 8);
}

// The header keeps its loop's two words up to date. Nothing inside the loop writes them.
static void count_iterations(const struct entry *entry, const Cfg *cfg, const struct cfg_loop *loop, unsigned rank) {
    LLVMBasicBlockRef header = loop->header->block;
    unsigned word = rank_word(loop->parent);
    g_auto(LLVMBuilderRef) builder = ir_builder_before(LLVMGetFirstInstruction(header));
    LLVMValueRef repeats = LLVMBuildPhi(builder, ir_int(64), "repeats");
    ir_foreach_user(branch, LLVMBasicBlockAsValue(header)) {
        const struct cfg_block *from = cfg_find(cfg, LLVMGetInstructionParent(branch));
        ir_add_incoming(repeats, ir_i64(from && cfg_loop_holds(loop, from) ? -1 : 0), LLVMGetInstructionParent(branch));
    }
    LLVMPositionBuilderBefore(builder, ir_first_after_phis(header));
    LLVMValueRef count = ir_load(builder, ir_int(64), frame_at(builder, entry, 8 * (word + 1)), 8);
    set_word(builder, entry, word, ir_i64(rank));
    set_word(builder, entry, word + 1, LLVMBuildAnd(builder, LLVMBuildAdd(builder, count, ir_i64(1), ""), repeats, ""));
}

// Ranks follow the reverse post-order, in which a loop comes after all that leads to it and before all that it leads
// to.
static GPtrArray *write_positions(const struct entry *entry) {
    g_autoptr(Cfg) cfg = cfg_new(entry->function);
    g_autoptr(GHashTable) stopping = map_new();
    each(struct cfg_block *, block, cfg->blocks)
        ir_foreach_instruction(call, block->block)
            if (ir_calls(call, STOP))
                for (const struct cfg_loop *loop = block->loop; loop; loop = loop->parent) set_add(stopping, loop);
    GPtrArray *stops = list_new();
    unsigned rank = 0;
    each(struct cfg_block *, block, cfg->blocks) {
        if (block->loop && block->loop->header == block && set_has(stopping, block->loop))
            count_iterations(entry, cfg, block->loop, rank++);
        ir_foreach_instruction(call, block->block) {
            if (!ir_calls(call, STOP)) continue;
            g_auto(LLVMBuilderRef) builder = ir_builder_before(call);
            set_word(builder, entry, 0, ir_i64(rank_word(block->loop)));
            set_word(builder, entry, rank_word(block->loop), ir_i64(rank++));
            list_add(stops, call);
        }
    }
    return stops;
}

static LLVMValueRef stop_field(LLVMBuilderRef builder) {
    return ir_offset(builder, LLVMGetParam(ir_current_function(builder), 0), offsetof(struct hd_check_thread, stop));
}

static void cut_at(const struct entry *entry, LLVMValueRef stop, LLVMValueRef resumption) {
    LLVMValueRef number = ir_i64(add_site(entry->tables, stop, (struct hd_check_site){0}) + 1);
    LLVMValueRef jump = LLVMGetBasicBlockTerminator(ir_split_before(stop));
    g_auto(LLVMBuilderRef) builder = ir_builder_before(jump);
    LLVMSetCurrentDebugLocation2(builder, LLVMInstructionGetDebugLoc(stop));
    ir_store(builder, number, stop_field(builder), 8);
    LLVMBuildRetVoid(builder);
    LLVMAddCase(resumption, number, LLVMGetInstructionParent(stop));
    LLVMInstructionEraseFromParent(jump);
    LLVMInstructionEraseFromParent(stop);
}

// The instruction before which an operand must be at hand.
static LLVMValueRef point_of_use(LLVMValueRef user, unsigned k) {
    return ir_is(user, LLVMPHI) ? LLVMGetBasicBlockTerminator(LLVMGetIncomingBlock(user, k)) : user;
}

// A use that the value no longer dominates can be reached after a stop, so it takes the value from the frame.
static void keep_across_stops(const struct entry *entry, const Cfg *cfg, LLVMValueRef value) {
    const struct cfg_block *home = cfg_find(cfg, LLVMGetInstructionParent(value));
    g_autoptr(GPtrArray) users = ir_users(value);
    g_autoptr(GHashTable) loads = map_new();
    LLVMTypeRef type = LLVMTypeOf(value);
    uint64_t offset = 0;
    each(LLVMValueRef, user, users)
        ir_foreach_operand(k, user) {
            if (LLVMGetOperand(user, k) != value) continue;
            LLVMValueRef point = point_of_use(user, k);
            if (cfg_dominates(home, cfg_find(cfg, LLVMGetInstructionParent(point)))) continue;
            if (!offset) offset = reserve_in_frame(entry->tables, ir_size_of(entry->tables->module, type), 8);
            g_auto(LLVMBuilderRef) builder = ir_builder_before(point);
            if (!map_get(loads, point))
                map_put(loads, point, ir_load(builder, type, frame_at(builder, entry, offset), 8));
            LLVMSetOperand(user, k, map_get(loads, point));
        }
    if (!offset) return;
    g_auto(LLVMBuilderRef) builder =
        ir_builder_before(ir_is(value, LLVMPHI) ? ir_first_after_phis(home->block) : LLVMGetNextInstruction(value));
    LLVMSetCurrentDebugLocation2(builder, NULL);
    ir_store(builder, value, frame_at(builder, entry, offset), 8);
}

void lower_stops(const struct entry *entry) {
    ir_prune(entry->function);
    g_autoptr(GPtrArray) stops = write_positions(entry);
    LLVMValueRef start = ir_terminator_beside(entry->frame);
    if (stops->len) {
        g_auto(LLVMBuilderRef) builder = ir_builder_before(start);
        LLVMValueRef resumption = LLVMBuildSwitch(builder, ir_load(builder, ir_int(64), stop_field(builder), 8),
                                                  LLVMGetSuccessor(start, 0), stops->len);
        LLVMInstructionEraseFromParent(start);
        each(LLVMValueRef, stop, stops) cut_at(entry, stop, resumption);
    }
    remove_convergence_marks(entry->function);
    ir_prune(entry->function);
    if (!stops->len) return;
    g_autoptr(Cfg) cfg = cfg_new(entry->function);
    ir_foreach_in_function(value, entry->function)
        if (LLVMGetFirstUse(value)) keep_across_stops(entry, cfg, value);
}
