#include "kernel/extract.h"

#include "ir/edit.h"
#include "ir/passes.h"
#include "ir/source.h"
#include "kernel/arrivals.h"
#include "kernel/clauses.h"
#include "kernel/constants.h"
#include "kernel/convergence.h"
#include "kernel/device_module.h"
#include "kernel/failures.h"
#include "kernel/globals.h"
#include "kernel/host.h"
#include "kernel/indirect_parameters.h"
#include "kernel/inline.h"
#include "kernel/library.h"
#include "kernel/markers.h"
#include "kernel/outline.h"
#include "kernel/overruns.h"
#include "kernel/partials.h"
#include "kernel/parts.h"
#include "kernel/primitives.h"
#include "kernel/privacy.h"
#include "kernel/sides.h"
#include "kernel/variables.h"
#include "kernel/verify.h"
#include "kernel/writes.h"

static GPtrArray *outline_all(LLVMModuleRef host, const struct settings *settings) {
    GPtrArray *statements = list_new();
    ir_foreach_function(function, host) {
        if (g_str_has_prefix(ir_name(function), "hd.")) continue;
        restore_source_order(function);
        g_autoptr(GPtrArray) found = find_statements(function, settings->nested_for_warning);
        if (found->len) copy_indirect_parameters(function);
        if (found->len) outline_statements(function, found);
        g_ptr_array_extend(statements, found, NULL, NULL);
    }
    return statements;
}

static void find_call(struct statement *statement) {
    LLVMUseRef use = LLVMGetFirstUse(statement->body);
    statement->call = use ? LLVMGetUser(use) : NULL;
}

static struct kernel *new_kernel(const struct statement *statement, LLVMModuleRef host) {
    static const enum hd_kernel_kind kinds[] = {HD_KERNEL_FOR, HD_KERNEL_LAUNCH, HD_KERNEL_EVAL};
    size_t length;
    struct place unknown = {g_intern_string(LLVMGetSourceFileName(host, &length)), 0, 0};
    struct kernel *kernel = g_new0(struct kernel, 1);
    *kernel = (struct kernel){.statement = statement,
                              .kind = kinds[statement->kind],
                              .place = statement->place.file ? statement->place : unknown,
                              .function = g_intern_string(ir_name(ir_function_of(statement->call))),
                              .constants = map_new(),
                              .twins = map_new(),
                              .variables = list_new(),
                              .shared_variables = list_new(),
                              .reductions = list_new(),
                              .result_alignment = 1};
    for (; statement && statement->kind == STATEMENT_FOR; statement = statement->merged) kernel->dimensions++;
    if (kernel->kind == HD_KERNEL_EVAL)
        for (int axis = 0; axis < 3; axis++) kernel->block[axis] = (struct known){true, 1};
    return kernel;
}

// A statement is a kernel if host code can reach it; the others only ever run as loops inside a thread.
static GPtrArray *find_kernels(LLVMModuleRef host, GPtrArray *statements) {
    ir_foreach_function(function, host)
        if (g_str_has_prefix(ir_name(function), "hd.body")) ir_delete_body(function);
    fold_side(host, SIDE_HOST);
    remove_unused_functions(host);
    GPtrArray *kernels = list_new();
    each(struct statement *, statement, statements) {
        find_call(statement);
        if (!statement->call) continue;
        each(struct clause *, clause, statement->clauses)
            if (clause->combiner) find_call(clause->combiner);
        list_add(kernels, new_kernel(statement, host));
    }
    return kernels;
}

// The kernels of one function stand together.
static void build_all_parts(GPtrArray *kernels, LLVMModuleRef device) {
    for (unsigned next = 0; next < kernels->len;) {
        const struct kernel *first = kernels->pdata[next];
        g_autoptr(GPtrArray) together = list_new();
        while (next < kernels->len && ((struct kernel *)kernels->pdata[next])->function == first->function)
            list_add(together, kernels->pdata[next++]);
        LLVMValueRef function = ir_function_of(first->statement->call);
        g_autoptr(GHashTable) declarations = ir_declarations(function);
        find_constants(function, together, device);
        each(struct kernel *, kernel, together) {
            read_clauses(kernel, declarations, device);
            build_parts(kernel, device, declarations);
        }
    }
}

static GPtrArray *all_parts(GPtrArray *kernels, LLVMModuleRef device) {
    GPtrArray *parts = list_new();
    each(struct kernel *, kernel, kernels)
        for (int part = 0; part < PART_COUNT; part++)
            if (kernel->parts[part]) list_add(parts, kernel_part(kernel, device, part));
    return parts;
}

static void settle_kernel(struct kernel *kernel, LLVMModuleRef host, LLVMModuleRef device) {
    unsigned errors_before = error_count();
    for (int part = 0; part < PART_COUNT; part++)
        if (kernel->parts[part]) verify_kernel_part(kernel, part, kernel_part(kernel, device, part));
    if (error_count() > errors_before) return;
    for (int part = 0; part < PART_COUNT; part++) {
        LLVMValueRef function = kernel_part(kernel, device, part);
        if (!function) continue;
        lower_library_calls(function);
        lower_failures(function);
        kernel->prints |= ir_function_calls(function, "printf") || ir_function_calls(function, "__printf_chk");
    }
    capture_globals(kernel, host, device);
    check_partial_results(kernel);
    check_writes(kernel);
    if (error_count() == errors_before) lay_out_variables(kernel, device);
}

static bool build_device_module(LLVMModuleRef host, const struct settings *settings, struct extraction *extraction) {
    LLVMModuleRef device = extraction->device;
    g_autofree char *library = g_build_filename(settings->library_directory, "common.bc", NULL);
    build_all_parts(extraction->kernels, device);
    if (error_count() || !ir_link_library(device, library)) return false;
    g_autoptr(GPtrArray) parts = all_parts(extraction->kernels, device);
    reduce_to_device_code(device, parts);
    expand_initialisers(device);
    describe_primitives(device);
    mark_convergence(device);
    if (settings->debug == DEBUG_FULL) ir_label_lines(device);
    inline_kernels(device, extraction->kernels);
    if (error_count()) return false;
    each(struct kernel *, kernel, extraction->kernels) settle_kernel(kernel, host, device);
    if (!error_count()) check_private_variables(extraction->kernels);
    if (error_count()) return false;
    ir_replace_calls(device, MARKER_LAUNCH_ONLY, NULL);
    ir_replace_calls(device, OVERRUN_HOLD, NULL);
    describe_primitives(device);
    each(struct kernel *, kernel, extraction->kernels)
        settle_arrivals(kernel_part(kernel, device, PART_THREAD), kernel);
    keep_only(device, parts);
    return true;
}

bool extract_kernels(LLVMModuleRef host, const struct settings *settings, struct extraction *extraction) {
    g_autoptr(GPtrArray) statements = outline_all(host, settings);
    if (error_count()) return false;
    ir_foreach_global(global, host) {
        // The two modules know each other's globals by name.
        if (!*ir_name(global)) ir_rename(global, "hd.unnamed");
        // Clang marks such a variable as a constant if it stands outside a function.
        if (is_shared_variable(global)) LLVMSetGlobalConstant(global, false);
    }
    extraction->device = statements->len ? LLVMCloneModule(host) : NULL;
    extraction->kernels = find_kernels(host, statements);
    if (extraction->kernels->len) return build_device_module(host, settings, extraction);
    g_clear_pointer(&extraction->device, LLVMDisposeModule);
    return true;
}
