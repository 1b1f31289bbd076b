#include "targets/gpu/origins.h"

#include "ir/build.h"

static LLVMOpcode opcode_of(LLVMValueRef value) {
    return LLVMIsAConstantExpr(value) ? LLVMGetConstOpcode(value) : LLVMGetInstructionOpcode(value);
}

static bool derives_pointer(LLVMValueRef value) {
    LLVMOpcode opcode = opcode_of(value);
    return opcode == LLVMGetElementPtr || opcode == LLVMAddrSpaceCast || opcode == LLVMPHI || opcode == LLVMSelect ||
           opcode == LLVMFreeze;
}

GPtrArray *pointer_origins(LLVMValueRef pointer) {
    GPtrArray *origins = list_new();
    g_autoptr(GPtrArray) pending = list_new();
    g_autoptr(GHashTable) seen = map_new();
    list_add(pending, pointer);
    each(LLVMValueRef, value, pending) {
        if (!set_add(seen, value) || LLVMIsNull(value) || LLVMIsUndef(value)) continue;
        if (!derives_pointer(value)) list_add(origins, value);
        else
            ir_foreach_operand(k, value)
                if (ir_has_kind(LLVMGetOperand(value, k), LLVMPointerTypeKind))
                    list_add(pending, LLVMGetOperand(value, k));
    }
    return origins;
}

bool is_loaded_from(LLVMValueRef value, LLVMValueRef record, uint64_t *offset) {
    if (!ir_is(value, LLVMLoad)) return false;
    LLVMValueRef address = LLVMGetOperand(value, 0);
    for (*offset = 0; ir_is(address, LLVMGetElementPtr); address = LLVMGetOperand(address, 0)) {
        int64_t step;
        if (!ir_constant_offset(ir_module_of(value), address, &step)) return false;
        *offset += (uint64_t)step;
    }
    return address == record;
}

static GPtrArray *derived_pointers(LLVMValueRef pointer) {
    GPtrArray *derived = list_new();
    g_autoptr(GHashTable) seen = map_new();
    list_add(derived, pointer);
    each(LLVMValueRef, value, derived)
        ir_foreach_user(user, value)
            if (derives_pointer(user) && set_add(seen, user)) list_add(derived, user);
    return derived;
}

bool is_followed(LLVMValueRef pointer) {
    g_autoptr(GPtrArray) derived = derived_pointers(pointer);
    each(LLVMValueRef, value, derived)
        ir_foreach_user(user, value)
            if (ir_is(user, LLVMCall) || ir_accessed_pointer(user) == value) return true;
    return false;
}

static bool only_follows(LLVMValueRef user, LLVMValueRef address) {
    if (!LLVMIsAInstruction(user)) return false;
    if (ir_is(user, LLVMICmp) ||
        (ir_callee(user) && LLVMGetIntrinsicID(ir_callee(user)) && ir_has_kind(user, LLVMVoidTypeKind)))
        return true;
    unsigned uses = 0;
    ir_foreach_operand(k, user) uses += LLVMGetOperand(user, k) == address;
    return uses == 1 && ir_accessed_pointer(user) == address;
}

bool address_escapes(LLVMValueRef address, LLVMValueRef function) {
    g_autoptr(GPtrArray) derived = derived_pointers(address);
    each(LLVMValueRef, value, derived)
        ir_foreach_user(user, value) {
            bool is_elsewhere = LLVMIsAInstruction(user) && ir_function_of(user) != function;
            if (!is_elsewhere && !derives_pointer(user) && !only_follows(user, value)) return true;
        }
    return false;
}
