#include "targets/gpu/entries.h"

#include <stddef.h>

#include "device/gpu/hardware.h"
#include "ir/build.h"
#include "ir/edit.h"
#include "ir/passes.h"
#include "kernel/device_module.h"
#include "kernel/primitives.h"
#include "targets/gpu/reports.h"

enum {
    SHORT_INSTRUCTIONS = 80,
    GATHERED_BYTES = 64, // for each lane; more would cost a reduction's main loop its occupancy
    MOST_RESULTS_PER_LANE = 16,
    FEW_RESULTS = 4, // each is code that a driver must compile at the first launch
};

static unsigned results_per_lane(const struct kernel *kernel, bool ends_alone) {
    unsigned count = MOST_RESULTS_PER_LANE;
    while (count > (ends_alone ? 2 : 1) && (kernel->sized_at_launch || count * kernel->result_bytes > GATHERED_BYTES))
        count /= 2;
    return count;
}

// As device/gpu/reduce.c lays them out.
static unsigned count_slots(const struct kernel *kernel, bool ends_alone) {
    bool fits_shared = !kernel->sized_at_launch && kernel->result_bytes <= GPU_SHARED_RESULT_BYTES;
    if (!kernel->reductions->len) return 0;
    return (ends_alone ? GPU_LANES : !fits_shared) + (kernel->sized_at_launch ? 2 * GPU_LANES : 0);
}

static LLVMValueRef describe_plan(LLVMModuleRef module, const struct gpu_plan *plan) {
    LLVMValueRef words[IR_WORDS(struct gpu_plan)];
    int64_t values[G_N_ELEMENTS(words)];
    memcpy(values, plan, sizeof values);
    for (size_t k = 0; k < G_N_ELEMENTS(words); k++) words[k] = ir_i64(values[k]);
    return ir_record(module, "hd.plan", words, G_N_ELEMENTS(words));
}

static void pass_by_value(LLVMValueRef function, unsigned parameter, uint64_t bytes, unsigned alignment) {
    LLVMTypeRef type = LLVMArrayType2(ir_int(8), bytes);
    LLVMAddAttributeAtIndex(function, parameter + 1,
                            LLVMCreateTypeAttribute(ir_context(), ir_attribute_kind("byval"), type));
    LLVMAddAttributeAtIndex(function, parameter + 1, ir_attribute("align", alignment));
    ir_add_attributes(function, parameter + 1, "readonly");
}

static LLVMValueRef declare_entry(const struct gpu_kernel *built, LLVMModuleRef module, const char *name) {
    const struct kernel *kernel = built->kernel;
    LLVMTypeRef parameters[] = {ir_pointer(), ir_pointer()};
    LLVMValueRef entry =
        LLVMAddFunction(module, name, LLVMFunctionType(ir_void(), parameters, kernel->argument_bytes ? 2 : 1, false));
    pass_by_value(entry, 0, offsetof(struct hd_gpu_call, axes) + kernel->dimensions * sizeof(struct hd_gpu_axis), 8);
    if (built->arguments_in_buffer) ir_add_attributes(entry, 2, "noalias readonly");
    else if (kernel->argument_bytes) pass_by_value(entry, 1, kernel->argument_bytes, kernel->argument_alignment);
    return entry;
}

static LLVMValueRef local_results(LLVMValueRef entry, const struct kernel *kernel, uint64_t count) {
    uint64_t bytes = kernel->sized_at_launch ? GPU_LOCAL_RESULT_BYTES : count * kernel->result_bytes;
    return ir_local_bytes(entry, round_up(bytes, 4), MAX(kernel->result_alignment, 4), "results");
}

static void replace_question(LLVMValueRef call, const struct kernel *kernel, GHashTable *answers) {
    LLVMValueRef answer = g_hash_table_lookup(answers, ir_callee_name(call));
    if (answer && LLVMIsAFunction(answer)) {
        LLVMSetOperand(call, LLVMGetNumArgOperands(call), answer);
    } else if (answer) {
        ir_replace(call, answer);
    } else if (ir_calls(call, "hd_gpu_copy_result")) {
        g_auto(LLVMBuilderRef) builder = ir_builder_before(call);
        ir_copy(builder, LLVMGetOperand(call, 0), LLVMGetOperand(call, 1), kernel->result_bytes,
                kernel->result_alignment);
        LLVMInstructionEraseFromParent(call);
    } else if (ir_calls(call, "hd_gpu_run_batch")) {
        // There is no batch, so this is never reached.
        LLVMInstructionEraseFromParent(call);
    }
}

