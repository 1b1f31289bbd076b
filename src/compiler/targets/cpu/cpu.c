#include "targets/cpu/cpu.h"

#include <llvm-c/DebugInfo.h>
#include <stddef.h>

#include "ir/build.h"
#include "ir/edit.h"
#include "ir/native.h"
#include "ir/passes.h"
#include "ir/source.h"
#include "kernel/device_module.h"
#include "kernel/primitives.h"
#include "targets/cpu/atomics.h"
#include "targets/cpu/mask_bits.h"
#include "targets/cpu/permutes.h"
#include "targets/cpu/plans.h"
#include "targets/cpu/vectorize.h"

// One kernel for one instruction set.
struct copy {
    const struct kernel *kernel;
    const struct isa *isa;
    enum hd_cpu_isa number;
    unsigned form_count;
    struct form forms[MAX_FORMS];
    LLVMValueRef vectors[MAX_FORMS], combine_one; // first for one thread, then vectorised
    uint64_t frame_bytes, frame_bytes_per_thread;
    bool is_huge;
    const char *entry; // the name of hd_cpu_copy.run
};

struct generator {
    struct target_job *job;
    LLVMModuleRef module;
    LLVMTargetMachineRef machine;
    unsigned warp_size;
};

// A function with the parameters of one in the device library, less the first, which is the plan.
static LLVMValueRef declare_like(LLVMValueRef callee, const char *name) {
    LLVMTypeRef type = LLVMGlobalGetValueType(callee), parameters[16];
    LLVMGetParamTypes(type, parameters);
    return LLVMAddFunction(
        LLVMGetGlobalParent(callee), name,
        LLVMFunctionType(LLVMGetReturnType(type), parameters + 1, LLVMCountParams(callee) - 1, false));
}

static void forward_to(LLVMBuilderRef builder, LLVMValueRef callee, LLVMValueRef plan) {
    LLVMValueRef arguments[16] = {plan};
    LLVMGetParams(ir_current_function(builder), arguments + 1);
    LLVMValueRef call = ir_call(builder, callee, arguments, LLVMCountParams(callee));
    if (ir_has_kind(call, LLVMVoidTypeKind)) LLVMBuildRetVoid(builder);
    else LLVMBuildRet(builder, call);
}

static void mark_constant(LLVMValueRef function, unsigned parameter, uint64_t bytes, unsigned alignment) {
    ir_add_attributes(function, parameter + 1, "noalias readonly");
    if (bytes) LLVMAddAttributeAtIndex(function, parameter + 1, ir_attribute("dereferenceable", bytes));
    LLVMAddAttributeAtIndex(function, parameter + 1, ir_attribute("align", alignment));
}

static LLVMValueRef instantiate(const struct generator *generator, const struct copy *copy, const char *name,
                                struct form form) {
    LLVMValueRef callee = LLVMGetNamedFunction(generator->module, name), function = declare_like(callee, "hd.vectors");
    g_auto(LLVMBuilderRef) builder = ir_builder_at_end(ir_new_block(function, "entry"));
    forward_to(builder, callee, build_plan(copy->kernel, generator->module, form, generator->warp_size, NULL, NULL));
    mark_constant(function, PARAMETER_ARGUMENTS, copy->kernel->argument_bytes, copy->kernel->argument_alignment);
    return function;
}

static struct copy *plan_copy(const struct generator *generator, const struct kernel *kernel, enum hd_cpu_isa number) {
    const struct isa *isa = find_isa(generator->module, number);
    // One thread gains nothing from wider vectors.
    if (!isa || (kernel->kind == HD_KERNEL_EVAL && number == HD_CPU_AVX512)) return NULL;
    struct copy *copy = g_new0(struct copy, 1);
    *copy = (struct copy){.kernel = kernel, .isa = isa, .number = number};
    LLVMValueRef thread = kernel_part(kernel, generator->module, PART_THREAD);
    copy->is_huge = is_huge(thread);
    copy->form_count = choose_forms(kernel, thread, isa, generator->warp_size, copy->forms);
    for (unsigned k = 0; k < copy->form_count; k++) {
        const char *name = kernel->kind == HD_KERNEL_FOR ? "hd_cpu_strip_thread" : "hd_cpu_block_thread";
        copy->vectors[k] = instantiate(generator, copy, name, copy->forms[k]);
        mark_constant(copy->vectors[k], PARAMETER_SPACE, sizeof(struct hd_cpu_space), 8);
        mark_constant(copy->vectors[k], PARAMETER_POSITION, 0, 8);
    }
    if (kernel->reductions->len)
        copy->combine_one = instantiate(generator, copy, "hd_cpu_combine_thread", copy->forms[0]);
    return copy;
}

