#include "kernel/overruns.h"

#include "ir/build.h"
#include "ir/passes.h"
#include "kernel/variables.h"

static bool overruns(LLVMValueRef access, LLVMValueRef pointer) {
    LLVMModuleRef module = ir_module_of(access);
    int64_t offset = 0, step;
    uint64_t room, bytes = ir_accessed_bytes(access);
    for (LLVMValueRef base = ir_base_pointer(pointer); pointer != base; pointer = LLVMGetOperand(pointer, 0)) {
        if (!ir_constant_offset(module, pointer, &step)) return false;
        offset = (int64_t)((uint64_t)offset + (uint64_t)step);
    }
    return bytes && is_variable_address(pointer, &room) && ((uint64_t)offset > room || bytes > room - (uint64_t)offset);
}

static void hold_if_overrun(LLVMValueRef access, LLVMValueRef pointer) {
    if (!LLVMIsAAllocaInst(ir_base_pointer(pointer)) || !overruns(access, pointer)) return;
    g_auto(LLVMBuilderRef) builder = ir_builder_before(access);
    ir_call_named(builder, OVERRUN_HOLD, ir_void(), IR_VALUES(ir_base_pointer(pointer)));
}

static bool reads_table(LLVMValueRef instruction) {
    if (!ir_is(instruction, LLVMLoad) || LLVMGetVolatile(instruction)) return false;
    LLVMValueRef base = LLVMIsAGlobalVariable(ir_base_pointer(LLVMGetOperand(instruction, 0)));
    return base && LLVMIsGlobalConstant(base) && LLVMGetInitializer(base);
}

void hold_overruns(LLVMValueRef function) {
    ir_run_function_passes(function, "mem2reg,unreachableblockelim", NULL);
    unsigned mark = ir_metadata_kind(OVERRUN_HOLD);
    // A volatile load is not folded.
    ir_foreach_in_function(load, function) {
        if (!reads_table(load)) continue;
        LLVMSetVolatile(load, true);
        ir_mark(load, OVERRUN_HOLD);
    }
    ir_run_function_passes(function, "sccp,unreachableblockelim", NULL);
    ir_foreach_in_function(access, function) {
        LLVMValueRef pointer = LLVMIsAMemIntrinsic(access) ? LLVMGetOperand(access, 0) : ir_accessed_pointer(access);
        if (!pointer) continue;
        hold_if_overrun(access, pointer);
        if (LLVMIsAMemCpyInst(access) || LLVMIsAMemMoveInst(access)) hold_if_overrun(access, LLVMGetOperand(access, 1));
        if (!LLVMGetMetadata(access, mark)) continue;
        LLVMSetMetadata(access, mark, NULL);
        LLVMSetVolatile(access, overruns(access, pointer));
    }
}