// The answers to device/gpu/entry.h.
static GHashTable *prepare_answers(LLVMModuleRef module, const struct entry *entry) {
    const struct kernel *kernel = entry->kernel;
    LLVMValueRef function = LLVMGetNamedFunction(module, entry->name);
    GHashTable *answers = g_hash_table_new(g_str_hash, g_str_equal);
    map_put(answers, "hd_gpu_plan", describe_plan(module, &entry->plan));
    map_put(answers, "hd_gpu_call", LLVMGetParam(function, 0));
    map_put(answers, "hd_gpu_arguments", kernel->argument_bytes ? LLVMGetParam(function, 1) : ir_null());
    map_put(answers, "hd_gpu_indices", ir_local_bytes(function, HD_MAX_DIMENSIONS * sizeof(int64_t), 8, "indices"));
    map_put(answers, "hd_gpu_local_partial", local_results(function, kernel, 1));
    map_put(answers, "hd_gpu_local_spare", local_results(function, kernel, MAX(entry->plan.results_per_lane - 1, 1)));
    map_put(answers, "hd_gpu_run", kernel_part(kernel, module, PART_THREAD));

    map_put(answers, "hd_gpu_run_batch", entry->batch ? LLVMGetNamedFunction(module, entry->batch) : NULL);
    map_put(answers, "hd_gpu_initialise", kernel_part(kernel, module, PART_INITIALISE));
    map_put(answers, "hd_gpu_combine", kernel_part(kernel, module, PART_COMBINE));
    return answers;
}

// The first round brings in the library and names the kernel's parts, and the second brings in those.
static void inline_library(LLVMModuleRef module, GPtrArray *entries) {
    g_autoptr(GHashTable) answers = map_new_owning((GDestroyNotify)g_hash_table_unref);
    g_autoptr(GPtrArray) functions = list_new();
    each(struct entry *, entry, entries) {
        map_put(answers, entry, prepare_answers(module, entry));
        list_add(functions, LLVMGetNamedFunction(module, entry->name));
    }
    ir_foreach_function(function, module)
        if (!LLVMIsDeclaration(function))
            ir_add_attributes(function, LLVMAttributeFunctionIndex,
                              g_str_equal(ir_name(function), GPU_PRINT) ? "noinline" : "alwaysinline");
    for (int round = 0; round < 2; round++) {
        ir_run_passes(module, "always-inline", NULL);
        each(struct entry *, entry, entries)
            ir_foreach_in_function(call, LLVMGetNamedFunction(module, entry->name))
                replace_question(call, entry->kernel, map_get(answers, entry));
    }
    keep_only(module, functions);
}

// PTX names are ASCII.
static const char *entry_name(const struct kernel *kernel, unsigned number, const char *suffix) {
    g_autofree char *name = g_strdup_printf("hd%u_%.100s_%u%s", number, kernel->function, kernel->place.line, suffix);
    return g_intern_string(g_strcanon(name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS, '_'));
}

static const char *library_entry(const struct kernel *kernel, const struct gpu_plan *plan) {
    if (kernel->kind == HD_KERNEL_FOR) return plan->reduces ? "hd_gpu_tile_entry" : "hd_gpu_iteration_entry";
    if (!plan->reduces) return "hd_gpu_launch_entry";
    return plan->ends_alone ? "hd_gpu_alone_entry" : "hd_gpu_meeting_entry";
}

// 0 if it is not known.
static unsigned known_threads(const struct kernel *kernel) {
    unsigned threads = known_extent(kernel, 0) * known_extent(kernel, 1) * known_extent(kernel, 2);
    return threads <= HD_MAX_BLOCK_THREADS ? threads : 0;
}

