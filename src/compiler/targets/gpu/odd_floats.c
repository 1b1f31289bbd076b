#include "targets/gpu/odd_floats.h"

#include "diagnostics.h"
#include "ir/build.h"
#include "ir/passes.h"

static bool is_long_double(LLVMTypeRef type) {
    return LLVMGetTypeKind(type) == LLVMX86_FP80TypeKind || LLVMGetTypeKind(type) == LLVMFP128TypeKind;
}

static bool holds_long_double(LLVMTypeRef type) {
    if (LLVMGetTypeKind(type) == LLVMArrayTypeKind) return holds_long_double(LLVMGetElementType(type));
    for (unsigned k = 0; LLVMGetTypeKind(type) == LLVMStructTypeKind && k < LLVMCountStructElementTypes(type); k++)
        if (holds_long_double(LLVMStructGetTypeAtIndex(type, k))) return true;
    return is_long_double(type);
}

static LLVMTypeRef integer_like(LLVMTargetDataRef layout, LLVMTypeRef type) {
    return ir_int((unsigned)LLVMSizeOfTypeInBits(layout, type));
}

LLVMValueRef without_long_doubles(LLVMTargetDataRef layout, LLVMValueRef constant) {
    LLVMTypeRef type = LLVMTypeOf(constant);
    if (is_long_double(type)) return LLVMConstBitCast(constant, integer_like(layout, type));
    if (!holds_long_double(type)) return constant;
    g_autoptr(GPtrArray) members = list_new();
    for (LLVMValueRef member; (member = LLVMGetAggregateElement(constant, members->len));)
        list_add(members, without_long_doubles(layout, member));
    bool is_packed = LLVMGetTypeKind(type) == LLVMStructTypeKind && LLVMIsPackedStruct(type);
    return LLVMConstStructInContext(ir_context(), (LLVMValueRef *)members->pdata, members->len, is_packed);
}

static void hide_in_constant(LLVMModuleRef module, LLVMValueRef global) {
    LLVMValueRef old = LLVMGetInitializer(global);
    bool is_half = ir_has_kind(old, LLVMHalfTypeKind) || ir_has_kind(old, LLVMBFloatTypeKind);
    LLVMValueRef value =
        is_half ? LLVMConstBitCast(old, ir_int(16)) : without_long_doubles(LLVMGetModuleDataLayout(module), old);
    if (value == old) return;
    LLVMValueRef other =
        LLVMAddGlobalInAddressSpace(module, LLVMTypeOf(value), "", LLVMGetPointerAddressSpace(LLVMTypeOf(global)));
    LLVMSetInitializer(other, value);
    LLVMSetGlobalConstant(other, true);
    LLVMSetLinkage(other, LLVMPrivateLinkage);
    LLVMSetAlignment(other, LLVMGetAlignment(global));
    LLVMReplaceAllUsesWith(global, other);
    LLVMDeleteGlobal(global);
}

// A kernel may not compute with one, so it can only have been loaded or chosen.
static LLVMValueRef bits_of(LLVMValueRef value, LLVMTypeRef integer, GHashTable *done) {
    if (!LLVMIsAInstruction(value)) return LLVMConstBitCast(value, integer);
    if (map_get(done, value)) return map_get(done, value);
    g_auto(LLVMBuilderRef) builder = ir_builder_before(value);
    LLVMValueRef first = LLVMGetOperand(value, 0), bits;
    if (ir_is(value, LLVMPHI)) {
        map_put(done, value, bits = LLVMBuildPhi(builder, integer, ""));
        for (unsigned k = 0; k < LLVMCountIncoming(value); k++)
            ir_add_incoming(bits, bits_of(LLVMGetIncomingValue(value, k), integer, done),
                            LLVMGetIncomingBlock(value, k));
    } else if (ir_is(value, LLVMSelect)) {
        bits = LLVMBuildSelect(builder, first, bits_of(LLVMGetOperand(value, 1), integer, done),
                               bits_of(LLVMGetOperand(value, 2), integer, done), "");
    } else if (ir_is(value, LLVMLoad)) {
        bits = ir_load(builder, integer, first, LLVMGetAlignment(value));
    } else if (ir_is(value, LLVMFreeze)) {
        bits = LLVMBuildFreeze(builder, bits_of(first, integer, done), "");
    } else if (ir_is(value, LLVMBitCast)) {
        bits = LLVMBuildBitCast(builder, first, integer, "");
    } else {
        internal_error("a long double comes from %s", LLVMPrintValueToString(value));
    }
    map_put(done, value, bits);
    return bits;
}

static void hide_in_function(LLVMValueRef function) {
    LLVMTargetDataRef layout = LLVMGetModuleDataLayout(LLVMGetGlobalParent(function));
    g_autoptr(GHashTable) done = map_new();
    ir_foreach_in_function(user, function) {
        if (!ir_is(user, LLVMStore) && !ir_is(user, LLVMBitCast)) continue;
        LLVMValueRef value = LLVMGetOperand(user, 0);
        if (is_long_double(LLVMTypeOf(value)))
            LLVMSetOperand(user, 0, bits_of(value, integer_like(layout, LLVMTypeOf(value)), done));
    }
    if (g_hash_table_size(done)) ir_run_function_passes(function, "adce", NULL);
}

void hide_odd_floats(LLVMModuleRef module) {
    ir_foreach_global(global, module)
        if (LLVMGetInitializer(global)) hide_in_constant(module, global);
    ir_foreach_function(function, module) hide_in_function(function);
}