static void vectorize_copy(const struct generator *generator, struct copy *copy) {
    g_autoptr(GHashTable) reported = map_new();
    for (unsigned k = 0; k < copy->form_count; k++) {
        struct form form = copy->forms[k];
        bool reports = generator->job->settings->report && k == 0 && copy->number == HD_CPU_BASELINE;
        struct widening widening = {
            {form.width, form.group ? form.group : form.width}, copy->isa, true, reports ? reported : NULL, 0};
        struct frames frames;
        copy->vectors[k] = vectorize(copy->vectors[k], &widening, &frames, generator->machine);
        // With the barriers gone, nothing else reaches this memory during a call.
        ir_add_attributes(copy->vectors[k], PARAMETER_FRAME + 1, "noalias");
        ir_add_attributes(copy->vectors[k], PARAMETER_SHARED + 1, "noalias");
        ir_add_attributes(copy->vectors[k], PARAMETER_PARTIALS + 1, "noalias");
        if (!frames.is_for_each_vector) copy->frame_bytes = MAX(copy->frame_bytes, frames.bytes);
        else copy->frame_bytes_per_thread = MAX(copy->frame_bytes_per_thread, frames.bytes / form.width);
    }
    if (copy->combine_one)
        copy->combine_one = vectorize(copy->combine_one, &(struct widening){.lanes = {1, 1}, .isa = copy->isa},
                                      &(struct frames){0}, generator->machine);
}

static LLVMValueRef build_entry(const struct generator *generator, const struct copy *copy, const char *callee_name,
                                unsigned form_count, const char *suffix) {
    const struct kernel *kernel = copy->kernel;
    g_autofree char *name =
        g_strdup_printf("%s.kernel.%u.%s%s", kernel->function, kernel->place.line, copy->isa->name, suffix);
    LLVMValueRef callee = LLVMGetNamedFunction(generator->module, callee_name), function = declare_like(callee, name);
    compile_for_isa(function, copy->isa);
    mark_constant(function, 0, kernel->argument_bytes, kernel->argument_alignment);
    g_auto(LLVMBuilderRef) builder = ir_builder_at_end(ir_new_block(function, "entry"));
    if (generator->job->settings->debug != DEBUG_NONE) ir_describe_function(builder, kernel->place);
    for (unsigned k = 0; k < form_count; k++) {
        LLVMValueRef plan = build_plan(kernel, generator->module, copy->forms[k], generator->warp_size,
                                       copy->vectors[k], copy->combine_one);
        LLVMBasicBlockRef next = NULL;
        if (k + 1 < form_count) {
            LLVMBasicBlockRef fitting = ir_new_block(function, "fits");
            next = ir_new_block(function, "");
            LLVMValueRef fits =
                ir_call_named(builder, "hd_cpu_plan_fits", ir_int(1), IR_VALUES(plan, LLVMGetParam(function, 1)));
            LLVMBuildCondBr(builder, fits, fitting, next);
            LLVMPositionBuilderAtEnd(builder, fitting);
        }
        forward_to(builder, callee, plan);
        if (next) LLVMPositionBuilderAtEnd(builder, next);
    }
    return function;
}

static void describe_copy(const struct generator *generator, struct copy *copy, LLVMValueRef *words) {
    const char *run = copy->kernel->kind == HD_KERNEL_FOR ? "hd_cpu_run_strips" : "hd_cpu_run_blocks";
    IR_FIELD(words, struct hd_cpu_copy, run) = build_entry(generator, copy, run, copy->form_count, "");
    copy->entry = g_intern_string(ir_name(IR_FIELD(words, struct hd_cpu_copy, run)));
    if (copy->combine_one)
        IR_FIELD(words, struct hd_cpu_copy, combine) = build_entry(generator, copy, "hd_cpu_combine", 1, ".combine");
    IR_FIELD(words, struct hd_cpu_copy, strip) = ir_i64(copy->forms[0].width);
    IR_FIELD(words, struct hd_cpu_copy, frame_bytes) = ir_i64((int64_t)copy->frame_bytes);
    IR_FIELD(words, struct hd_cpu_copy, frame_bytes_per_thread) = ir_i64((int64_t)copy->frame_bytes_per_thread);
}

// The record is weak because the same file may be compiled twice, alike, and both objects linked.
static LLVMValueRef describe_code(const struct generator *generator, GPtrArray *copies, unsigned number) {
    LLVMValueRef words[IR_WORDS(struct hd_cpu_code)] = {0};
    each(struct copy *, copy, copies)
        if (copy->kernel == generator->job->kernels->pdata[number])
            describe_copy(generator, copy, words + copy->number * IR_WORDS(struct hd_cpu_copy));
    g_autofree char *name = g_strdup_printf("hd.cpu.%s.%u", generator->job->unique, number);
    LLVMValueRef code = ir_record(generator->module, name, words, G_N_ELEMENTS(words));
    LLVMValueRef reference = LLVMAddGlobal(generator->job->host, LLVMGlobalGetValueType(code), name);
    LLVMSetLinkage(code, LLVMWeakODRLinkage);
    LLVMSetVisibility(code, LLVMHiddenVisibility);
    LLVMSetVisibility(reference, LLVMHiddenVisibility);
    list_add(generator->job->codes, reference);
    return code;
}

