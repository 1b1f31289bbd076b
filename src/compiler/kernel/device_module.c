#include "kernel/device_module.h"

#include <llvm-c/Comdat.h>

#include "ir/edit.h"
#include "ir/passes.h"
#include "kernel/primitives.h"
#include "kernel/sides.h"

bool may_be_replaced(LLVMValueRef global) {
    LLVMLinkage linkage = LLVMGetLinkage(global);
    return linkage == LLVMWeakAnyLinkage || linkage == LLVMLinkOnceAnyLinkage || linkage == LLVMCommonLinkage;
}

// A definition that the linker may replace becomes a declaration: its body says nothing certain.
static void hide(LLVMValueRef global) {
    LLVMSetComdat(global, NULL);
    if (may_be_replaced(global) && LLVMIsAFunction(global)) {
        ir_delete_body(global);
    } else if (may_be_replaced(global)) {
        LLVMSetInitializer(global, NULL);
        LLVMSetLinkage(global, LLVMExternalLinkage);
    } else if (!LLVMIsDeclaration(global) && LLVMGetLinkage(global) != LLVMPrivateLinkage) {
        LLVMSetVisibility(global, LLVMDefaultVisibility);
        LLVMSetLinkage(global, LLVMInternalLinkage);
    }
}

void keep_only(LLVMModuleRef module, GPtrArray *roots) {
    g_autoptr(GHashTable) kept = map_new();
    each(LLVMValueRef, root, roots) set_add(kept, root);
    ir_foreach_function(function, module)
        if (!set_has(kept, function)) hide(function);
    ir_foreach_global(global, module) {
        if (LLVMGetLinkage(global) == LLVMAppendingLinkage) LLVMDeleteGlobal(global);
        else if (!set_has(kept, global)) hide(global);
    }
    ir_run_passes(module, "globaldce", NULL);
}

static void resolve_aliases(LLVMModuleRef module) {
    for (LLVMValueRef alias = LLVMGetFirstGlobalAlias(module); alias; alias = LLVMGetNextGlobalAlias(alias)) {
        if (!may_be_replaced(alias)) LLVMReplaceAllUsesWith(alias, LLVMAliasGetAliasee(alias));
        LLVMSetLinkage(alias, LLVMInternalLinkage);
    }
    for (LLVMValueRef ifunc = LLVMGetFirstGlobalIFunc(module); ifunc; ifunc = LLVMGetNextGlobalIFunc(ifunc))
        LLVMSetLinkage(ifunc, LLVMInternalLinkage);
}

void remove_host_attributes(LLVMValueRef function) {
    unsigned count = LLVMGetAttributeCountAtIndex(function, LLVMAttributeFunctionIndex);
    g_autofree LLVMAttributeRef *attributes = g_new0(LLVMAttributeRef, count + 1);
    LLVMGetAttributesAtIndex(function, LLVMAttributeFunctionIndex, attributes);
    for (unsigned k = 0; k < count; k++) {
        if (LLVMIsStringAttribute(attributes[k])) {
            unsigned length;
            const char *key = LLVMGetStringAttributeKind(attributes[k], &length);
            LLVMRemoveStringAttributeAtIndex(function, LLVMAttributeFunctionIndex, key, length);
        } else if (!LLVMIsDeclaration(function)) {
            LLVMRemoveEnumAttributeAtIndex(function, LLVMAttributeFunctionIndex,
                                           LLVMGetEnumAttributeKind(attributes[k]));
        }
    }
}

static bool is_sanitizer_handler(LLVMBasicBlockRef block) {
    const char *name = LLVMGetBasicBlockName(block);
    LLVMValueRef first = LLVMGetFirstInstruction(block);
    // Outlining leaves a bare dead end in place of a trap.
    return g_str_has_prefix(name, "handler.") || ir_calls(first, "llvm.ubsantrap") ||
           (g_str_has_prefix(name, "unreachable") && ir_is(first, LLVMUnreachable));
}

static bool is_instrumentation(const char *callee) {
    return g_str_has_prefix(callee, "llvm.instrprof") || g_str_has_prefix(callee, "__ubsan_handle_") ||
           g_str_equal(callee, "__asan_handle_no_return");
}

// In `int v; if (lane == 0) v = f(); v = hd_shfl(v, 0);` most lanes pass a value that nothing has set. If that counted
// as undefined behaviour, LLVM would send every lane into the `if`.
static void allow_unset_values(LLVMValueRef instruction) {
    if (ir_is(instruction, LLVMLoad)) LLVMSetMetadata(instruction, ir_metadata_kind("noundef"), NULL);
    if (!ir_calls(instruction, PRIMITIVE_SHUFFLE32) && !ir_calls(instruction, PRIMITIVE_SHUFFLE64)) return;
    for (unsigned index = LLVMAttributeReturnIndex; index <= 1; index++) {
        LLVMRemoveCallSiteEnumAttribute(instruction, index, ir_attribute_kind("noundef"));
        LLVMRemoveEnumAttributeAtIndex(ir_callee(instruction), index, ir_attribute_kind("noundef"));
    }
}

static void adapt_instructions(LLVMValueRef function) {
    ir_foreach_in_function(instruction, function) {
        allow_unset_values(instruction);
        if (is_instrumentation(ir_callee_name(instruction))) {
            LLVMInstructionEraseFromParent(instruction);
        } else if (ir_is(instruction, LLVMCall)) {
            // A `const` or `pure` helper may still vote, and `noinline` is no reason to leave a call in a kernel.
            LLVMRemoveCallSiteEnumAttribute(instruction, LLVMAttributeFunctionIndex, ir_attribute_kind("noinline"));
            LLVMRemoveCallSiteEnumAttribute(instruction, LLVMAttributeFunctionIndex, ir_attribute_kind("memory"));
        } else if (ir_is(instruction, LLVMBr) && LLVMIsConditional(instruction) &&
                   is_sanitizer_handler(LLVMGetSuccessor(instruction, 1))) {
            ir_jump_instead(instruction, LLVMGetSuccessor(instruction, 0));
        }
    }
    ir_prune(function);
}

void reduce_to_device_code(LLVMModuleRef module, GPtrArray *roots) {
    LLVMSetModuleInlineAsm2(module, "", 0);
    resolve_aliases(module);
    fold_side(module, SIDE_DEVICE);
    keep_only(module, roots);
    ir_run_passes(module, "function(lower-invoke)", NULL);
    ir_foreach_function(function, module) {
        if (!LLVMGetIntrinsicID(function)) remove_host_attributes(function);
        if (LLVMIsDeclaration(function)) continue;
        if (LLVMHasPersonalityFn(function)) LLVMSetPersonalityFn(function, NULL);
        adapt_instructions(function);
    }
}
