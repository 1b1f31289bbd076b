#include "targets/cpu/store_order.h"

#include "targets/cpu/widener.h"

static void split(LLVMValueRef store, unsigned parts, unsigned register_bytes) {
    g_auto(LLVMBuilderRef) builder = ir_builder_before(store);
    LLVMValueRef value = LLVMGetOperand(store, 0);
    unsigned lanes = LLVMGetVectorSize(LLVMTypeOf(value)) / parts;
    for (unsigned k = 0; k < parts; k++)
        ir_store(builder, build_slice(builder, value, k * lanes, 1, lanes),
                 ir_offset(builder, LLVMGetOperand(store, 1), k * register_bytes),
                 MIN(LLVMGetAlignment(store), register_bytes));
    LLVMInstructionEraseFromParent(store);
}

// What is aligned to a register is the thread's own, and in the cache.
void store_in_ascending_order(LLVMValueRef function, unsigned register_bytes) {
    ir_foreach_in_function(store, function) {
        if (!ir_is(store, LLVMStore) || !ir_has_kind(LLVMGetOperand(store, 0), LLVMVectorTypeKind) ||
            !is_plain_access(store) || LLVMGetAlignment(store) >= register_bytes)
            continue;
        uint64_t bytes = ir_accessed_bytes(store), parts = bytes / register_bytes;
        if (parts > 1 && bytes % register_bytes == 0 &&
            LLVMGetVectorSize(LLVMTypeOf(LLVMGetOperand(store, 0))) % parts == 0)
            split(store, (unsigned)parts, register_bytes);
    }
}
