#include "targets/cpu/grid_stride.h"

#include <llvm-c/DebugInfo.h>

#include "ir/edit.h"
#include "kernel/convergence.h"
#include "kernel/primitives.h"
#include "targets/cpu/agreement.h"
#include "targets/cpu/expressions.h"
#include "targets/cpu/plans.h"
#include "targets/cpu/widener.h"

enum {
    LONGEST_BODY = 200,       // in instructions; a longer one does not wait for memory
    MOST_PRIVATE_BYTES = 256, // with a barrier, every thread of the block needs its own
    ITERATIONS_OF_TURN = 4,   // a dot product from memory took a fifth less time than with 1, and less than with 8
    LARGEST_FACTOR = 8,
    DEEPEST_INDEX = 8,
};

// A loop that tests at its top, and only there.
struct candidate {
    const struct kernel *kernel;
    const Agreement *agreement;
    GPtrArray *blocks; // the header first
    LLVMBasicBlockRef before, latch;
    LLVMValueRef test, counter, start, step;
    unsigned side; // of the test's operand that follows the counter
};

// In the loop's copy, where all threads are together.
static bool is_common(const struct candidate *loop, LLVMValueRef value, unsigned depth) {
    if (!LLVMIsAInstruction(value) || !list_has(loop->blocks, LLVMGetInstructionParent(value)))
        return is_agreed(loop->agreement, value);
    if (!depth || ir_is(value, LLVMPHI) || differs_by_thread(value, loop->kernel)) return false;
    ir_foreach_operand(k, value)
        if (!is_common(loop, LLVMGetOperand(value, k), depth - 1)) return false;
    return true;
}

static bool is_column(LLVMValueRef value) {
    return ir_calls(value, PRIMITIVE_THREAD_IDX) && LLVMIsNull(LLVMGetOperand(value, 0));
}

// The one operand through which an index rises with the thread's column, so gently that it wraps at most once in a
// block; NULL if there is none.
static LLVMValueRef rising_operand(const struct candidate *loop, LLVMValueRef value) {
    if (value == loop->counter) return loop->start;
    if (!is_arithmetic(value) || (LLVMTypeOf(value) != ir_int(32) && LLVMTypeOf(value) != ir_int(64))) return NULL;
    LLVMValueRef first = LLVMGetOperand(value, 0);
    if (ir_is(value, LLVMTrunc) || ir_is(value, LLVMZExt) || ir_is(value, LLVMSExt)) return first;
    if (!ir_is(value, LLVMAdd) && !ir_is(value, LLVMSub) && !ir_is(value, LLVMMul)) return NULL;
    unsigned side = !ir_is(value, LLVMSub) && is_common(loop, first, DEEPEST_INDEX);
    LLVMValueRef other = LLVMGetOperand(value, !side);
    int64_t factor = 0;
    bool fits = ir_is(value, LLVMMul) ? ir_is_integer(other, &factor) && factor > 0 && factor <= LARGEST_FACTOR
                                      : is_common(loop, other, DEEPEST_INDEX);
    return fits ? LLVMGetOperand(value, side) : NULL;
}

// The way from the tested index through the counter to the column, or to a value that all threads have.
static GPtrArray *trace_index(const struct candidate *loop) {
    g_autoptr(GPtrArray) chain = list_new();
    unsigned products = 0;
    for (LLVMValueRef link = LLVMGetOperand(loop->test, loop->side); link; link = rising_operand(loop, link)) {
        list_add(chain, link);
        products += ir_is(link, LLVMMul);
        if (products > 2) return NULL;
        if (is_column(link) || is_common(loop, link, DEEPEST_INDEX))
            return list_has(chain, loop->counter) ? g_steal_pointer(&chain) : NULL;
    }
    return NULL;
}

static bool mentions_grid(LLVMValueRef value, unsigned depth) {
    if (ir_calls(value, PRIMITIVE_GRID_DIM)) return true;
    if (depth && is_arithmetic(value))
        ir_foreach_operand(k, value)
            if (mentions_grid(LLVMGetOperand(value, k), depth - 1)) return true;
    return false;
}

