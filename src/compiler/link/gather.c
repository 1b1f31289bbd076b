#include "link/gather.h"

#include <llvm-c/BitReader.h>
#include <stdlib.h>

#include "ir/edit.h"
#include "kernel/device_module.h"
#include "kernel/extract.h"
#include "kernel/sides.h"
#include "kernel/symbols.h"
#include "kernel/verify.h"

struct walk {
    const struct program *program;
    const struct settings *settings;
    struct gathering *gathering;
    GHashTable *loaded;   // by unit, and by module
    GHashTable *seen;     // constants
    GPtrArray *mentioned; // globals, in the order of the walk
};

bool is_deferred_in(const struct unit *unit, const struct kernel *kernel) {
    return set_has(unit->deferred, GSIZE_TO_POINTER(kernel->number));
}

static LLVMModuleRef parse_unit(const struct unit *unit) {
    // LLVM's reader may crash on damaged bitcode.
    if (!check_bitcode(unit)) exit(EXIT_FAILURE);
    LLVMMemoryBufferRef buffer =
        LLVMCreateMemoryBufferWithMemoryRangeCopy(unit->bitcode, unit->header.bitcode_bytes, "");
    LLVMModuleRef module = NULL;
    if (LLVMParseBitcodeInContext2(ir_context(), buffer, &module)) internal_error("cannot read an object's bitcode");
    LLVMDisposeMemoryBuffer(buffer);
    return module;
}

static void qualify_statics(LLVMModuleRef module, const char *id) {
    g_autoptr(GPtrArray) globals = globals_of_module(module);
    each(LLVMValueRef, global, globals)
        if (LLVMGetLinkage(global) == LLVMInternalLinkage) ir_rename(global, qualified_name(ir_name(global), id));
}

// Whether a variable can be private depends on all the kernels of its function.
static GPtrArray *kernels_to_build(const struct unit *unit, LLVMModuleRef host, GPtrArray *statements) {
    ir_foreach_function(function, host)
        if (!LLVMIsDeclaration(function)) LLVMSetLinkage(function, LLVMExternalLinkage);
    g_autoptr(GPtrArray) all = find_kernels(host, statements, (unsigned)unit->header.warp_size);
    g_autoptr(GHashTable) functions = map_new();
    GPtrArray *kernels = list_new();
    each(struct kernel *, kernel, all)
        if (is_deferred_in(unit, kernel)) set_add(functions, written_in(kernel));
    each(struct kernel *, kernel, all)
        if (set_has(functions, written_in(kernel))) list_add(kernels, kernel);
    return kernels;
}

static struct loaded_unit *load(const struct walk *walk, const struct unit *unit) {
    struct loaded_unit *loaded = map_get(walk->loaded, unit);
    if (loaded) return loaded;
    LLVMModuleRef module = parse_unit(unit);
    ir_foreach_global(variable, module)
        if (!LLVMIsGlobalConstant(variable) && is_frozen(variable)) LLVMSetGlobalConstant(variable, true);
    struct settings quiet = *walk->settings;
    quiet.nested_for_warning = WARNINGS_HIDDEN;
    g_autoptr(GPtrArray) statements = outline_all(module, &quiet);
    qualify_statics(module, unit->id);
    loaded = g_new(struct loaded_unit, 1);
    loaded->unit = unit;
    loaded->module = unit->header.deferred_count ? LLVMCloneModule(module) : module;
    loaded->kernels = unit->header.deferred_count ? kernels_to_build(unit, module, statements) : list_new();
    fold_side(loaded->module, SIDE_DEVICE);
    map_put(walk->loaded, unit, loaded);
    map_put(walk->loaded, loaded->module, loaded);
    list_add(walk->gathering->units, loaded);
    return loaded;
}

static void mention(const struct walk *walk, LLVMValueRef value) {
    if (value) ir_collect_globals(value, walk->seen, walk->mentioned);
}