static void mark_for_inlining(LLVMValueRef function) {
    if (function && !LLVMIsDeclaration(function))
        ir_add_attributes(function, LLVMAttributeFunctionIndex, "alwaysinline");
}

static void prepare_library(LLVMModuleRef module) {
    ir_foreach_function(function, module) {
        const char *name = ir_name(function);
        if (!LLVMGetIntrinsicID(function)) remove_host_attributes(function);
        mark_for_inlining(function);
        if (!LLVMIsDeclaration(function) || !g_str_has_prefix(name, "hd_cpu_")) continue;
        bool has_effect = LLVMGetReturnType(LLVMGlobalGetValueType(function)) == ir_void();
        ir_set_memory(function, has_effect ? IR_MEMORY_HIDDEN : IR_MEMORY_NONE);
        ir_add_attributes(function, LLVMAttributeFunctionIndex, has_effect ? "nounwind" : "nounwind willreturn");
    }
    ir_run_passes(module, "function(sroa<preserve-cfg>)", NULL);
}

// Each round makes the calls through a plan's pointers direct, for the next to inline.
static void inline_plans(LLVMModuleRef module) { ir_run_passes(module, "always-inline,always-inline", NULL); }

static void set_exempt(LLVMValueRef function, bool is_exempt) {
    if (is_exempt) ir_add_attributes(function, LLVMAttributeFunctionIndex, "optnone noinline");
    else LLVMRemoveEnumAttributeAtIndex(function, LLVMAttributeFunctionIndex, ir_attribute_kind("optnone"));
}

static void optimise(const struct generator *generator, GPtrArray *copies) {
    each(struct copy *, copy, copies) set_exempt(LLVMGetNamedFunction(generator->module, copy->entry), copy->is_huge);
    ir_run_passes(generator->module, "default<O2>", generator->machine);
    each(struct copy *, copy, copies) {
        LLVMValueRef function = LLVMGetNamedFunction(generator->module, copy->entry);
        set_exempt(function, false);
        if (copy->is_huge)
            ir_run_function_passes(function, "sroa,early-cse,simplifycfg," INSTCOMBINE ",simplifycfg,adce",
                                   generator->machine);
        if (lower_permutes(function)) ir_run_function_passes(function, INSTCOMBINE, generator->machine);
        ir_limit_block_length(function);
        if (!copy->isa->has_mask_registers) lower_mask_bits(function);
    }
}

static void generate(struct target_job *job) {
    struct generator generator = {job, job->device, ir_native_machine(job->device),
                                  job->settings->warp_size ? job->settings->warp_size : CPU_WARP_SIZE};
    g_autoptr(GPtrArray) copies = g_ptr_array_new_with_free_func(g_free);
    each(struct kernel *, kernel, job->kernels)
        for (int number = 0; number < HD_CPU_ISA_COUNT; number++) {
            struct copy *copy = plan_copy(&generator, kernel, number);
            if (copy) list_add(copies, copy);
        }
    each(struct kernel *, kernel, job->kernels) mark_final_additions(kernel_part(kernel, job->device, PART_THREAD));
    prepare_library(job->device);
    inline_plans(job->device);
    each(struct copy *, copy, copies) vectorize_copy(&generator, copy);
    ir_foreach_function(function, job->device) mark_for_inlining(function);

    g_autoptr(GPtrArray) codes = list_new();
    for (unsigned k = 0; k < job->kernels->len; k++) list_add(codes, describe_code(&generator, copies, k));
    keep_only(job->device, codes);
    if (job->settings->debug == DEBUG_NONE) LLVMStripModuleDebugInfo(job->device);
    inline_plans(job->device);
    ir_run_passes(job->device, "globaldce", NULL);
    ir_foreach_function(function, job->device) defer_final_additions(function);
    ir_verify(job->device, "vectorising");
    ir_save(job->device, job->settings->stem, "cpu.vectorised");
    optimise(&generator, copies);
    LLVMDisposeTargetMachine(generator.machine);
    job->native = job->device;
}

static const char *const lowered[] = {PRIMITIVE_BALLOT,    PRIMITIVE_SHUFFLE32, PRIMITIVE_SHUFFLE64,
                                      PRIMITIVE_WARP_SYNC, PRIMITIVE_BARRIER,   NULL};

const struct target cpu_target = {.name = "cpu",
                                  .is_default = true,
                                  .is_required = true,
                                  .warp_sizes = 2 * HD_MAX_WARP_SIZE - 1,
                                  .lowers = lowered,
                                  .generate = generate};