static GPtrArray *find_counter(struct candidate *loop) {
    ir_foreach_phi(phi, (LLVMBasicBlockRef)loop->blocks->pdata[0]) {
        unsigned entering = LLVMGetIncomingBlock(phi, 0) != loop->before;
        LLVMValueRef next = LLVMGetIncomingValue(phi, !entering);
        // An int that goes up by a long is converted there and back.
        LLVMValueRef sum = ir_is(next, LLVMTrunc) ? LLVMGetOperand(next, 0) : next;
        for (unsigned k = 0; ir_is(sum, LLVMAdd) && k < 2; k++) {
            LLVMValueRef old = LLVMGetOperand(sum, k);
            if (sum != next && (ir_is(old, LLVMSExt) || ir_is(old, LLVMZExt))) old = LLVMGetOperand(old, 0);
            loop->counter = phi, loop->start = LLVMGetIncomingValue(phi, entering),
            loop->step = LLVMGetOperand(sum, !k);
            int64_t step = INT64_MAX;
            ir_is_integer(loop->step, &step);
            if (old != phi || step <= CPU_WARP_SIZE || !is_common(loop, loop->step, DEEPEST_INDEX)) continue;
            g_autoptr(GPtrArray) chain = trace_index(loop);
            if (chain && (is_column(list_last(chain)) || mentions_grid(loop->step, DEEPEST_INDEX)))
                return g_steal_pointer(&chain);
        }
    }
    return NULL;
}

// The header runs once more for the copy, so it must do nothing but test.
static bool has_fitting_body(const struct candidate *loop) {
    unsigned count = 0;
    bool follows_pointer = false;
    each(LLVMBasicBlockRef, block, loop->blocks)
        ir_foreach_instruction(instruction, block) {
            LLVMValueRef pointer = ir_accessed_pointer(instruction);
            bool is_idle = ir_is(instruction, LLVMCall)
                               ? ir_is_pure_call(instruction) || ir_calls(instruction, CONVERGENCE_ANCHOR)
                               : !pointer || (ir_is(instruction, LLVMLoad) && is_plain_access(instruction));
            if ((block_at == 0 && !is_idle) || ir_calls(instruction, PRIMITIVE_BARRIER)) return false;
            follows_pointer |= pointer && ir_is(ir_base_pointer(pointer), LLVMLoad);
            count++;
        }
    return follows_pointer && count <= LONGEST_BODY;
}

static bool read_loop(const Cfg *cfg, const struct cfg_loop *natural, struct candidate *loop) {
    const struct cfg_block *header = natural->header;
    each(struct cfg_block *, block, cfg->blocks) {
        if (!cfg_loop_holds(natural, block)) continue;
        if (block->loop != natural) return false;
        list_add(loop->blocks, block->block);
        each(struct cfg_block *, next, block->successors)
            if (next->loop != natural && (block != header || next_at == 0)) return false;
    }
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(header->block);
    if (header->predecessors->len != 2 || !ir_is(branch, LLVMBr) || !LLVMIsConditional(branch) ||
        list_has(loop->blocks, LLVMGetSuccessor(branch, 1)))
        return false;
    each(struct cfg_block *, from, header->predecessors) {
        if (from->successors->len != 1) return false;
        *(from->loop == natural ? &loop->latch : &loop->before) = from->block;
    }
    loop->test = LLVMGetCondition(branch);
    LLVMIntPredicate is = ir_is(loop->test, LLVMICmp) ? LLVMGetICmpPredicate(loop->test) : LLVMIntEQ;
    loop->side = is == LLVMIntUGT || is == LLVMIntUGE || is == LLVMIntSGT || is == LLVMIntSGE;
    return loop->before && is != LLVMIntEQ && is != LLVMIntNE && has_fitting_body(loop);
}

static LLVMValueRef build_barrier(LLVMValueRef before) {
    g_auto(LLVMBuilderRef) builder = ir_builder_before(before);
    LLVMSetCurrentDebugLocation2(builder, NULL);
    LLVMValueRef call = ir_call_named(builder, PRIMITIVE_BARRIER, ir_void(), NULL, 0);
    describe_primitives(ir_module_of(call));
    return call;
}

static LLVMValueRef build_order(LLVMBuilderRef builder, bool is_signed, const LLVMValueRef *ends) {
    return LLVMBuildICmp(builder, is_signed ? LLVMIntSLE : LLVMIntULE, ends[0], ends[1], "");
}

