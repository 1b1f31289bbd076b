#include "targets/cpu/streaming.h"

#include <stddef.h>

#include "ir/cfg.h"
#include "ir/edit.h"
#include "kernel/primitives.h"
#include "targets/cpu/widener.h"

enum { LINE_BYTES = 64, MOST_STREAMS = 4 }; // a core has few buffers in which to combine such stores

bool may_stream(LLVMValueRef thread) {
    g_autoptr(Cfg) cfg = cfg_new(thread);
    ir_foreach_in_function(instruction, thread) {
        bool is_plain = ir_is(instruction, LLVMLoad) || ir_is(instruction, LLVMStore)
                            ? is_plain_access(instruction)
                            : !ir_accessed_pointer(instruction) && !ir_is(instruction, LLVMFence);
        if (!is_plain || calls_primitive_with(instruction, PRIMITIVE_ORDERS_MEMORY)) return false;
    }
    return !cfg->loops->len;
}

static bool is_read(LLVMValueRef pointer) {
    ir_foreach_user(user, pointer) {
        bool is_write = ir_is(user, LLVMStore) || g_str_has_prefix(ir_callee_name(user), "llvm.masked.store");
        if (ir_is(user, LLVMGetElementPtr) ? is_read(user) : !is_write) return true;
    }
    return false;
}

static bool fills_lines_of_output(LLVMValueRef store, const Cfg *cfg) {
    if (!ir_is(store, LLVMStore) || !ir_has_kind(LLVMGetOperand(store, 0), LLVMVectorTypeKind) ||
        ir_accessed_bytes(store) % LINE_BYTES)
        return false;
    const struct cfg_block *block = cfg_find(cfg, LLVMGetInstructionParent(store));
    LLVMValueRef base = ir_base_pointer(LLVMGetOperand(store, 1));
    return block && block->loop && ir_is(base, LLVMLoad) &&
           ir_base_pointer(LLVMGetOperand(base, 0)) == LLVMGetParam(ir_function_of(store), ENTRY_ARGUMENTS) &&
           !is_read(base);
}

// `forbidden` has the bits that a streamed address must lack.
static void add_streaming_form(LLVMValueRef store, LLVMValueRef forbidden) {
    LLVMValueRef function = ir_function_of(store), next = LLVMGetNextInstruction(store);
    ir_split_before(next);
    LLVMBasicBlockRef plain = LLVMGetInstructionParent(store), streamed = ir_new_block(function, "streamed");
    g_auto(LLVMBuilderRef) builder = ir_open_before(store);
    LLVMValueRef address = LLVMBuildPtrToInt(builder, LLVMGetOperand(store, 1), ir_int(64), "");
    LLVMBuildCondBr(builder, LLVMBuildIsNotNull(builder, LLVMBuildAnd(builder, address, forbidden, ""), ""), plain,
                    streamed);
    LLVMPositionBuilderAtEnd(builder, streamed);
    LLVMValueRef copy = ir_insert_copy(builder, store);
    LLVMSetAlignment(copy, LINE_BYTES);
    LLVMSetMetadata(copy, ir_metadata_kind("nontemporal"), LLVMMDNodeInContext(ir_context(), IR_VALUES(ir_i32(1))));
    LLVMBuildBr(builder, LLVMGetInstructionParent(next));
}

// Nothing else orders such stores before the news that the work is done.
static void fence_before(LLVMValueRef exit, LLVMValueRef streams) {
    LLVMBasicBlockRef after = LLVMGetInstructionParent(exit), fence = ir_new_block(ir_function_of(exit), "fence");
    g_auto(LLVMBuilderRef) builder = ir_open_before(exit);
    LLVMBuildCondBr(builder, streams, fence, after);
    LLVMPositionBuilderAtEnd(builder, fence);
    LLVMBuildFence(builder, LLVMAtomicOrderingSequentiallyConsistent, false, "");
    LLVMBuildBr(builder, after);
}

void stream_outputs(LLVMValueRef entry) {
    g_autoptr(Cfg) cfg = cfg_new(entry);
    g_autoptr(GPtrArray) stores = list_new(), arrays = list_new(), exits = list_new();
    uint64_t bytes = 0;
    ir_foreach_in_function(instruction, entry) {
        if (ir_is(instruction, LLVMRet)) list_add(exits, instruction);
        if (!fills_lines_of_output(instruction, cfg)) continue;
        list_add(stores, instruction);
        if (list_has(arrays, ir_base_pointer(LLVMGetOperand(instruction, 1)))) continue;
        list_add(arrays, ir_base_pointer(LLVMGetOperand(instruction, 1)));
        bytes += ir_accessed_bytes(instruction) / LLVMGetVectorSize(LLVMTypeOf(LLVMGetOperand(instruction, 0)));
    }
    if (!stores->len || arrays->len > MOST_STREAMS) return;
    g_auto(LLVMBuilderRef) builder = ir_builder_at_entry(entry);
    LLVMValueRef share =
        ir_offset(builder, LLVMGetParam(entry, ENTRY_SCRATCH), offsetof(struct hd_cpu_scratch, cache_share));
    LLVMValueRef streams =
        LLVMBuildICmp(builder, LLVMIntULE, ir_load(builder, ir_int(64), share, 8), ir_i64((int64_t)bytes), "");
    LLVMValueRef forbidden = LLVMBuildSelect(builder, streams, ir_i64(LINE_BYTES - 1), ir_i64(-1), "");
    each(LLVMValueRef, store, stores) add_streaming_form(store, forbidden);
    each(LLVMValueRef, exit, exits) fence_before(exit, streams);
}
