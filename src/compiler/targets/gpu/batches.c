// Iterations may run in any order, but neither LLVM nor the driver knows it, so they keep each load behind the stores
// of the iteration before. Here each instruction is repeated for every iteration before the next one is begun.
#include "targets/gpu/batches.h"

#include "device/gpu/plan.h"
#include "ir/build.h"
#include "ir/edit.h"
#include "kernel/thread_passes.h"

enum { ARGUMENTS, PARTIAL, INDICES, GAP };
// On an H100, copying floats took 224, 190, 179 and 181 us with 1, 2, 4 and 8 iterations a thread. The other limits
// keep the benchmarks' loops within 40 registers.
enum {
    MOST_RAW_INSTRUCTIONS = 600,
    MOST_INSTRUCTIONS = 200,
    MOST_RESULT_BYTES = 64,
    MOST_LOADED_WORDS = 64, // each takes a register
    LOOP_BATCH = 4,
    REDUCTION_BATCH = 8, // a reduction has few warps, so each must do more
};

// With the partial result in a variable, a test such as that of a maximum becomes a choice of values.
static void keep_partial_locally(LLVMValueRef function, const struct kernel *kernel) {
    LLVMValueRef partial = LLVMGetParam(function, PARTIAL);
    LLVMValueRef local = ir_local_bytes(function, kernel->result_bytes, kernel->result_alignment, "partial");
    LLVMReplaceAllUsesWith(partial, local);
    g_auto(LLVMBuilderRef) builder = ir_builder_at_entry(function);
    ir_copy(builder, local, partial, kernel->result_bytes, kernel->result_alignment);
    ir_foreach_in_function(instruction, function) {
        if (!ir_is(instruction, LLVMRet)) continue;
        LLVMPositionBuilderBefore(builder, instruction);
        ir_copy(builder, partial, local, kernel->result_bytes, kernel->result_alignment);
    }
}

// A body with other calls spends its time in them, and would only grow.
static bool is_cheap_call(LLVMValueRef call) {
    return g_regex_match_simple(
        "^llvm\\.(assume|fmuladd|fma|fabs|sqrt|copysign|minnum|maxnum|[su]min|[su]max|abs|fsh[lr]|"
        "ctpop|bswap)(\\.|$)",
        ir_callee_name(call), 0, 0);
}

// No load may pass a fence.
static bool can_overlap(LLVMValueRef instruction) {
    if (ir_is(instruction, LLVMCall)) return is_cheap_call(instruction);
    if (ir_is(instruction, LLVMAtomicCmpXchg) || ir_is(instruction, LLVMFence)) return false;
    if (ir_accessed_pointer(instruction)) return LLVMGetOrdering(instruction) <= LLVMAtomicOrderingMonotonic;
    return !ir_is(instruction, LLVMAlloca);
}

static bool accesses(LLVMValueRef instruction, unsigned parameter) {
    LLVMValueRef pointer = ir_accessed_pointer(instruction);
    return pointer && ir_base_pointer(pointer) == LLVMGetParam(ir_function_of(instruction), parameter);
}

// Adds to `ordered` what depends on the partial result, which each iteration must update in its turn. Gives how many
// registers the body loads, or 0 if it is not fit for a batch.
static unsigned survey(LLVMValueRef body, GHashTable *ordered) {
    if (LLVMCountBasicBlocks(body) > 1 || ir_instruction_count(body) > MOST_INSTRUCTIONS ||
        !ir_is(LLVMGetBasicBlockTerminator(LLVMGetEntryBasicBlock(body)), LLVMRet))
        return 0;
    unsigned words = 0;
    ir_foreach_in_function(instruction, body) {
        if (!can_overlap(instruction)) return 0;
        ir_foreach_operand(k, instruction) {
            LLVMValueRef operand = LLVMGetOperand(instruction, k);
            if (operand == LLVMGetParam(body, PARTIAL) || set_has(ordered, operand)) set_add(ordered, instruction);
        }
        if (!ir_accessed_pointer(instruction) || accesses(instruction, PARTIAL)) continue;
        if (set_has(ordered, instruction)) return 0;
        if (!accesses(instruction, ARGUMENTS) && !accesses(instruction, INDICES) && !ir_is(instruction, LLVMStore))
            words += (unsigned)(ir_accessed_bytes(instruction) + 3) / 4;
    }
    return MAX(words, 1);
}

