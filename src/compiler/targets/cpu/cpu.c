#include "targets/cpu/cpu.h"

#include <llvm-c/DebugInfo.h>

#include "ir/build.h"
#include "ir/native.h"
#include "ir/passes.h"
#include "kernel/device_module.h"
#include "kernel/primitives.h"
#include "targets/cpu/atomics.h"
#include "targets/cpu/copy.h"
#include "targets/cpu/grid_stride.h"
#include "targets/cpu/long_indices.h"
#include "targets/cpu/optimise.h"
#include "targets/cpu/parallel.h"
#include "targets/cpu/tallies.h"

static LLVMValueRef describe_code(const struct generator *generator, GPtrArray *copies, unsigned number) {
    LLVMValueRef words[IR_WORDS(struct hd_cpu_code)] = {0};
    const struct kernel *kernel = generator->job->kernels->pdata[number];
    each(struct copy *, copy, copies) {
        if (copy->kernel != kernel) continue;
        describe_copy(generator, copy,
                      words + (copy->is_scalar ? HD_CPU_ISA_COUNT : copy->number) * IR_WORDS(struct hd_cpu_copy));
        IR_FIELD(words, struct hd_cpu_code, has_costly_calls) = ir_i64(copy->tally_bytes != 0);
        IR_FIELD(words, struct hd_cpu_code, has_steady_cost) = ir_i64(copy->has_steady_cost);
        if (!copy->is_scalar) continue;
        IR_FIELD(words, struct hd_cpu_code, scalar_isa) = ir_i64(copy->number);
        IR_FIELD(words, struct hd_cpu_code, scalar_row_limit) = ir_i64(copy->scalar_row_limit);
    }
    IR_FIELD(words, struct hd_cpu_code, serial_loops) = ir_i64(serial_loops(kernel));
    return add_native_code(generator->job, "cpu", words, G_N_ELEMENTS(words));
}

static void prepare_library(LLVMModuleRef module) {
    ir_foreach_function(function, module) {
        const char *name = ir_name(function);
        if (!LLVMGetIntrinsicID(function)) remove_host_attributes(function);
        if (!LLVMIsDeclaration(function) || !g_str_has_prefix(name, "hd_cpu_")) continue;
        bool has_effect = LLVMGetReturnType(LLVMGlobalGetValueType(function)) == ir_void();
        ir_set_memory(function, has_effect ? IR_MEMORY_HIDDEN : IR_MEMORY_NONE);
        ir_add_attributes(function, LLVMAttributeFunctionIndex, has_effect ? "nounwind" : "nounwind willreturn");
    }
    ir_run_passes(module, "function(sroa<preserve-cfg>)", NULL);
}

// The first round makes the calls through a plan's pointers direct, for the second to inline.
static void inline_plans(LLVMModuleRef module) {
    ir_foreach_function(function, module)
        if (!LLVMIsDeclaration(function)) ir_add_attributes(function, LLVMAttributeFunctionIndex, "alwaysinline");
    ir_run_passes(module, "always-inline,always-inline", NULL);
}

static void add_scalar_copies(const struct generator *generator, GPtrArray *copies) {
    g_autoptr(GPtrArray) scalars = list_new();
    each(struct copy *, copy, copies) {
        struct copy *scalar = plan_scalar_copy(generator, copy);
        if (scalar) list_add(scalars, scalar);
    }
    if (scalars->len) inline_plans(generator->module);
    each(struct copy *, copy, scalars) vectorize_copy(generator, copy);
    g_ptr_array_extend(copies, scalars, NULL, NULL);
}

static GPtrArray *vectorize_kernels(const struct generator *generator) {
    GPtrArray *copies = g_ptr_array_new_with_free_func(g_free);
    // The library's definitions came without what is known of them.
    describe_primitives(generator->module);
    each(struct kernel *, kernel, generator->job->kernels) {
        LLVMValueRef thread = kernel_part(kernel, generator->module, PART_THREAD);
        mark_final_additions(thread, kernel);
        uint64_t tally_bytes = mark_tallies(thread);
        run_strided_loops_in_step(thread, kernel);
        extend_terms_of_indices(thread, kernel);
        for (int number = 0; number < HD_CPU_ISA_COUNT; number++) {
            struct copy *copy = plan_copy(generator, kernel, number);
            if (!copy) continue;
            copy->tally_bytes = tally_bytes;
            list_add(copies, copy);
        }
    }
    prepare_library(generator->module);
    inline_plans(generator->module);
    each(struct copy *, copy, copies) vectorize_copy(generator, copy);
    add_scalar_copies(generator, copies);
    return copies;
}

// Leaves the module with the records that the host refers to, and an entry point for each copy with all else inlined.
static void build_entries(const struct generator *generator, GPtrArray *copies) {
    LLVMModuleRef module = generator->module;
    g_autoptr(GPtrArray) codes = list_new();
    for (unsigned k = 0; k < generator->job->kernels->len; k++) list_add(codes, describe_code(generator, copies, k));
    g_autoptr(GPtrArray) needed = g_ptr_array_copy(codes, NULL, NULL);
    static const char *const helpers[] = {CPU_ADD_FLOATS, CPU_ADD_DOUBLES, CPU_GROW_TALLY, CPU_HAND_IN_TALLY};
    for (size_t k = 0; k < G_N_ELEMENTS(helpers); k++) list_add(needed, LLVMGetNamedFunction(module, helpers[k]));
    keep_only(module, needed);
    if (generator->job->settings->debug == DEBUG_NONE) LLVMStripModuleDebugInfo(module);
    inline_plans(module);
    each(struct copy *, copy, copies) {
        LLVMValueRef entry = LLVMGetNamedFunction(module, copy->entry);
        defer_final_additions(entry);
        if (copy->tally_bytes) keep_tallies(entry, tally_offset(copy));
    }
    keep_only(module, codes);
}

static void generate(struct target_job *job) {
    struct generator generator = {job, job->device, ir_native_machine(job->device),
                                  job->settings->warp_size ? job->settings->warp_size : CPU_WARP_SIZE};
    g_autoptr(GPtrArray) copies = vectorize_kernels(&generator);
    build_entries(&generator, copies);
    ir_verify(job->device, "vectorising");
    ir_save(job->device, job->settings->stem, "cpu.vectorised");
    g_autoptr(GPtrArray) left = hand_out_copies(&generator, copies);
    optimise_copies(&generator, left);
    LLVMDisposeTargetMachine(generator.machine);
    job->native = job->device;
}

static const char *const lowered[] = {PRIMITIVE_BALLOT,
                                      PRIMITIVE_SHUFFLE32,
                                      PRIMITIVE_SHUFFLE64,
                                      PRIMITIVE_WARP_SYNC,
                                      PRIMITIVE_BARRIER,
                                      PRIMITIVE_FOLD_WORD,
                                      NULL};

const struct target cpu_target = {.name = "cpu",
                                  .is_default = true,
                                  .is_required = true,
                                  .warp_sizes = 2 * HD_MAX_WARP_SIZE - 1,
                                  .lowers = lowered,
                                  .generate = generate};
