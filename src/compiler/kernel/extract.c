#include "kernel/extract.h"

#include "ir/edit.h"
#include "ir/passes.h"
#include "ir/source.h"
#include "kernel/arrivals.h"
#include "kernel/callees.h"
#include "kernel/clauses.h"
#include "kernel/constants.h"
#include "kernel/convergence.h"
#include "kernel/deferral.h"
#include "kernel/device_module.h"
#include "kernel/dispatch.h"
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
#include "kernel/symbols.h"
#include "kernel/variables.h"
#include "kernel/verify.h"
#include "kernel/writes.h"

GPtrArray *outline_all(LLVMModuleRef host, const struct settings *settings) {
    GPtrArray *statements = list_new();
    ir_foreach_function(function, host) {
        if (g_str_has_prefix(ir_name(function), "hd.")) continue;
        restore_source_order(function);
        g_autoptr(GPtrArray) found = find_statements(function, settings->nested_for_warning);
        if (found->len) copy_indirect_parameters(function);
        if (found->len) outline_statements(function, found);
        g_ptr_array_extend(statements, found, NULL, NULL);
    }
    ir_foreach_global(global, host) {
        // The two modules know each other's globals by name.
        if (!*ir_name(global)) ir_rename(global, "hd.unnamed");
        // Clang marks such a variable as a constant if it stands outside a function.
        if (is_shared_variable(global)) LLVMSetGlobalConstant(global, false);
    }
    return statements;
}

static void find_call(struct statement *statement) {
    LLVMUseRef use = LLVMGetFirstUse(statement->body);
    statement->call = use ? LLVMGetUser(use) : NULL;
}

// Sets all that an attempt to build it fills in.
static void reset_kernel(struct kernel *kernel) {
    static const enum hd_kernel_kind kinds[] = {HD_KERNEL_FOR, HD_KERNEL_LAUNCH, HD_KERNEL_EVAL};
    const struct statement *statement = kernel->statement;
    size_t length;
    struct place unknown = {g_intern_string(LLVMGetSourceFileName(ir_module_of(statement->call), &length)), 0, 0};
    *kernel = (struct kernel){.statement = statement,
                              .kind = kinds[statement->kind],
                              .place = statement->place.file ? statement->place : unknown,
                              .function = source_name(ir_name(ir_function_of(statement->call))),
                              .constants = map_new(),
                              .twins = map_new(),
                              .variables = list_new(),
                              .shared_variables = list_new(),
                              .reductions = list_new(),
                              .result_alignment = 1,
                              .number = kernel->number,
                              .warp_size = kernel->warp_size,
                              .callees = kernel->callees};
    reset_callees(kernel);
    for (; statement && statement->kind == STATEMENT_FOR; statement = statement->merged) kernel->dimensions++;
    if (kernel->kind == HD_KERNEL_EVAL)
        for (int axis = 0; axis < 3; axis++) kernel->block[axis] = (struct known){true, 1};
}

GPtrArray *find_kernels(LLVMModuleRef host, GPtrArray *statements, unsigned warp_size) {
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
        struct kernel kernel = {.statement = statement, .number = statement_at, .warp_size = warp_size};
        reset_kernel(&kernel);
        list_add(kernels, g_memdup2(&kernel, sizeof kernel));
    }
    return kernels;
}

LLVMValueRef written_in(const struct kernel *kernel) { return ir_function_of(kernel->statement->call); }

// The kernels of one function stand together.
static void build_all_parts(GPtrArray *kernels, LLVMModuleRef device) {
    for (unsigned next = 0; next < kernels->len;) {
        LLVMValueRef function = written_in(kernels->pdata[next]);
        g_autoptr(GPtrArray) together = list_new();
        while (next < kernels->len && written_in(kernels->pdata[next]) == function)
            list_add(together, kernels->pdata[next++]);
        g_autoptr(GHashTable) declarations = ir_declarations(function);
        find_constants(function, together, device);
        each(struct kernel *, kernel, together) {
            read_clauses(kernel, declarations, device);
            build_parts(kernel, device, declarations);
        }
    }
}

GPtrArray *all_parts(GPtrArray *kernels, LLVMModuleRef device) {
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
    if (error_count() > errors_before || kernel->callees->must_retry) return;
    if (kernel->is_deferred) {
        check_writes(kernel);
        return;
    }
    for (int part = 0; part < PART_COUNT; part++) {
        LLVMValueRef function = kernel_part(kernel, device, part);
        if (!function) continue;
        lower_library_calls(function);
        lower_failures(function);
        ir_foreach_in_function(instruction, function) kernel->prints |= is_print(instruction);
    }
    capture_globals(kernel, host, device);
    check_partial_results(kernel);
    check_writes(kernel);
    if (error_count() == errors_before && !kernel->callees->must_retry) lay_out_variables(kernel, device);
}

static GPtrArray *part_names(const struct kernel *kernel) {
    GPtrArray *names = list_new();
    for (int part = 0; part < PART_COUNT && kernel->parts[part]; part++) list_add(names, kernel->parts[part]);
    return names;
}