static void repeat(LLVMBuilderRef builder, LLVMValueRef instruction, GHashTable *map) {
    LLVMValueRef copy = ir_insert_copy(builder, instruction);
    ir_foreach_operand(k, copy) LLVMSetOperand(copy, k, ir_mapped(map, LLVMGetOperand(copy, k)));
    map_put(map, instruction, copy);
}

static LLVMValueRef indices_of_turn(LLVMBuilderRef builder, const struct kernel *kernel, unsigned turn) {
    LLVMValueRef batch = ir_current_function(builder);
    uint64_t bytes = kernel->dimensions * sizeof(int64_t);
    LLVMValueRef indices = ir_local_bytes(batch, bytes, 8, "indices");
    ir_copy(builder, indices, LLVMGetParam(batch, INDICES), bytes, 8);
    LLVMValueRef index =
        ir_offset(builder, indices, 8 * (int64_t)gpu_batch_axis(kernel->dimensions, kernel->reductions->len));
    LLVMValueRef distance = LLVMBuildMul(builder, LLVMGetParam(batch, GAP), ir_i64(turn), "");
    ir_store(builder, LLVMBuildAdd(builder, ir_load(builder, ir_int(64), index, 8), distance, ""), index, 8);
    return indices;
}

static const char *interleave(const struct kernel *kernel, LLVMValueRef body, GHashTable *ordered, unsigned size) {
    LLVMTypeRef type =
        LLVMFunctionType(ir_void(), IR_TYPES(ir_pointer(), ir_pointer(), ir_pointer(), ir_int(64)), false);
    LLVMValueRef batch = LLVMAddFunction(LLVMGetGlobalParent(body), "hd.batch", type);
    g_auto(LLVMBuilderRef) builder = ir_builder_at_end(ir_new_block(batch, "entry"));
    g_autoptr(GPtrArray) maps = g_ptr_array_new_with_free_func((GDestroyNotify)g_hash_table_unref);
    for (unsigned turn = 0; turn < size; turn++) {
        list_add(maps, map_new());
        for (unsigned k = 0; k < INDICES; k++)
            map_put(maps->pdata[turn], LLVMGetParam(body, k), LLVMGetParam(batch, k));
        map_put(maps->pdata[turn], LLVMGetParam(body, INDICES), indices_of_turn(builder, kernel, turn));
    }
    ir_foreach_in_function(instruction, body)
        for (unsigned turn = 0; turn < size && !set_has(ordered, instruction) && !ir_is(instruction, LLVMRet); turn++)
            repeat(builder, instruction, maps->pdata[turn]);
    for (unsigned turn = 0; turn < size; turn++)
        ir_foreach_in_function(instruction, body)
            if (set_has(ordered, instruction)) repeat(builder, instruction, maps->pdata[turn]);
    LLVMBuildRetVoid(builder);
    return g_intern_string(ir_name(batch));
}

struct batch build_batch(const struct kernel *kernel, LLVMModuleRef module, LLVMTargetMachineRef machine) {
    LLVMValueRef thread = kernel_part(kernel, module, PART_THREAD);
    struct batch batch = {NULL, 1};
    if (kernel->kind != HD_KERNEL_FOR || kernel->sized_at_launch || kernel->result_bytes > MOST_RESULT_BYTES ||
        ir_instruction_count(thread) > MOST_RAW_INSTRUCTIONS)
        return batch;
    bool reduces = kernel->reductions->len;
    g_autoptr(GHashTable) copies = map_new();
    g_autoptr(GHashTable) ordered = map_new();
    LLVMValueRef body = ir_copy_function(thread, copies);
    if (reduces) keep_partial_locally(body, kernel);
    optimise_thread(body, machine);
    unsigned words = survey(body, ordered);
    while (words && batch.size < (reduces ? REDUCTION_BATCH : LOOP_BATCH) &&
           2 * batch.size * words <= MOST_LOADED_WORDS)
        batch.size *= 2;
    if (batch.size > 1) batch.function = interleave(kernel, body, ordered, batch.size);
    LLVMDeleteFunction(body);
    return batch;
}
