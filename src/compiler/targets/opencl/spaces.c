#include "targets/opencl/spaces.h"

#include "targets/gpu/spaces.h"

enum { UNKNOWN = -1 };

static int known_storage(GHashTable *inferred, LLVMValueRef pointer) {
    if (!LLVMIsAConstant(pointer)) return GPOINTER_TO_INT(map_get(inferred, pointer)) - 1;
    if (LLVMIsUndef(pointer)) return UNKNOWN;
    if (LLVMIsAConstantExpr(pointer) && LLVMGetConstOpcode(pointer) != LLVMIntToPtr)
        return known_storage(inferred, LLVMGetOperand(pointer, 0));
    if (LLVMIsAConstantExpr(pointer) && !LLVMIsAConstantInt(LLVMGetOperand(pointer, 0))) return STORAGE_GENERIC;
    return LLVMGetPointerAddressSpace(LLVMTypeOf(pointer)) == SPACE_SHARED ? STORAGE_LOCAL : STORAGE_GLOBAL;
}

enum storage storage_of(GHashTable *inferred, LLVMValueRef pointer) {
    int storage = known_storage(inferred, pointer);
    return storage == UNKNOWN ? STORAGE_GLOBAL : (enum storage)storage;
}

static int derive_storage(GHashTable *inferred, LLVMValueRef pointer, bool may_be_own) {
    if (ir_is(pointer, LLVMAlloca)) return STORAGE_PRIVATE;
    if (ir_is(pointer, LLVMCall)) return STORAGE_GENERIC;
    if (ir_is(pointer, LLVMLoad) || ir_is(pointer, LLVMIntToPtr)) return may_be_own ? STORAGE_GENERIC : STORAGE_GLOBAL;
    int merged = UNKNOWN;
    ir_foreach_operand(k, pointer) {
        LLVMValueRef source = LLVMGetOperand(pointer, k);
        int storage = ir_has_kind(source, LLVMPointerTypeKind) ? known_storage(inferred, source) : UNKNOWN;
        if (storage != UNKNOWN) merged = merged == UNKNOWN || merged == storage ? storage : STORAGE_GENERIC;
    }
    return merged;
}

GHashTable *infer_storage(LLVMValueRef function, bool is_entry) {
    GHashTable *inferred = map_new();
    for (unsigned k = 0; k < LLVMCountParams(function); k++) {
        bool is_copy = LLVMGetEnumAttributeAtIndex(function, k + 1, ir_attribute_kind("byval"));
        enum storage storage = !is_entry ? STORAGE_GENERIC : is_copy ? STORAGE_PRIVATE : STORAGE_GLOBAL;
        map_put(inferred, LLVMGetParam(function, k), GINT_TO_POINTER(storage + 1));
    }
    bool may_be_own = !is_entry || own_memory_escapes(function);
    for (bool changed = true; changed;) {
        changed = false;
        ir_foreach_in_function(pointer, function) {
            if (!ir_has_kind(pointer, LLVMPointerTypeKind)) continue;
            int storage = derive_storage(inferred, pointer, may_be_own && !(is_entry && comes_from_host(pointer)));
            changed |= storage != known_storage(inferred, pointer);
            map_put(inferred, pointer, GINT_TO_POINTER(storage + 1));
        }
    }
    return inferred;
}
