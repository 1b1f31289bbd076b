#include "targets/cpu/optimise.h"

#include "device/cpu/plan.h"
#include "ir/long_blocks.h"
#include "ir/passes.h"
#include "targets/cpu/gather_indices.h"
#include "targets/cpu/half_scaling.h"
#include "targets/cpu/mask_bits.h"
#include "targets/cpu/mask_bytes.h"
#include "targets/cpu/mask_words.h"
#include "targets/cpu/packed_sums.h"
#include "targets/cpu/permutes.h"
#include "targets/cpu/sparse_scatters.h"
#include "targets/cpu/store_order.h"
#include "targets/cpu/streaming.h"

// The code generator takes quadratic time in a block's length. To save registers, it also finishes one register's chain
// of steps before it starts the next, as far as the block allows.
enum { LONGEST_BLOCK = 250, INTERLEAVED_BLOCK = 20 };

// What a copy gets in place of default<O2>, or NULL. Its threads were optimised before they were vectorised.
static const char *brief_pipeline(const struct copy *copy) {
    if (copy->has_many_cases) return "sroa,early-cse,simplifycfg,adce";
    if (copy->is_huge) return "sroa,early-cse,simplifycfg," INSTCOMBINE ",simplifycfg,adce";
    if (!copy->is_fallback) return NULL;
    return "sroa,early-cse,simplifycfg,loop-mssa(loop-rotate,licm)," INSTCOMBINE ",simplifycfg,adce";
}

// LLVM's vectorisers make the folding of such results several times longer than the kernel, for no gain.
static bool reduces_several_numbers(const struct kernel *kernel) {
    if (!kernel->reductions->len || kernel->sized_at_launch || kernel->result_bytes > CPU_SMALL_PARTIAL) return false;
    return kernel->reductions->len > 1 || kernel->result_bytes > sizeof(double);
}

static void remove_attribute(LLVMValueRef function, const char *name) {
    LLVMRemoveEnumAttributeAtIndex(function, LLVMAttributeFunctionIndex, ir_attribute_kind(name));
}

// The C API runs default<O2> only on a whole module, but passes obey these attributes.
static void exempt(LLVMValueRef function, const struct copy *copy) {
    remove_attribute(function, "alwaysinline");
    // Scalar code is there for when gathers lose. With them, NAS CG took 15 to 28% longer on Zen 3.
    if (copy->is_scalar && copy->isa->has_gathers)
        ir_add_string_attribute(function, "target-features", "+prefer-no-gather");
    if (brief_pipeline(copy)) ir_add_attributes(function, LLVMAttributeFunctionIndex, "optnone noinline");
    else if (copy->is_scalar ? copy->scalar_row_limit != INT64_MAX
                             : reduces_several_numbers(copy->kernel) && copy->forms[0].width > 1)
        ir_add_attributes(function, LLVMAttributeFunctionIndex, "noimplicitfloat");
}

static void finish(LLVMValueRef function, const struct copy *copy, LLVMTargetMachineRef machine) {
    remove_attribute(function, "optnone");
    remove_attribute(function, "noimplicitfloat");
    if (brief_pipeline(copy)) ir_run_function_passes(function, brief_pipeline(copy), machine);
    if (copy->is_scalar && copy->isa->has_fma && pack_sums(function, copy->isa->vector_bytes))
        ir_run_function_passes(function, "adce,loop-mssa(licm)", machine);
    bool is_untidy = lower_permutes(function, copy->isa);
    if (copy->isa->has_mask_registers) is_untidy |= split_sparse_scatters(function);
    if (is_untidy && !copy->has_many_cases) ir_run_function_passes(function, INSTCOMBINE, machine);
    // What only the masked copy of a branch needs was worked out before the test for whether all lanes are on.
    if (copy->kernel->kind == HD_KERNEL_LAUNCH && !brief_pipeline(copy))
        ir_run_function_passes(function, "sink", machine);
    if (copy->isa->has_gathers) narrow_gather_indices(function);
    scale_halves_as_floats(function);
    if (copy->may_stream) stream_outputs(function);
    store_in_ascending_order(function, copy->isa->vector_bytes);
    ir_cut_long_blocks(function, copy->is_formula ? INTERLEAVED_BLOCK : LONGEST_BLOCK);
    // Nothing else keeps the code generator from hoisting every constant.
    if (copy->has_many_cases || ir_is_enormous(function))
        ir_add_attributes(function, LLVMAttributeFunctionIndex, "optnone noinline");
    if (copy->isa->has_mask_registers) return;
    lower_mask_bits(function);
    keep_masks_as_words(function, copy->isa->vector_bytes);
    pass_masks_as_bytes(function, copy->isa->vector_bytes);
}

void optimise_copies(const struct generator *generator, GPtrArray *copies) {
    each(struct copy *, copy, copies) exempt(LLVMGetNamedFunction(generator->module, copy->entry), copy);
    ir_run_passes(generator->module, "default<O2>", generator->machine);
    each(struct copy *, copy, copies)
        finish(LLVMGetNamedFunction(generator->module, copy->entry), copy, generator->machine);
}
