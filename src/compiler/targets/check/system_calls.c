#include "targets/check/system_calls.h"

#include "ir/build.h"
#include "ir/source.h"

// Which operands are the memory and its size. The size is multiplied by `count` unless that is 0.
static const struct {
    const char *names;
    unsigned pointer, size, count;
} transfers[] = {
    {" read write pread pwrite pread64 pwrite64 recv recvfrom send sendto ", 1, 2, 0},
    {" __read_chk __pread_chk __pread64_chk __recv_chk __recvfrom_chk ", 1, 2, 0},
    {" fread fwrite fread_unlocked fwrite_unlocked ", 0, 1, 2},
    {" __fread_chk __fread_unlocked_chk ", 0, 2, 3},
    {" getrandom getentropy ", 0, 1, 0},
};

static bool is_library_function(LLVMValueRef function) {
    return LLVMIsDeclaration(function) || LLVMGetLinkage(function) == LLVMAvailableExternallyLinkage;
}

static LLVMValueRef operand_of_type(LLVMValueRef call, unsigned k, LLVMTypeRef type) {
    return k < LLVMGetNumArgOperands(call) && LLVMTypeOf(LLVMGetOperand(call, k)) == type ? LLVMGetOperand(call, k)
                                                                                          : NULL;
}

static void announce(LLVMValueRef call, size_t k) {
    LLVMValueRef pointer = operand_of_type(call, transfers[k].pointer, ir_pointer());
    LLVMValueRef size = operand_of_type(call, transfers[k].size, ir_int(64));
    LLVMValueRef count = transfers[k].count ? operand_of_type(call, transfers[k].count, ir_int(64)) : ir_i64(1);
    if (!pointer || !size || !count) return;
    LLVMValueRef base = ir_base_pointer(pointer);
    if (LLVMIsAAllocaInst(base) || LLVMIsAConstant(base)) return;
    struct place place = ir_place(call);
    g_auto(LLVMBuilderRef) builder = ir_builder_before(call);
    ir_call_named(builder, "hd_impl_check_system_call", ir_void(),
                  IR_VALUES(pointer, LLVMBuildMul(builder, size, count, ""),
                            ir_string(ir_module_of(call), place.file ? place.file : ""), ir_i32(place.line)));
}

static bool uses_runtime(LLVMModuleRef host) {
    ir_foreach_function(function, host)
        if (LLVMIsDeclaration(function) && LLVMGetFirstUse(function) && g_str_has_prefix(ir_name(function), "hd_impl_"))
            return true;
    return false;
}

void announce_system_calls(LLVMModuleRef host) {
    if (!uses_runtime(host)) return;
    ir_foreach_function(function, host)
        for (size_t k = 0; k < G_N_ELEMENTS(transfers); k++) {
            if (!is_library_function(function) || !word_in(transfers[k].names, ir_name(function))) continue;
            g_autoptr(GPtrArray) users = ir_users(function);
            each(LLVMValueRef, call, users)
                if (LLVMIsAInstruction(call) && ir_callee(call) == function) announce(call, k);
        }
}