static void defer_incomplete(GPtrArray *kernels, LLVMModuleRef device) {
    each(struct kernel *, kernel, kernels) {
        g_autoptr(GPtrArray) names = part_names(kernel);
        kernel->is_deferred |= any_needs_link(device, names);
    }
}

static void prepare_functions(const struct extraction *extraction, const struct settings *settings) {
    LLVMModuleRef device = extraction->device;
    g_autoptr(GPtrArray) roots = all_parts(extraction->kernels, device);
    // Their order does not matter, so the map may be read whole.
    g_autoptr(GList) lists = extraction->taken ? g_hash_table_get_values(extraction->taken) : NULL;
    for (const GList *names = lists; names; names = names->next)
        each(const char *, name, (GPtrArray *)names->data) list_add(roots, LLVMGetNamedFunction(device, name));
    reduce_to_device_code(device, roots);
    expand_initialisers(device);
    describe_primitives(device);
    mark_convergence(device);
    if (settings->debug == DEBUG_FULL) ir_label_lines(device);
}

static bool must_retry(GPtrArray *kernels) {
    each(struct kernel *, kernel, kernels)
        if (kernel->callees->must_retry) return true;
    return false;
}

static void attempt(LLVMModuleRef host, const struct settings *settings, const struct extraction *extraction) {
    LLVMModuleRef device = extraction->device;
    GPtrArray *kernels = extraction->kernels;
    g_autofree char *library = g_build_filename(settings->library_directory, "common.bc", NULL);
    build_all_parts(kernels, device);
    if (error_count() || !ir_link_library(device, library)) return;
    prepare_functions(extraction, settings);
    inline_kernels(device, kernels);
    if (!error_count()) dispatch_calls(device, kernels, extraction->taken);
    if (error_count()) return;
    if (!extraction->taken) defer_incomplete(kernels, device);
    each(struct kernel *, kernel, kernels) settle_kernel(kernel, host, device);
    if (!error_count() && !must_retry(kernels)) check_private_variables(kernels);
}

static void set_deferred_aside(struct extraction *extraction) {
    g_autoptr(GPtrArray) all = extraction->kernels;
    g_autoptr(GPtrArray) names = list_new();
    extraction->kernels = list_new();
    each(struct kernel *, kernel, all) {
        list_add(kernel->is_deferred ? extraction->deferred : extraction->kernels, kernel);
        if (kernel->is_deferred) g_ptr_array_extend_and_steal(names, part_names(kernel));
    }
    g_autoptr(GPtrArray) declarations = reached_declarations(extraction->device, names);
    each(LLVMValueRef, declaration, declarations) list_add(extraction->needed, g_intern_string(ir_name(declaration)));
}

static bool has_pointer_calls(LLVMModuleRef module) {
    ir_foreach_function(function, module)
        ir_foreach_in_function(instruction, function)
            if (is_pointer_call(instruction) || ir_is(instruction, LLVMInvoke)) return true;
    return false;
}

bool build_device_module(LLVMModuleRef host, const struct settings *settings, struct extraction *extraction) {
    LLVMModuleRef untouched = has_pointer_calls(extraction->device) ? LLVMCloneModule(extraction->device) : NULL;
    for (attempt(host, settings, extraction); !error_count() && must_retry(extraction->kernels);
         attempt(host, settings, extraction)) {
        LLVMDisposeModule(extraction->device);
        extraction->device = LLVMCloneModule(untouched);
        each(struct kernel *, kernel, extraction->kernels) reset_kernel(kernel);
    }
    if (untouched) LLVMDisposeModule(untouched);
    if (error_count()) return false;
    if (!extraction->taken) set_deferred_aside(extraction);
    LLVMModuleRef device = extraction->device;
    ir_replace_calls(device, MARKER_LAUNCH_ONLY, NULL);
    ir_replace_calls(device, OVERRUN_HOLD, NULL);
    ir_replace_calls(device, PINNED_WARP_SIZE, NULL);
    describe_primitives(device);
    each(struct kernel *, kernel, extraction->kernels) {
        warn_of_left_out(kernel);
        settle_arrivals(kernel_part(kernel, device, PART_THREAD), kernel);
    }
    g_autoptr(GPtrArray) parts = all_parts(extraction->kernels, device);
    keep_only(device, parts);
    return true;
}

bool extract_kernels(LLVMModuleRef host, const struct settings *settings, struct extraction *extraction) {
    g_autoptr(GPtrArray) statements = outline_all(host, settings);
    if (error_count()) return false;
    *extraction = (struct extraction){.deferred = list_new(), .needed = list_new()};
    extraction->device = statements->len ? LLVMCloneModule(host) : NULL;
    extraction->kernels = find_kernels(host, statements, settings->warp_size);
    if (extraction->kernels->len && !build_device_module(host, settings, extraction)) return false;
    if (!extraction->kernels->len) g_clear_pointer(&extraction->device, LLVMDisposeModule);
    return true;
}
