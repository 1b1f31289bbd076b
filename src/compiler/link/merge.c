#include "link/merge.h"

#include <llvm-c/Comdat.h>
#include <llvm-c/DebugInfo.h>
#include <llvm-c/Linker.h>

#include "ir/build.h"
#include "ir/edit.h"
#include "ir/passes.h"
#include "ir/source.h"
#include "kernel/symbols.h"
#include "kernel/verify.h"

LLVMModuleRef new_module_like(LLVMModuleRef module) {
    LLVMModuleRef like = LLVMModuleCreateWithNameInContext("kernels", ir_context());
    LLVMSetTarget(like, LLVMGetTarget(module));
    LLVMSetDataLayout(like, LLVMGetDataLayoutStr(module));
    return like;
}

static void make_declaration(LLVMValueRef global) {
    if (LLVMIsAFunction(global)) {
        ir_delete_body(global);
        if (LLVMHasPersonalityFn(global)) LLVMSetPersonalityFn(global, NULL);
    } else if (LLVMIsAGlobalVariable(global)) {
        LLVMSetInitializer(global, NULL);
        LLVMSetLinkage(global, LLVMExternalLinkage);
    } else {
        g_autofree char *name = g_strdup(ir_name(global));
        ir_rename(global, "");
        LLVMReplaceAllUsesWith(global, declare_like(LLVMGetGlobalParent(global), global, name));
        LLVMSetLinkage(global, LLVMInternalLinkage);
    }
}

static void keep(LLVMValueRef global, const struct unit *unit) {
    LLVMLinkage linkage = LLVMGetLinkage(global);
    if (linkage != LLVMPrivateLinkage && linkage != LLVMAvailableExternallyLinkage)
        LLVMSetLinkage(global, LLVMExternalLinkage);
    // A variable's value comes from the host, at the launch.
    if (LLVMIsAGlobalVariable(global) && !LLVMIsGlobalConstant(global))
        LLVMSetInitializer(global, LLVMConstNull(LLVMGlobalGetValueType(global)));
    if (!LLVMIsAFunction(global) || !unit->header.warp_size) return;
    g_auto(LLVMBuilderRef) builder = ir_builder_at_entry(global);
    LLVMMetadataRef subprogram = LLVMGetSubprogram(global);
    if (subprogram)
        LLVMSetCurrentDebugLocation2(
            builder,
            LLVMDIBuilderCreateDebugLocation(ir_context(), LLVMDISubprogramGetLine(subprogram), 0, subprogram, NULL));
    ir_call_named(builder, PINNED_WARP_SIZE, ir_void(), IR_VALUES(ir_i32((int64_t)unit->header.warp_size)));
}

// The notes of --coverage name the file's own compile unit.
static void forget_coverage(LLVMModuleRef module) {
    g_autoptr(GPtrArray) notes = ir_named_metadata(module, "llvm.gcov");
    each(LLVMValueRef, note, notes)
        for (unsigned k = 0; k < LLVMGetMDNodeNumOperands(note); k++) LLVMReplaceMDNodeOperandWith(note, k, NULL);
}

static void prune(const struct loaded_unit *loaded, GHashTable *reached, LLVMMetadataRef compile_unit) {
    LLVMModuleRef module = loaded->module;
    LLVMSetModuleInlineAsm2(module, "", 0);
    ir_relax_module_flags(module);
    forget_coverage(module);
    ir_move_to_compile_unit(module, compile_unit);
    g_autoptr(GPtrArray) globals = globals_of_module(module);
    each(LLVMValueRef, global, globals) {
        if (LLVMIsAFunction(global) || LLVMIsAGlobalVariable(global)) LLVMSetComdat(global, NULL);
        LLVMSetVisibility(global, LLVMDefaultVisibility);
        if (set_has(reached, global)) keep(global, loaded->unit);
        else if (LLVMGetLinkage(global) == LLVMAppendingLinkage) LLVMDeleteGlobal(global);
        else if (!LLVMIsDeclaration(global) && !has_local_linkage(global)) make_declaration(global);
    }
    ir_run_passes(module, "globaldce", NULL);
}

// By halves, since each link takes time for all that its first module holds.
static LLVMModuleRef join(struct loaded_unit **units, unsigned count) {
    if (count == 1) return units[0]->module;
    LLVMModuleRef first = join(units, count / 2);
    LLVMLinkModules2(first, join(units + count / 2, count - count / 2));
    return first;
}

// One for all files: gdb 13 cannot read code that was inlined from another, and a file's own lists all its globals.
static LLVMMetadataRef new_compile_unit(LLVMModuleRef module) {
    LLVMDIBuilderRef debug = LLVMCreateDIBuilder(module);
    LLVMMetadataRef file = LLVMDIBuilderCreateFile(debug, "kernels", strlen("kernels"), ".", 1);
    LLVMMetadataRef unit =
        LLVMDIBuilderCreateCompileUnit(debug, LLVMDWARFSourceLanguageC11, file, "hdcc", strlen("hdcc"), true, "", 0, 0,
                                       "", 0, LLVMDWARFEmissionFull, 0, false, false, "", 0, "", 0);
    LLVMDIBuilderFinalize(debug);
    LLVMDisposeDIBuilder(debug);
    return unit;
}

LLVMModuleRef merge_units(const struct gathering *gathering) {
    struct loaded_unit **units = (struct loaded_unit **)gathering->units->pdata;
    LLVMModuleRef merged = new_module_like(units[0]->module);
    LLVMMetadataRef compile_unit = new_compile_unit(merged);
    each(struct loaded_unit *, loaded, gathering->units) prune(loaded, gathering->reached, compile_unit);
    LLVMLinkModules2(merged, join(units, gathering->units->len));
    ir_run_passes(merged, "strip-dead-debug-info", NULL);
    return merged;
}