// Works out the index of the block's first and last columns. If it wraps nowhere between, the last one decides.
static LLVMValueRef build_test_for_all(LLVMBuilderRef builder, const struct candidate *loop, GPtrArray *chain,
                                       GHashTable *copies, LLVMValueRef offset) {
    LLVMValueRef ends[2], operands[2], passes = ir_bool(true), source = list_last(chain);
    ends[0] = ends[1] = ir_mapped(copies, source);
    if (is_column(source)) {
        LLVMValueRef columns = ir_call_named(builder, PRIMITIVE_BLOCK_DIM, ir_int(64), IR_VALUES(ir_i32(0)));
        ends[0] = ir_i64(0), ends[1] = LLVMBuildSub(builder, columns, ir_i64(1), "");
    }
    for (unsigned at = chain->len - 1; at--;) {
        LLVMValueRef link = chain->pdata[at];
        if (ir_is(link, LLVMZExt) || ir_is(link, LLVMSExt))
            passes = LLVMBuildAnd(builder, passes, build_order(builder, ir_is(link, LLVMSExt), ends), "");
        for (unsigned end = 0; end < 2; end++) {
            ir_foreach_operand(k, link)
                operands[k] = LLVMGetOperand(link, k) == chain->pdata[at + 1]
                                  ? ends[end]
                                  : ir_mapped(copies, LLVMGetOperand(link, k));
            ends[end] = link == loop->counter ? LLVMBuildAdd(builder, ends[end], offset, "")
                                              : rebuild(builder, link, operands, LLVMTypeOf(link));
        }
    }
    LLVMIntPredicate is = LLVMGetICmpPredicate(loop->test);
    passes = LLVMBuildAnd(builder, passes, build_order(builder, is >= LLVMIntSGT, ends), "");
    operands[loop->side] = ends[1];
    operands[!loop->side] = ir_mapped(copies, LLVMGetOperand(loop->test, !loop->side));
    return LLVMBuildAnd(builder, passes, LLVMBuildICmp(builder, is, operands[0], operands[1], ""), "all.go.on");
}

// The loop starts where its copy stops.
static void hand_over(const struct candidate *loop, GHashTable *copies) {
    LLVMBasicBlockRef header = loop->blocks->pdata[0], copy = map_get(copies, header);
    // What is left for it is not worth a line of --hd-report.
    LLVMInstructionSetDebugLoc(LLVMGetBasicBlockTerminator(header), NULL);
    ir_redirect(LLVMGetBasicBlockTerminator(loop->before), header, copy);
    LLVMSetSuccessor(LLVMGetBasicBlockTerminator(copy), 1, header);
    ir_foreach_phi(phi, header) {
        unsigned entering = LLVMGetIncomingBlock(phi, 0) != loop->before;
        ir_add_incoming(map_get(copies, phi), LLVMGetIncomingValue(phi, entering), loop->before);
        ir_add_incoming(phi, map_get(copies, phi), copy);
    }
}

// Puts a loop with a barrier around the copy, which it leaves after a few iterations.
static void pause_between_turns(LLVMBasicBlockRef header, LLVMBasicBlockRef before, LLVMBasicBlockRef latch) {
    LLVMValueRef thread = LLVMGetBasicBlockParent(header), back = LLVMGetBasicBlockTerminator(latch);
    LLVMBasicBlockRef turn = ir_new_block(thread, "turn"), pause = ir_new_block(thread, "pause");
    ir_redirect(LLVMGetBasicBlockTerminator(before), header, turn);
    g_auto(LLVMBuilderRef) builder = ir_builder_at_end(turn);
    ir_foreach_phi(inner, header) {
        LLVMValueRef outer = LLVMBuildPhi(builder, LLVMTypeOf(inner), "");
        for (unsigned k = 0; k < 2; k++)
            ir_add_incoming(outer, LLVMGetIncomingValue(inner, k),
                            LLVMGetIncomingBlock(inner, k) == latch ? pause : before);
        ir_add_incoming(inner, outer, turn);
    }
    LLVMBuildBr(builder, header);
    LLVMPositionBuilderAtEnd(builder, pause);
    build_barrier(LLVMBuildBr(builder, turn));
    LLVMPositionBuilderBefore(builder, LLVMGetFirstInstruction(header));
    LLVMValueRef done = LLVMBuildPhi(builder, ir_int(32), "done");
    LLVMPositionBuilderBefore(builder, back);
    LLVMValueRef next = LLVMBuildAdd(builder, done, ir_i32(1), "");
    ir_add_incoming(done, ir_i32(0), turn);
    ir_add_incoming(done, next, latch);
    set_unrolling(LLVMBuildCondBr(builder, LLVMBuildICmp(builder, LLVMIntULT, next, ir_i32(ITERATIONS_OF_TURN), ""),
                                  header, pause),
                  1);
    LLVMInstructionEraseFromParent(back);
}

