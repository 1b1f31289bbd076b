#include "targets/cpu/copy.h"

#include <stddef.h>

#include "ir/build.h"
#include "ir/source.h"
#include "targets/cpu/block_report.h"
#include "targets/cpu/fallback.h"
#include "targets/cpu/streaming.h"
#include "targets/cpu/vectorize.h"

// A masked vector takes as long as about eight scalar iterations of a light kernel, and fewer of a heavy one.
enum { SHORT_ROW = 12, LIGHT_STEPS = 300 };

// A function with the parameters of one in the device library, less the first, which is the plan.
static LLVMValueRef declare_without_plan(LLVMValueRef callee, const char *name) {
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
    LLVMValueRef callee = LLVMGetNamedFunction(generator->module, name),
                 function = declare_without_plan(callee, "hd.vectors");
    g_auto(LLVMBuilderRef) builder = ir_builder_at_end(ir_new_block(function, "entry"));
    forward_to(builder, callee, build_plan(copy->kernel, generator->module, form, generator->warp_size, NULL, NULL));
    mark_constant(function, PARAMETER_ARGUMENTS, copy->kernel->argument_bytes, copy->kernel->argument_alignment);
    return function;
}

static void instantiate_forms(const struct generator *generator, struct copy *copy) {
    for (unsigned k = 0; k < copy->form_count; k++) {
        const char *name = copy->kernel->kind == HD_KERNEL_FOR ? "hd_cpu_strip_thread" : "hd_cpu_block_thread";
        copy->vectors[k] = instantiate(generator, copy, name, copy->forms[k]);
        mark_constant(copy->vectors[k], PARAMETER_SPACE, sizeof(struct hd_cpu_space), 8);
        mark_constant(copy->vectors[k], PARAMETER_POSITION, 0, 8);
    }
    if (copy->kernel->reductions->len)
        copy->combine_one = instantiate(generator, copy, "hd_cpu_combine_thread", copy->forms[0]);
}

static const struct isa *wanted_isa(const struct generator *generator, enum hd_cpu_isa number) {
    return number <= generator->job->settings->widest_cpu_isa ? find_isa(generator->module, number) : NULL;
}

struct copy *plan_copy(const struct generator *generator, const struct kernel *kernel, enum hd_cpu_isa number) {
    const struct isa *isa = wanted_isa(generator, number);
    // One thread gains nothing from wider vectors.
    if (!isa || (kernel->kind == HD_KERNEL_EVAL && number == HD_CPU_AVX512)) return NULL;
    struct copy *copy = g_new0(struct copy, 1);
    *copy = (struct copy){.kernel = kernel, .isa = isa, .number = number};
    LLVMValueRef thread = kernel_part(kernel, generator->module, PART_THREAD);
    copy->is_huge = is_huge(thread);
    copy->has_many_cases = has_many_cases(thread);
    copy->may_stream = number != HD_CPU_BASELINE && !copy->is_huge && may_stream(thread);
    copy->has_steady_cost = has_steady_cost(thread);
    copy->is_formula = isa->has_fma && is_one_long_formula(kernel, thread);
    copy->form_count = choose_forms(kernel, thread, isa, generator->warp_size, copy->forms);
    copy->is_fallback = number == HD_CPU_BASELINE && wanted_isa(generator, number + 1);
    if (copy->is_fallback) {
        copy->forms[0] = fallback_form(kernel, thread, copy->forms[copy->form_count - 1]);
        copy->form_count = 1;
    }
    instantiate_forms(generator, copy);
    return copy;
}

// The widest instruction set does no more for scalar code than the one below it. The narrowest is rarely used if there
// is another, and computes a * b + c differently.
struct copy *plan_scalar_copy(const struct generator *generator, const struct copy *vector) {
    bool is_host = vector->number == HD_CPU_AVX2 || (!vector->number && !wanted_isa(generator, HD_CPU_AVX2));
    if (!is_host || !vector->scalar_row_limit) return NULL;
    struct copy *copy = g_new0(struct copy, 1);
    *copy = (struct copy){.kernel = vector->kernel,
                          .isa = vector->isa,
                          .number = vector->number,
                          .form_count = 1,
                          .forms = {{.width = 1, .is_full = true}},
                          .is_scalar = true,
                          .has_steady_cost = vector->has_steady_cost,
                          .tally_bytes = vector->tally_bytes,
                          .scalar_row_limit = vector->scalar_row_limit};
    instantiate_forms(generator, copy);
    return copy;
}

