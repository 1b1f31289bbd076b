#include "targets/opencl/simplify.h"

#include "abi/descriptor.h"
#include "ir/build.h"
#include "ir/edit.h"
#include "ir/passes.h"
#include "kernel/device_module.h"
#include "targets/gpu/libc.h"
#include "targets/opencl/atomics.h"
#include "targets/opencl/copies.h"
#include "targets/opencl/divisions.h"
#include "targets/opencl/intrinsics.h"
#include "targets/opencl/joins.h"
#include "targets/opencl/plain_types.h"
#include "targets/opencl/recurrences.h"
#include "targets/opencl/round_trips.h"
#include "targets/opencl/strict_sums.h"
#include "targets/opencl/strides.h"

// The driver optimises for its device. This only makes the code small, and shows where pointers lead.
#define TIDY "sroa,early-cse<memssa>,simplifycfg," INSTCOMBINE ",simplifycfg"

static bool has_plain_signature(LLVMValueRef function) {
    for (unsigned k = 0; k < LLVMCountParams(function); k++)
        if (!is_plain_type(LLVMTypeOf(LLVMGetParam(function, k))) ||
            LLVMGetEnumAttributeAtIndex(function, k + 1, ir_attribute_kind("byval")))
            return false;
    return is_plain_type(LLVMGetReturnType(LLVMGlobalGetValueType(function)));
}

// Only an entry point has the addresses of shared memory.
static void settle_inlining(LLVMValueRef function) {
    bool is_small =
        g_str_has_prefix(ir_name(function), "hd_opencl_") || g_str_has_prefix(ir_name(function), "hd.plain");
    remove_host_attributes(function);
    if (is_small || !has_plain_signature(function))
        ir_add_attributes(function, LLVMAttributeFunctionIndex, "alwaysinline");
}

bool optimise_for_spirv(LLVMModuleRef module, const char *libc_path) {
    // Calls with constant arguments are folded before the library's definitions hide what they are.
    ir_run_passes(module, "function(sccp,sroa,early-cse,simplifycfg," INSTCOMBINE "),globaldce", NULL);
    if (!link_gpu_libc(module, libc_path)) return false;
    ir_foreach_function(function, module) {
        narrow_atomics(function);
        if (!LLVMIsDeclaration(function) && LLVMGetLinkage(function) != LLVMExternalLinkage) settle_inlining(function);
    }
    ir_run_passes(module,
                  "always-inline,cgscc(inline,function(lower-expect," TIDY ",loop(loop-unroll-full),sroa,"
                  "lower-constant-intrinsics,sccp," INSTCOMBINE ",adce,simplifycfg)),globaldce",
                  NULL);
    return true;
}

// A chain of steps becomes one, after one for its constants. Intel's vectoriser loses track of consecutive addresses
// along a chain, and with AVX-512 also where a constant is added last.
static void count_in_bytes(LLVMValueRef step) {
    g_auto(LLVMBuilderRef) builder = ir_builder_before(step);
    LLVMValueRef base = step, offset = NULL, constant = ir_i64(0);
    bool is_in_bounds = true;
    for (; ir_is(base, LLVMGetElementPtr); base = LLVMGetOperand(base, 0)) {
        LLVMValueRef own = ir_byte_offset(builder, base), *sum = LLVMIsAConstantInt(own) ? &constant : &offset;
        *sum = *sum ? LLVMBuildAdd(builder, own, *sum, "") : own;
        is_in_bounds &= LLVMIsInBounds(base);
    }
    if (offset && !LLVMIsNull(constant)) base = ir_advance(builder, base, constant), is_in_bounds = false;
    LLVMValueRef bytes = ir_advance(builder, base, offset ? offset : constant);
    if (LLVMIsAInstruction(bytes)) LLVMSetIsInBounds(bytes, is_in_bounds);
    ir_replace(step, bytes);
}

LLVMValueRef simplify_for_spirv(LLVMValueRef function) {
    ir_run_function_passes(function, "expand-reductions,scalarizer<load-store>,lower-switch,unreachableblockelim",
                           NULL);
    expand_copies(function);
    expand_intrinsics(function);
    expand_wide_divisions(function);
    ir_foreach_in_function(step, function)
        if (ir_is(step, LLVMGetElementPtr)) count_in_bytes(step);
    ir_run_function_passes(function, "instsimplify,adce", NULL);
    LLVMValueRef unknown = reduce_to_plain_types(function);
    if (unknown) return unknown;
    ir_run_function_passes(function, "instsimplify,adce", NULL);
    hide_round_trips(function);
    keep_sums_in_order(function);
    hide_loops_with_recurrences(function);
    hide_false_strides(function);
    show_that_joins_vary(function);
    return NULL;
}
