#include "targets/gpu/spaces.h"

#include <stddef.h>

#include "ir/build.h"
#include "ir/passes.h"
#include "targets/gpu/origins.h"

bool own_memory_escapes(LLVMValueRef entry) {
    for (LLVMValueRef parameter = LLVMGetFirstParam(entry); parameter; parameter = LLVMGetNextParam(parameter))
        if (address_escapes(parameter, entry)) return true;
    ir_foreach_in_function(instruction, entry)
        if (ir_is(instruction, LLVMAlloca) && address_escapes(instruction, entry)) return true;
    ir_foreach_global(global, LLVMGetGlobalParent(entry))
        if (LLVMGetPointerAddressSpace(LLVMTypeOf(global)) == SPACE_SHARED && address_escapes(global, entry))
            return true;
    return false;
}

bool comes_from_host(LLVMValueRef value) {
    return ir_is(value, LLVMLoad) && LLVMIsAArgument(ir_base_pointer(LLVMGetOperand(value, 0)));
}

static void declare_global(LLVMValueRef pointer) {
    g_auto(LLVMBuilderRef) builder = ir_builder_before(LLVMGetNextInstruction(pointer));
    LLVMValueRef global =
        LLVMBuildAddrSpaceCast(builder, pointer, LLVMPointerTypeInContext(ir_context(), SPACE_GLOBAL), "");
    LLVMReplaceAllUsesWith(pointer, LLVMBuildAddrSpaceCast(builder, global, ir_pointer(), ""));
    LLVMSetOperand(global, 0, pointer);
}

// LLVM 22.1 leaves a phi without an operand if that is derived from generic constants alone (llvm-project pull request
// 205749). A frozen constant is none.
static void freeze_constant_bases(LLVMValueRef instruction) {
    bool is_step = ir_is(instruction, LLVMGetElementPtr);
    if (LLVMTypeOf(instruction) != ir_pointer() ||
        !(is_step || ir_is(instruction, LLVMPHI) || ir_is(instruction, LLVMSelect)))
        return;
    ir_foreach_operand(k, instruction) {
        LLVMValueRef base = LLVMGetOperand(instruction, k);
        bool is_table = LLVMIsAConstant(base) && LLVMIsAGlobalVariable(ir_base_pointer(base));
        if (!is_table && !(is_step && k == 0 && (LLVMIsNull(base) || LLVMIsUndef(base)))) continue;
        g_auto(LLVMBuilderRef) builder = ir_builder_at_entry(ir_function_of(instruction));
        LLVMSetOperand(instruction, k, LLVMBuildFreeze(builder, base, ""));
        if (is_table) declare_global(LLVMGetOperand(instruction, k));
    }
}

void infer_global_pointers(LLVMValueRef entry, LLVMTargetMachineRef machine) {
    bool may_be_own = own_memory_escapes(entry);
    ir_foreach_in_function(value, entry) {
        bool is_new_pointer =
            LLVMTypeOf(value) == ir_pointer() && (ir_is(value, LLVMLoad) || ir_is(value, LLVMIntToPtr));
        if (is_new_pointer && (!may_be_own || comes_from_host(value))) declare_global(value);
        freeze_constant_bases(value);
    }
    ir_run_function_passes(entry, "infer-address-spaces", machine);
}

static void add_pointer(struct gpu_kernel *built, uint64_t offset, LLVMModuleRef host) {
    each(struct variable *, variable, built->kernel->variables) {
        if (variable->role != ROLE_CAPTURED || offset - variable->offset >= variable->bytes) continue;
        LLVMValueRef words[IR_WORDS(struct hd_gpu_pointer)];
        IR_FIELD(words, struct hd_gpu_pointer, variable) = ir_string(host, variable->name);
        IR_FIELD(words, struct hd_gpu_pointer, offset) = ir_i64((int64_t)offset);
        for (size_t k = 0; k < G_N_ELEMENTS(words); k++) list_add(built->pointers, words[k]);
    }
}

void find_followed_pointers(struct gpu_kernel *built, LLVMValueRef thread, LLVMModuleRef host) {
    g_autoptr(GHashTable) seen = map_new();
    ir_foreach_in_function(value, thread) {
        uint64_t offset;
        if (LLVMTypeOf(value) == ir_pointer() && is_loaded_from(value, LLVMGetParam(thread, 0), &offset) &&
            is_followed(value) && set_add(seen, ir_i64((int64_t)offset)))
            add_pointer(built, offset, host);
    }
}