static int64_t scalar_row_limit(const struct copy *copy, const struct slow_steps *steps) {
    const struct kernel *kernel = copy->kernel;
    if (kernel->kind != HD_KERNEL_FOR || copy->is_huge || steps->has_vector_maths) return 0;
    if (scalar_code_may_win(steps)) return INT64_MAX;
    bool may_have_short_rows = kernel->dimensions - serial_loops(kernel) > 1 && !known_row_length(kernel);
    return may_have_short_rows && steps->all < LIGHT_STEPS ? SHORT_ROW : 0;
}

void vectorize_copy(const struct generator *generator, struct copy *copy) {
    g_autoptr(GHashTable) reported = map_new();
    bool is_widest = !wanted_isa(generator, copy->number + 1);
    for (unsigned k = 0; k < copy->form_count; k++) {
        struct form form = copy->forms[k];
        bool reports = generator->job->settings->report && k == 0 && is_widest && !copy->is_scalar;
        if (reports && copy->kernel->kind == HD_KERNEL_LAUNCH) report_block_shape(copy->kernel, form);
        struct widening widening = {.lanes = {form.width, form.group ? form.group : form.width},
                                    .isa = copy->isa,
                                    .has_frame = true,
                                    .steps.reported = reports ? reported : NULL,
                                    .most_vectors = most_vectors(copy->kernel, form),
                                    .shared_bytes = copy->kernel->shared_bytes};
        struct frames frames;
        copy->vectors[k] = vectorize(copy->vectors[k], &widening, &frames, generator->machine);
        if (!copy->is_scalar) copy->scalar_row_limit = scalar_row_limit(copy, &widening.steps);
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
    LLVMValueRef callee = LLVMGetNamedFunction(generator->module, callee_name),
                 function = declare_without_plan(callee, name);
    compile_for_isa(function, copy->isa);
    mark_constant(function, 0, kernel->argument_bytes, kernel->argument_alignment);
    g_auto(LLVMBuilderRef) builder = ir_builder_at_end(ir_new_block(function, "entry"));
    if (generator->job->settings->debug != DEBUG_NONE) ir_describe_function(builder, kernel->place);
    for (unsigned k = 0; k < MIN(form_count, MAX_FORMS); k++) {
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

uint64_t tally_offset(const struct copy *copy) {
    return round_up(copy->frame_bytes + HD_MAX_BLOCK_THREADS * copy->frame_bytes_per_thread, HD_MAX_ALIGNMENT);
}

void describe_copy(const struct generator *generator, struct copy *copy, LLVMValueRef *words) {
    const char *run = copy->kernel->kind == HD_KERNEL_FOR ? "hd_cpu_run_strips" : "hd_cpu_run_blocks";
    IR_FIELD(words, struct hd_cpu_copy, run) =
        build_entry(generator, copy, run, copy->form_count, copy->is_scalar ? ".scalar" : "");
    copy->entry = g_intern_string(ir_name(IR_FIELD(words, struct hd_cpu_copy, run)));
    if (copy->combine_one && !copy->is_scalar)
        IR_FIELD(words, struct hd_cpu_copy, combine) = build_entry(generator, copy, "hd_cpu_combine", 1, ".combine");
    IR_FIELD(words, struct hd_cpu_copy, strip) = ir_i64(copy->forms[0].width);
    IR_FIELD(words, struct hd_cpu_copy, frame_bytes) =
        ir_i64((int64_t)(copy->tally_bytes ? tally_offset(copy) + copy->tally_bytes : copy->frame_bytes));
    IR_FIELD(words, struct hd_cpu_copy, frame_bytes_per_thread) = ir_i64((int64_t)copy->frame_bytes_per_thread);
}
