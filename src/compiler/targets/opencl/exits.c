#include "targets/opencl/exits.h"

#include "ir/build.h"
#include "ir/cfg.h"
#include "ir/edit.h"

void end_bounds(LLVMValueRef entry) {
    LLVMValueRef marker = ir_declare(LLVMGetGlobalParent(entry), END_OF_BOUNDS, ir_void(), NULL, 0);
    ir_add_attributes(marker, LLVMAttributeFunctionIndex, "nounwind willreturn");
    ir_set_memory(marker, IR_MEMORY_HIDDEN);
    if (ir_function_calls(entry, END_OF_BOUNDS)) return;
    g_auto(LLVMBuilderRef) builder = ir_builder_at_entry(entry);
    ir_call(builder, marker, NULL, 0);
}

static void add_with_predecessors(GHashTable *ending, struct cfg_block *last) {
    g_autoptr(GPtrArray) found = list_new();
    list_add(found, last);
    each(struct cfg_block *, block, found)
        if (set_add(ending, block)) g_ptr_array_extend(found, block->predecessors, NULL, NULL);
}

// The test is volatile, or a driver would move it out of the loop.
static void add_exit(LLVMBasicBlockRef block) {
    LLVMValueRef function = LLVMGetBasicBlockParent(block), branch = LLVMGetBasicBlockTerminator(block);
    LLVMTypeRef result = LLVMGetReturnType(LLVMGlobalGetValueType(function));
    LLVMBasicBlockRef before = ir_split_before(branch), exit = ir_new_block(function, "");
    LLVMInstructionEraseFromParent(LLVMGetBasicBlockTerminator(before));
    g_auto(LLVMBuilderRef) builder = ir_builder_at_end(before);
    LLVMValueRef never = ir_local(function, ir_int(32), "never");
    LLVMBuildStore(builder, ir_i32(0), never);
    LLVMValueRef value = ir_load_local(builder, never);
    LLVMSetVolatile(value, true);
    LLVMBuildCondBr(builder, LLVMBuildIsNull(builder, value, ""), LLVMGetInstructionParent(branch), exit);
    LLVMPositionBuilderAtEnd(builder, exit);
    LLVMBuildRet(builder, result == ir_void() ? NULL : LLVMConstNull(result));
}

void open_endless_loops(LLVMValueRef function) {
    g_autoptr(Cfg) cfg = cfg_new(function);
    g_autoptr(GHashTable) ending = map_new();
    each(struct cfg_block *, block, cfg->blocks)
        if (!block->successors->len) add_with_predecessors(ending, block);
    for (unsigned k = cfg->blocks->len; k--;) {
        struct cfg_block *block = cfg->blocks->pdata[k];
        if (set_has(ending, block)) continue;
        add_with_predecessors(ending, block);
        add_exit(block->block);
    }
}
