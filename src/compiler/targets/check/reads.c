// Clang and SROA name the values that they make for these purposes.
#include "targets/check/reads.h"

static bool is_stored_back(LLVMValueRef load) {
    for (LLVMValueRef next = load; next; next = LLVMGetNextInstruction(next))
        if (ir_is(next, LLVMStore) && LLVMGetOperand(next, 1) == LLVMGetOperand(load, 0)) return true;
    return false;
}

unsigned flags_of_load(LLVMValueRef load) {
    bool is_part = g_str_has_prefix(ir_name(load), "bf.load") || ir_has_kind(load, LLVMVectorTypeKind);
    if (is_part && is_stored_back(load)) return HD_CHECK_MAY_BE_UNSET;
    // A load through a phi moves to the end of each block before it, which may also lead elsewhere.
    bool is_hoisted = strstr(ir_name(load), "sroa.speculate.load") &&
                      (LLVMGetNumSuccessors(ir_terminator_beside(load)) > 1 ||
                       (LLVMGetFirstUse(load) && ir_is(LLVMGetUser(LLVMGetFirstUse(load)), LLVMSelect)));
    return is_hoisted ? HD_CHECK_SPECULATIVE : 0;
}

// A struct that is passed in registers is read as a struct that has no name.
bool is_piece_of_copy(LLVMValueRef read) {
    if (!ir_is(read, LLVMLoad)) return LLVMIsAMemCpyInst(read);
    LLVMValueRef pointer = LLVMGetOperand(read, 0);
    if (strstr(ir_name(read), "copyload") || strstr(ir_name(pointer), "sroa_idx")) return true;
    LLVMTypeRef whole = ir_base_pointer(pointer) != pointer ? LLVMGetGEPSourceElementType(pointer) : NULL;
    return whole && LLVMGetTypeKind(whole) == LLVMStructTypeKind && LLVMIsLiteralStruct(whole);
}

bool acts_as_atomic(LLVMValueRef load) {
    enum { MOST_VALUES = 32 };
    g_autoptr(GPtrArray) values = list_new();
    list_add(values, load);
    each(LLVMValueRef, value, values)
        ir_foreach_user(user, value) {
            if (ir_is(user, LLVMAtomicCmpXchg) && LLVMGetOperand(user, 1) == value) return true;
            if ((ir_is(user, LLVMPHI) || ir_is(user, LLVMBitCast)) && values->len < MOST_VALUES)
                list_add_once(values, user);
        }
    return LLVMGetVolatile(load);
}