// Gives the definition that the linker chose, or NULL. The linker is not asked to look for an optional one.
static LLVMValueRef resolve(const struct walk *walk, const char *name, bool is_optional) {
    name = g_intern_string(name);
    bool is_ours = is_device_function(name) || g_str_has_prefix(name, "hd_") || g_str_has_prefix(name, "llvm.");
    if ((is_optional || is_ours) && !map_get(walk->program->definitions, name)) return NULL;
    const struct unit *unit = defining_unit(walk->program, name, walk->gathering->wanted);
    return unit ? find_symbol(load(walk, unit)->module, name) : NULL;
}

static void mention_callees(const struct walk *walk, LLVMValueRef call) {
    const char *signature = signature_of(type_called(call));
    GPtrArray *names = map_get(walk->program->taken, signature);
    if (!names || set_has(walk->gathering->taken, signature)) return;
    map_put(walk->gathering->taken, signature, names);
    each(const char *, name, names) mention(walk, resolve(walk, name, true));
}

static void visit_function(const struct walk *walk, LLVMValueRef function) {
    ir_foreach_in_function(instruction, function) {
        ir_foreach_operand(k, instruction) mention(walk, LLVMGetOperand(instruction, k));
        if (is_pointer_call(instruction) || (ir_is(instruction, LLVMInvoke) && !ir_callee(instruction)))
            mention_callees(walk, instruction);
    }
}

static void refuse_repeated(LLVMValueRef variable) {
    size_t length;
    error_at(NOWHERE, "a kernel uses the static '%s' of '%s', and two objects were compiled alike from that file",
             ir_name(variable), LLVMGetSourceFileName(LLVMGetGlobalParent(variable), &length));
    remedy("link only one of them");
}

static void visit(const struct walk *walk, LLVMValueRef global) {
    bool is_own = has_local_linkage(global) || LLVMGetLinkage(global) == LLVMAvailableExternallyLinkage;
    LLVMValueRef definition =
        is_own ? global : resolve(walk, ir_name(global), LLVMGetLinkage(global) == LLVMExternalWeakLinkage);
    mention(walk, definition);
    if (definition != global || LLVMIsAGlobalIFunc(global)) return;
    // The body of a weak function counts only where the linker chose it.
    if (LLVMIsAGlobalAlias(global) && may_be_replaced(ir_base_pointer(LLVMAliasGetAliasee(global)))) return;
    set_add(walk->gathering->reached, global);
    const struct loaded_unit *loaded = map_get(walk->loaded, LLVMGetGlobalParent(global));
    if (LLVMIsAFunction(global)) visit_function(walk, global);
    else if (LLVMIsAGlobalAlias(global)) mention(walk, LLVMAliasGetAliasee(global));
    else if (LLVMIsGlobalConstant(global)) mention(walk, LLVMGetInitializer(global));
    else if (loaded->unit->is_repeated && LLVMGetLinkage(global) == LLVMInternalLinkage && !is_shared_variable(global))
        refuse_repeated(global);
}

static void mention_bodies(const struct walk *walk, const struct loaded_unit *loaded) {
    each(struct kernel *, kernel, loaded->kernels) {
        mention(walk, LLVMGetNamedFunction(loaded->module, ir_name(kernel->statement->body)));
        each(struct clause *, clause, kernel->statement->clauses)
            if (clause->combiner) mention(walk, LLVMGetNamedFunction(loaded->module, ir_name(clause->combiner->body)));
    }
}

bool gather(const struct program *program, const struct settings *settings, struct gathering *gathering) {
    *gathering = (struct gathering){list_new(), map_new(), map_new(), list_new()};
    g_autoptr(GHashTable) loaded = map_new();
    g_autoptr(GHashTable) seen = map_new();
    g_autoptr(GPtrArray) mentioned = list_new();
    struct walk walk = {program, settings, gathering, loaded, seen, mentioned};
    each(struct unit *, unit, program->units)
        if (unit->header.deferred_count) mention_bodies(&walk, load(&walk, unit));
    each(LLVMValueRef, global, mentioned) visit(&walk, global);
    return !error_count();
}
