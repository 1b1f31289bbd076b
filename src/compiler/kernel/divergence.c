#include "kernel/divergence.h"

#include "kernel/primitives.h"
#include "kernel/thread_passes.h"

struct analysis {
    const struct kernel *kernel;
    unsigned scope;
    Regions *regions;
    GHashTable *varying;
};

static bool has_flat_block(const struct kernel *kernel) {
    const struct known *block = kernel->block;
    return block[1].is_known && block[1].value == 1 && block[2].is_known && block[2].value == 1;
}

// Whether a warp lies within one row of the block, from a multiple of its size.
static bool warps_follow_rows(const struct analysis *analysis) {
    struct known row = analysis->kernel->block[0];
    return analysis->scope != SCOPE_BLOCK &&
           (has_flat_block(analysis->kernel) || (row.is_known && row.value % (int)analysis->scope == 0));
}

static bool is_column(LLVMValueRef value) {
    if (ir_is(value, LLVMTrunc) && LLVMGetIntTypeWidth(LLVMTypeOf(value)) >= 16) value = LLVMGetOperand(value, 0);
    return ir_calls(value, PRIMITIVE_THREAD_IDX) && LLVMIsNull(LLVMGetOperand(value, 0));
}

// `x / 32` and `x < 64` are how CUDA programmers pick warps.
static bool ignores_lane(LLVMValueRef instruction, int lanes) {
    int64_t constant;
    if (LLVMGetNumOperands(instruction) != 2 || !is_column(LLVMGetOperand(instruction, 0)) ||
        !ir_is_integer(LLVMGetOperand(instruction, 1), &constant))
        return false;
    switch (LLVMGetInstructionOpcode(instruction)) {
    case LLVMLShr:
    case LLVMAShr: return constant >= __builtin_ctz((unsigned)lanes);
    case LLVMAnd:
    case LLVMUDiv:
    case LLVMSDiv: return constant % lanes == 0;
    case LLVMICmp: break;
    default: return false;
    }
    LLVMIntPredicate predicate = LLVMGetICmpPredicate(instruction);
    if (predicate == LLVMIntULT || predicate == LLVMIntSLT) return constant % lanes == 0;
    return (predicate == LLVMIntUGT || predicate == LLVMIntSGT) && constant % lanes == lanes - 1;
}

static bool has_varying_operand(const struct analysis *analysis, LLVMValueRef instruction) {
    ir_foreach_operand(k, instruction)
        if (set_has(analysis->varying, LLVMGetOperand(instruction, k))) return true;
    return false;
}

// A shuffle varies even if all lanes name one source, because that one may not take part.
static bool call_varies(const struct analysis *analysis, LLVMValueRef call) {
    const char *name = ir_callee_name(call);
    if (g_str_equal(name, PRIMITIVE_BALLOT) || g_str_equal(name, PRIMITIVE_WARP_IDX))
        return analysis->scope == SCOPE_BLOCK;
    if (g_str_equal(name, PRIMITIVE_THREAD_IDX)) return is_column(call) || !warps_follow_rows(analysis);
    return g_str_equal(name, PRIMITIVE_LANE) || !ir_is_pure_call(call) || has_varying_operand(analysis, call);
}

// An undefined operand counts as a different one: on a GPU, such a lane holds whatever its register did.
static bool phi_varies(const struct analysis *analysis, LLVMValueRef phi) {
    LLVMBasicBlockRef block = LLVMGetInstructionParent(phi);
    const struct node *node = block_node(analysis->regions, block);
    LLVMValueRef only = NULL;
    for (unsigned k = 0; node->is_join && k < LLVMCountIncoming(phi); k++) {
        LLVMBasicBlockRef from = LLVMGetIncomingBlock(phi, k);
        if (is_never_taken(from, block)) continue;
        if ((only && only != LLVMGetIncomingValue(phi, k)) ||
            leaves_divergent_loop(analysis->regions, from, node->region))
            return true;
        only = LLVMGetIncomingValue(phi, k);
    }
    return has_varying_operand(analysis, phi);
}

// Without a race, threads that read one address between the same two synchronisations get one value.
static bool varies(const struct analysis *analysis, LLVMValueRef instruction) {
    switch (LLVMGetInstructionOpcode(instruction)) {
    case LLVMAlloca:
    case LLVMAtomicRMW:
    case LLVMAtomicCmpXchg: return true;
    case LLVMCall: return call_varies(analysis, instruction);
    case LLVMPHI: return phi_varies(analysis, instruction);
    case LLVMLoad:
        if (LLVMGetVolatile(instruction) || LLVMGetOrdering(instruction) != LLVMAtomicOrderingNotAtomic) return true;
        break;
    default:
        if (warps_follow_rows(analysis) && ignores_lane(instruction, (int)analysis->scope)) return false;
    }
    return has_varying_operand(analysis, instruction);
}

static bool sweep(const struct analysis *analysis) {
    bool changed = false;
    each(struct cfg_block *, block, analysis->regions->cfg->blocks)
        ir_foreach_instruction(instruction, block->block) {
            if (set_has(analysis->varying, instruction) || !varies(analysis, instruction)) continue;
            changed = set_add(analysis->varying, instruction);
            if (ir_is(instruction, LLVMBr)) mark_divergent(block_node(analysis->regions, block->block));
        }
    return changed;
}

Regions *find_divergence(LLVMValueRef thread, const struct kernel *kernel, unsigned scope) {
    g_autoptr(GHashTable) varying = map_new();
    struct analysis analysis = {kernel, scope, regions_new(thread), varying};
    if (LLVMGetFunctionCallConv(thread) == LLVMCCallConv)
        set_add(varying, LLVMGetParam(thread, 1)); // its partial result
    while (sweep(&analysis)) continue;
    return analysis.regions;
}
