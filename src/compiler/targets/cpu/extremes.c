#include "targets/cpu/extremes.h"

#include <math.h>

#include "ir/build.h"
#include "ir/edit.h"

static bool is_extreme(LLVMValueRef value) {
    const char *name = ir_callee_name(value);
    return g_str_has_prefix(name, "llvm.maxnum.") || g_str_has_prefix(name, "llvm.minnum.");
}

static bool is_number(LLVMValueRef value, GHashTable *numbers) {
    LLVMBool is_rounded = false;
    return LLVMIsAConstantFP(value) ? !isnan(LLVMConstRealGetDouble(value, &is_rounded)) : set_has(numbers, value);
}

static bool stays_number(LLVMValueRef value, GHashTable *numbers) {
    unsigned count = is_extreme(value) ? 2 : (unsigned)LLVMGetNumOperands(value), found = 0;
    for (unsigned k = 0; k < count; k++) found += is_number(LLVMGetOperand(value, k), numbers);
    return is_extreme(value) ? found > 0 : found + ir_is(value, LLVMSelect) == count;
}

// All are taken to be numbers, until something that may be NaN reaches them.
void simplify_extremes(LLVMValueRef function) {
    g_autoptr(GPtrArray) extremes = list_new(), pending = list_new();
    g_autoptr(GHashTable) numbers = map_new();
    ir_foreach_in_function(value, function) {
        if (!ir_has_kind(value, LLVMFloatTypeKind) && !ir_has_kind(value, LLVMDoubleTypeKind)) continue;
        if (is_extreme(value)) list_add(extremes, value);
        if (is_extreme(value) || ir_is(value, LLVMPHI) || ir_is(value, LLVMSelect))
            set_add(numbers, value), list_add(pending, value);
    }
    each(LLVMValueRef, value, pending)
        if (set_has(numbers, value) && !stays_number(value, numbers) && g_hash_table_remove(numbers, value))
            ir_foreach_user(user, value) list_add(pending, user);
    each(LLVMValueRef, call, extremes) {
        if (!set_has(numbers, call)) continue;
        unsigned side = !is_number(LLVMGetOperand(call, 0), numbers);
        LLVMValueRef number = LLVMGetOperand(call, side), other = LLVMGetOperand(call, !side);
        g_auto(LLVMBuilderRef) builder = ir_builder_before(call);
        LLVMRealPredicate wins = g_str_has_prefix(ir_callee_name(call), "llvm.max") ? LLVMRealOGT : LLVMRealOLT;
        LLVMValueRef choice =
            LLVMBuildSelect(builder, LLVMBuildFCmp(builder, wins, other, number, ""), other, number, "");
        set_add(numbers, choice);
        g_hash_table_remove(numbers, call);
        ir_replace(call, choice);
    }
}
