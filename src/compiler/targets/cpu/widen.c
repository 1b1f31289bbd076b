#include "targets/cpu/widener.h"

#include <llvm-c/DebugInfo.h>

#include "device/cpu/plan.h"
#include "ir/edit.h"

enum { ASSUMED_ITERATIONS = 16 };

static void define(const struct widener *widener, LLVMValueRef old, struct wide wide) {
    map_put(widener->values, old, g_memdup2(&wide, sizeof wide));
}

static void create_phis(const struct widener *widener, LLVMValueRef old) {
    struct shape shape = shape_of(widener->shapes, old);
    struct wide wide = {0};
    if (!shape_is_exact(shape))
        wide.vector = LLVMBuildPhi(widener->builder, wide_type(widener, LLVMTypeOf(old)), ir_name(old));
    if (shape.kind == SHAPE_AFFINE)
        for (unsigned k = 0; k < piece_count(widener, shape); k++)
            wide.bases[k] = LLVMBuildPhi(widener->builder, LLVMTypeOf(old), ir_name(old));
    if (shape.is_guarded) wide.guard = LLVMBuildPhi(widener->builder, ir_int(1), "guard");
    define(widener, old, wide);
}

// Adds each new phi and its incoming value to `pairs`.
static void prepare_incoming(struct widener *widener, LLVMValueRef phi, LLVMValueRef value, GPtrArray *pairs) {
    const struct wide *wide = map_get(widener->values, phi);
    unsigned pieces = piece_count(widener, shape_of(widener->shapes, phi));
    if (wide->vector) list_add(pairs, wide->vector), list_add(pairs, vector_of(widener, value));
    for (unsigned k = 0; wide->bases[0] && k < pieces; k++)
        list_add(pairs, wide->bases[k]), list_add(pairs, base_of(widener, value, k, pieces));
    LLVMValueRef guard = guard_of(widener, value);
    if (wide->guard) list_add(pairs, wide->guard), list_add(pairs, guard ? guard : ir_bool(true));
}

static void widen_terminator(struct widener *widener, LLVMValueRef old) {
    LLVMBuilderRef builder = widener->builder;
    g_autoptr(GPtrArray) pairs = list_new();
    ir_foreach_successor(edge, old)
        ir_foreach_phi(phi, LLVMGetSuccessor(old, edge))
            for (unsigned k = 0; k < LLVMCountIncoming(phi); k++)
                if (LLVMGetIncomingBlock(phi, k) == LLVMGetInstructionParent(old))
                    prepare_incoming(widener, phi, LLVMGetIncomingValue(phi, k), pairs);
    for (unsigned k = 0; k < pairs->len; k += 2)
        ir_add_incoming(pairs->pdata[k], pairs->pdata[k + 1], LLVMGetInsertBlock(builder));
    if (!ir_is(old, LLVMBr)) {
        LLVMBuildRet(builder, ir_i32(CPU_FINISHED));
        return;
    }
    LLVMBasicBlockRef first = map_get(widener->scalars, LLVMGetSuccessor(old, 0));
    if (!LLVMIsConditional(old)) LLVMBuildBr(builder, first);
    else
        LLVMBuildCondBr(builder, scalar_of(widener, LLVMGetCondition(old)), first,
                        map_get(widener->scalars, LLVMGetSuccessor(old, 1)));
}

// Each lane's copy follows the one before.
static LLVMValueRef place_private(const struct widener *widener, LLVMValueRef old) {
    struct widening *options = widener->options;
    uint64_t bytes = private_stride(old) * widener->width;
    if (!options->has_frame) return ir_local_bytes(widener->function, bytes, LLVMGetAlignment(old), ir_name(old));
    uint64_t offset = round_up(options->frame_bytes, LLVMGetAlignment(old));
    options->frame_bytes = offset + bytes;
    return ir_offset(widener->builder, LLVMGetParam(widener->function, PARAMETER_FRAME), (int64_t)offset);
}

// Hints about one thread say nothing certain about a vector of them.
static bool is_hint(LLVMValueRef instruction) {
    const char *name = ir_callee_name(instruction);
    return g_str_has_prefix(name, "llvm.lifetime.") || g_str_has_prefix(name, "llvm.assume") ||
           g_str_has_prefix(name, "llvm.experimental.noalias");
}

static struct wide widen_instruction(struct widener *widener, LLVMValueRef old) {
    struct wide wide = {0};
    if (is_hint(old) || (ir_is(old, LLVMCall) && widen_lane_call(widener, old, &wide))) return wide;
    if (ir_is(old, LLVMAlloca)) wide.bases[0] = place_private(widener, old);
    else if (shape_of(widener->shapes, old).kind == SHAPE_AFFINE) wide = widen_affine(widener, old);
    else if (ir_is(old, LLVMLoad) || ir_is(old, LLVMStore)) wide.vector = widen_access(widener, old);
    else if (ir_is(old, LLVMAtomicRMW)) wide.vector = widen_atomic(widener, old);
    else if (ir_is(old, LLVMFence)) ir_insert_copy(widener->builder, old);
    else if (!widen_whole_structs(widener, old)) wide.vector = widen_operation(widener, old);
    return wide;
}

static void widen_block(struct widener *widener, LLVMBasicBlockRef block) {
    struct slow_steps *steps = &widener->options->steps;
    steps->weight = 1;
    for (const struct cfg_loop *loop = cfg_find(widener->shapes->regions->cfg, block)->loop; loop; loop = loop->parent)
        steps->weight *= ASSUMED_ITERATIONS;
    LLVMPositionBuilderAtEnd(widener->builder, map_get(widener->scalars, block));
    widener->mask = NULL;
    g_hash_table_remove_all(widener->built);
    ir_foreach_instruction(old, block) {
        LLVMSetCurrentDebugLocation2(widener->builder, LLVMInstructionGetDebugLoc(old));
        if (shape_of(widener->shapes, old).kind == SHAPE_VARYING) steps->all += steps->weight;
        if (LLVMIsATerminatorInst(old)) widen_terminator(widener, old);
        else if (!ir_is(old, LLVMPHI)) define(widener, old, widen_instruction(widener, old));
    }
}

LLVMValueRef widen(LLVMValueRef function, struct widening *widening) {
    g_autoptr(Shapes) shapes = shapes_new(function, widening->lanes);
    g_autoptr(GHashTable) values = map_new_owning(g_free);
    g_autoptr(GHashTable) scalars = map_new();
    g_autoptr(GHashTable) built = map_new();
    g_autoptr(GPtrArray) slots = list_new();
    g_auto(LLVMBuilderRef) builder = ir_builder();
    LLVMValueRef wide = ir_successor_of(function, ir_int(32), scalars);
    struct widener widener = {widening, shapes, widening->lanes.width, wide, builder, values, scalars, built,
                              slots,    NULL};
    each(struct cfg_block *, block, shapes->regions->cfg->blocks) {
        map_put(scalars, block->block, ir_new_block(wide, LLVMGetBasicBlockName(block->block)));
        LLVMPositionBuilderAtEnd(builder, map_get(scalars, block->block));
        ir_foreach_phi(phi, block->block) create_phis(&widener, phi);
    }
    each(struct cfg_block *, block, shapes->regions->cfg->blocks) widen_block(&widener, block->block);
    ir_supersede(function, wide);
    return wide;
}
