#include "targets/check/check.h"

#include <llvm-c/DebugInfo.h>
#include <stddef.h>

#include "ir/build.h"
#include "ir/edit.h"
#include "ir/passes.h"
#include "kernel/device_module.h"
#include "targets/check/accesses.h"
#include "targets/check/arithmetic.h"
#include "targets/check/debugging.h"
#include "targets/check/stops.h"
#include "targets/check/system_calls.h"

static void add_entries(struct tables *tables, enum debug_level debug, GPtrArray *entries) {
    for (int part = 0; part < PART_COUNT; part++) {
        if (!tables->kernel->parts[part]) continue;
        struct entry *entry = entry_new(tables, part);
        if (debug != DEBUG_NONE) describe_entry(entry, debug == DEBUG_FULL);
        check_accesses(entry);
        list_reachable_objects(entry);
        settle_arithmetic(entry);
        ir_delete_body(entry->part);
        tables->functions[part] = entry->function;
        list_add(entries, entry);
    }
}

static void inline_library(LLVMModuleRef module) {
    ir_foreach_function(function, module) {
        if (!LLVMGetIntrinsicID(function)) remove_host_attributes(function);
        if (LLVMIsDeclaration(function) || LLVMGetLinkage(function) == LLVMExternalLinkage) continue;
        ir_add_attributes(function, LLVMAttributeFunctionIndex, "alwaysinline");
    }
    ir_run_passes(module, "always-inline,function(lower-atomic)", NULL);
}

// No pass may touch the code from here on, even with -flto: it compiles fast, and each line keeps its instructions.
static void finish_entry(const struct entry *entry) {
    LLVMValueRef function = entry->function;
    ir_foreach_in_function(call, function)
        if (ir_calls(call, "hd_check_self")) ir_replace(call, LLVMGetParam(function, 0));
    lower_stops(entry);
    ir_add_attributes(function, LLVMAttributeFunctionIndex, "optnone noinline nounwind");
    ir_add_string_attribute(function, "probe-stack", "inline-asm");
    LLVMAddAttributeAtIndex(function, LLVMAttributeFunctionIndex, ir_attribute("uwtable", 2));
}

static LLVMValueRef describe_code(struct target_job *job, struct tables *tables) {
    LLVMValueRef words[IR_WORDS(struct hd_check_code)] = {0};
    IR_FIELD(words, struct hd_check_code, run) = tables->functions[PART_THREAD];
    IR_FIELD(words, struct hd_check_code, combine) = tables->functions[PART_COMBINE];
    IR_FIELD(words, struct hd_check_code, initialise) = tables->functions[PART_INITIALISE];
    IR_FIELD(words, struct hd_check_code, warp_size) = ir_i64(job->settings->warp_size);
    describe_tables(tables, words);
    return add_native_code(job, "check", words, G_N_ELEMENTS(words));
}

static void generate(struct target_job *job) {
    LLVMModuleRef module = job->device;
    enum debug_level debug = job->settings->debug;
    g_autoptr(GHashTable) texts = map_new();
    g_autoptr(GPtrArray) all_tables = g_ptr_array_new_with_free_func((GDestroyNotify)tables_free);
    g_autoptr(GPtrArray) entries = g_ptr_array_new_with_free_func((GDestroyNotify)entry_free);
    g_autoptr(GPtrArray) codes = list_new();
    ir_run_passes(module, "function(mem2reg)", NULL);
    each(struct kernel *, kernel, job->kernels) {
        list_add(all_tables, tables_new(kernel, module, texts));
        add_entries(list_last(all_tables), debug, entries);
    }
    inline_library(module);
    each(struct entry *, entry, entries) finish_entry(entry);
    each(struct tables *, tables, all_tables) list_add(codes, describe_code(job, tables));
    keep_only(module, codes);
    if (debug == DEBUG_NONE) LLVMStripModuleDebugInfo(module);
    else if (debug == DEBUG_LINES) ir_run_passes(module, "strip-nonlinetable-debuginfo", NULL);
    else forget_host_globals(module);
    ir_verify(module, "adding checks");
    ir_save(module, job->settings->stem, "check");
    job->native = module;
}

static const char *const lowered[] = {NULL};

const struct target check_target = {.name = "check",
                                    .is_default = true,
                                    .needs_variables = true,
                                    .warp_sizes = 2 * HD_MAX_WARP_SIZE - 1,
                                    .lowers = lowered,
                                    .generate = generate,
                                    .adapt_host = announce_system_calls};
