#include "targets/cuda/initialiser.h"

#include "ir/build.h"
#include "ir/edit.h"
#include "ir/passes.h"

static GPtrArray *globals_in(LLVMValueRef constant) {
    g_autoptr(GHashTable) seen = map_new();
    GPtrArray *globals = list_new();
    if (constant) ir_collect_globals(constant, seen, globals);
    return globals;
}

static bool holds_address(LLVMValueRef constant) {
    g_autoptr(GPtrArray) globals = globals_in(constant);
    return globals->len;
}

static bool is_packed(LLVMTypeRef type) {
    if (LLVMGetTypeKind(type) == LLVMArrayTypeKind) return is_packed(LLVMGetElementType(type));
    if (LLVMGetTypeKind(type) != LLVMStructTypeKind) return false;
    for (unsigned k = 0; k < LLVMCountStructElementTypes(type); k++)
        if (is_packed(LLVMStructGetTypeAtIndex(type, k))) return true;
    return LLVMIsPackedStruct(type);
}

// An initial value may hold only aligned addresses of variables that come before it, which those without any can.
static bool needs_initialiser(LLVMValueRef global) {
    g_autoptr(GPtrArray) targets = globals_in(LLVMGetInitializer(global));
    each(LLVMValueRef, target, targets)
        if (holds_address(LLVMGetInitializer(target))) return true;
    return targets->len && is_packed(LLVMGlobalGetValueType(global));
}

// Stores each address in the value, and gives the value without them.
static LLVMValueRef move_addresses(LLVMBuilderRef builder, LLVMValueRef value, LLVMValueRef place) {
    LLVMTypeRef type = LLVMTypeOf(value);
    if (!holds_address(value)) return value;
    if (!LLVMIsAConstantStruct(value) && !LLVMIsAConstantArray(value)) {
        ir_store(builder, value, place, 1);
        return LLVMConstNull(type);
    }
    unsigned count = (unsigned)LLVMGetNumOperands(value);
    g_autofree LLVMValueRef *members = g_new(LLVMValueRef, count);
    for (unsigned k = 0; k < count; k++)
        members[k] = move_addresses(builder, LLVMGetOperand(value, k),
                                    LLVMBuildInBoundsGEP2(builder, type, place, IR_VALUES(ir_i32(0), ir_i32(k)), ""));
    return LLVMIsAConstantArray(value) ? LLVMConstArray2(LLVMGetElementType(type), members, count)
                                       : LLVMConstNamedStruct(type, members, count);
}

const char *build_initialiser(LLVMModuleRef module) {
    g_autoptr(GPtrArray) needy = list_new();
    ir_foreach_global(global, module)
        if (needs_initialiser(global)) list_add(needy, global);
    if (!needy->len) return NULL;
    LLVMValueRef entry = ir_declare(module, "hd0_initialise", ir_void(), NULL, 0);
    LLVMSetFunctionCallConv(entry, LLVMPTXKernelCallConv);
    g_auto(LLVMBuilderRef) builder = ir_builder_at_end(ir_new_block(entry, ""));
    each(LLVMValueRef, global, needy) {
        LLVMSetInitializer(global, move_addresses(builder, LLVMGetInitializer(global), global));
        LLVMSetGlobalConstant(global, false);
    }
    LLVMBuildRetVoid(builder);
    ir_run_function_passes(entry, "infer-alignment", NULL);
    return g_intern_string(ir_name(entry));
}