static struct entry build_entry(struct gpu_kernel *built, LLVMModuleRef module, const char *name, bool is_padded,
                                bool ends_alone, unsigned batch) {
    const struct kernel *kernel = built->kernel;
    struct gpu_plan plan = {
        .dimensions = kernel->dimensions,
        .reduces = kernel->reductions->len > 0,
        .result_bytes = kernel->sized_at_launch ? 0 : kernel->result_bytes,
        .slots = count_slots(kernel, ends_alone),
        .is_short = ir_instruction_count(kernel_part(kernel, module, PART_THREAD)) <= SHORT_INSTRUCTIONS,
        .batch = batch,
        .is_padded = is_padded && !built->keeps_shape,
        .ends_alone = ends_alone,
        .folds_in_memory = built->folds_in_memory,
        .keeps_shape = built->keeps_shape,
        .results_per_lane = MIN(results_per_lane(kernel, ends_alone), built->folds_in_memory ? FEW_RESULTS : UINT_MAX),
        .block = {known_extent(kernel, 0), known_extent(kernel, 1), known_extent(kernel, 2)},
    };
    for (unsigned axis = 0; axis < kernel->dimensions; axis++) {
        plan.least_index[axis] = kernel->lower[axis].is_known ? kernel->lower[axis].value : INT64_MIN;
        plan.step[axis] = kernel->step[axis].is_known ? kernel->step[axis].value : 0;
    }
    LLVMValueRef function = declare_entry(built, module, name);
    g_auto(LLVMBuilderRef) builder = ir_builder_at_end(ir_new_block(function, "entry"));
    ir_call_named(builder, library_entry(kernel, &plan), ir_void(), NULL, 0);
    LLVMBuildRetVoid(builder);

    struct entry entry = {kernel, plan, name, (unsigned)round_up(known_threads(kernel), HD_GPU_STRIP),
                          batch > 1 ? built->batch.function : NULL};
    if (!entry.most_threads)
        entry.most_threads = kernel->kind == HD_KERNEL_FOR ? HD_GPU_FOR_THREADS : HD_MAX_BLOCK_THREADS;
    return entry;
}

static bool knows_warps(LLVMValueRef thread) {
    return function_calls_primitive_with(thread, PRIMITIVE_CROSSES_LANES) ||
           ir_function_calls(thread, PRIMITIVE_LANE) || ir_function_calls(thread, PRIMITIVE_WARP_IDX);
}

// Padding must exit before a barrier, and then cannot help to combine results. So a reduction with barriers and a block
// of unknown size gets two entry points; the padded one has the smaller fan, which is the one that bounds the memory.
static void build_kernel(struct gpu_kernel *built, LLVMModuleRef module, unsigned number,
                         const struct gpu_model *model) {
    enum barriers barriers = built->barriers;
    const struct kernel *kernel = built->kernel;
    built->arguments_in_buffer =
        kernel->argument_bytes &&
        (kernel->argument_alignment > model->parameter_alignment ||
         kernel->argument_bytes + round_up(sizeof(struct hd_gpu_call), model->parameter_alignment) >
             model->parameter_bytes);
    unsigned threads = known_threads(kernel);
    bool reduces = kernel->reductions->len, may_pad = !threads || threads % HD_GPU_STRIP;
    bool has_two = reduces && barriers == BARRIERS_UNIFORM && !threads;
    bool ends_alone = reduces && barriers != BARRIERS_NONE && (may_pad || barriers == BARRIERS_AWAIT_EXITS);
    built->folds_in_memory = reduces && model->lockstep == LOCKSTEP_BLOCK;
    built->keeps_shape = model->keeps_shapes && kernel->kind != HD_KERNEL_FOR && !reduces &&
                         !knows_warps(kernel_part(kernel, module, PART_THREAD));
    ends_alone |= built->folds_in_memory;
    struct entry *entries = built->entries;
    entries[HD_GPU_WHOLE] = entries[HD_GPU_PADDED] = entries[HD_GPU_BATCHED] = build_entry(
        built, module, entry_name(kernel, number, ""), may_pad, ends_alone, reduces ? built->batch.size : 1);
    built->fan = (unsigned)entries[HD_GPU_PADDED].plan.results_per_lane * (ends_alone ? 1 : GPU_LANES);
    if (has_two)
        entries[HD_GPU_WHOLE] = build_entry(built, module, entry_name(kernel, number, "_whole"), false, false, 1);
    if (!reduces && built->batch.function)
        entries[HD_GPU_BATCHED] =
            build_entry(built, module, entry_name(kernel, number, "_batched"), false, false, built->batch.size);
}

void build_entries(LLVMModuleRef module, GPtrArray *kernels, const struct gpu_model *model) {
    for (unsigned k = 0; k < kernels->len; k++) build_kernel(kernels->pdata[k], module, k, model);
    g_autoptr(GPtrArray) entries = entry_points(kernels);
    inline_library(module, entries);
}

GPtrArray *entry_points(GPtrArray *kernels) {
    GPtrArray *entries = list_new();
    each(struct gpu_kernel *, built, kernels)
        for (int form = 0; form < HD_GPU_FORMS; form++)
            if (form == HD_GPU_PADDED || built->entries[form].name != built->entries[HD_GPU_PADDED].name)
                list_add(entries, &built->entries[form]);
    return entries;
}