// In the copy, the counter is its start plus an offset that the block has in common.
static void copy_in_step(const struct candidate *loop, GPtrArray *chain) {
    g_autoptr(GHashTable) copies = map_new();
    LLVMValueRef thread = LLVMGetBasicBlockParent(loop->before);
    ir_copy_blocks(loop->blocks, thread, copies);
    hand_over(loop, copies);
    LLVMBasicBlockRef header = map_get(copies, loop->blocks->pdata[0]), latch = map_get(copies, loop->latch);
    LLVMValueRef first = LLVMGetFirstInstruction(header), branch = LLVMGetBasicBlockTerminator(header);
    LLVMTypeRef type = LLVMTypeOf(loop->counter);
    g_auto(LLVMBuilderRef) builder = ir_builder_before(first);
    LLVMValueRef offset = LLVMBuildPhi(builder, type, "offset");
    LLVMPositionBuilderBefore(builder, LLVMGetBasicBlockTerminator(latch));
    LLVMValueRef step = LLVMBuildTruncOrBitCast(builder, ir_mapped(copies, loop->step), type, "");
    ir_add_incoming(offset, LLVMConstNull(type), loop->before);
    ir_add_incoming(offset, LLVMBuildAdd(builder, offset, step, ""), latch);
    LLVMPositionBuilderBefore(builder, branch);
    LLVMSetCondition(branch, build_test_for_all(builder, loop, chain, copies, offset));
    LLVMPositionBuilderBefore(builder, ir_first_after_phis(header));
    ir_replace(map_get(copies, loop->counter), LLVMBuildAdd(builder, loop->start, offset, "counter"));
    pause_between_turns(header, loop->before, latch);
    ir_prune(thread);
}

// A barrier before the loop shows whether one in it would be reached by all.
static void try_loop(struct candidate *loop) {
    LLVMValueRef trial = build_barrier(LLVMGetBasicBlockTerminator(loop->before));
    g_autoptr(Agreement) agreement = agreement_new(ir_function_of(trial), differs_by_thread, loop->kernel);
    LLVMInstructionEraseFromParent(trial);
    loop->agreement = agreement;
    if (!agreement->is_in_step || !is_common(loop, LLVMGetOperand(loop->test, !loop->side), DEEPEST_INDEX)) return;
    g_autoptr(GPtrArray) chain = find_counter(loop);
    if (chain) copy_in_step(loop, chain);
}

static bool is_worth_trying(LLVMValueRef thread, const struct kernel *kernel) {
    uint64_t private_bytes = 0;
    ir_foreach_instruction(instruction, LLVMGetEntryBasicBlock(thread))
        if (ir_is(instruction, LLVMAlloca)) private_bytes += ir_alloca_bytes(instruction);
    unsigned columns = known_extent(kernel, 0);
    return (!columns || columns > CPU_WARP_SIZE) && private_bytes <= MOST_PRIVATE_BYTES && !is_huge(thread);
}

void run_strided_loops_in_step(LLVMValueRef thread, const struct kernel *kernel) {
    if (kernel->kind != HD_KERNEL_LAUNCH || !is_worth_trying(thread, kernel)) return;
    g_autoptr(Cfg) cfg = cfg_new(thread);
    each(struct cfg_loop *, natural, cfg->loops) {
        g_autoptr(GPtrArray) blocks = list_new();
        struct candidate loop = {.kernel = kernel, .blocks = blocks};
        if (read_loop(cfg, natural, &loop)) try_loop(&loop);
    }
}
