#include "targets/opencl/exits.h"

#include "ir/build.h"

void end_bounds(LLVMValueRef entry) {
    LLVMValueRef marker = ir_declare(LLVMGetGlobalParent(entry), END_OF_BOUNDS, ir_void(), NULL, 0);
    ir_add_attributes(marker, LLVMAttributeFunctionIndex, "nounwind willreturn");
    ir_set_memory(marker, IR_MEMORY_HIDDEN);
    if (ir_function_calls(entry, END_OF_BOUNDS)) return;
    g_auto(LLVMBuilderRef) builder = ir_builder_at_entry(entry);
    ir_call(builder, marker, NULL, 0);
}
