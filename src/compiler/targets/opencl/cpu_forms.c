// The figures are from Intel's runtime 2026.2, with AVX2.
#include "targets/opencl/cpu_forms.h"

#include "ir/build.h"
#include "ir/cfg.h"
#include "ir/edit.h"
#include "kernel/device_module.h"
#include "kernel/primitives.h"

enum {
    // Instructions times lanes. Beyond it, vectors took 1.5 to 10 s to compile, 3 to 7 times as long as scalar code.
    MOST_WARP_CODE = 800 * 32,
    // Two registers' worth. Short kernels that wait for arithmetic ran up to 1.4 times as fast as with one.
    WIDE_LANES = 16,
    MOST_WIDE_INSTRUCTIONS = 300,
};

static bool calls_any(LLVMValueRef function, const char *pattern) {
    g_autoptr(GRegex) names = g_regex_new(pattern, 0, 0, NULL);
    ir_foreach_in_function(call, function)
        if (ir_callee(call) && g_regex_match(names, ir_callee_name(call), 0, NULL)) return true;
    return false;
}

static bool has_loop_or_costly_maths(LLVMValueRef function) {
    g_autoptr(Cfg) cfg = cfg_new(function);
    return cfg->loops->len || calls_any(function, "(^|^llvm\\.|__spirv_ocl_)a?(exp(?!e)|log|pow|sin|cos|tan|erf|cbrt)");
}

// An algorithm's blocks are mostly gathers and atomics, which vectors do lane by lane. They made a sort 1.8 times as
// fast, but took 9 s to compile instead of 1.2, and made a count four times as slow.
static bool gains_little_from_vectors(const struct target_job *job, const struct kernel *kernel, LLVMValueRef thread) {
    bool is_algorithm = job->settings->is_own_library || ir_function_calls(thread, PRIMITIVE_BLOCKS_MAY_WAIT);
    return kernel->prints || (is_algorithm && kernel->kind == HD_KERNEL_LAUNCH);
}

// Alone, sums, maxima and bins ran 1.3 to 28 times as fast. But only across work-items does the driver make vectors of
// inner loops and of calls, so a sum of exponentials took three times as long.
static bool is_faster_alone(const struct kernel *kernel, LLVMValueRef thread) {
    return kernel->kind == HD_KERNEL_FOR && kernel->reductions->len && !kernel->sized_at_launch &&
           kernel->result_bytes <= GPU_LOCAL_RESULT_BYTES && !has_loop_or_costly_maths(thread);
}

enum cpu_form choose_cpu_form(const struct target_job *job, const struct kernel *kernel) {
    LLVMValueRef thread = kernel_part(kernel, job->device, PART_THREAD);
    if (is_faster_alone(kernel, thread)) return CPU_ALONE;
    return gains_little_from_vectors(job, kernel, thread) ? CPU_IN_TURN : CPU_IN_VECTORS;
}

void settle_tile_form(LLVMValueRef entry, const struct kernel *kernel, enum cpu_form form) {
    ir_foreach_in_function(call, entry) {
        if (ir_calls(call, "hd_opencl_may_run_alone")) {
            ir_replace(call, ir_bool(form == CPU_ALONE));
        } else if (ir_calls(call, "hd_opencl_local_results")) {
            uint64_t bytes = LLVMConstIntGetZExtValue(LLVMGetOperand(call, 0)) * kernel->result_bytes;
            ir_replace(call, ir_local_bytes(entry, bytes, kernel->result_alignment, "results"));
        }
    }
}

static bool fills_wide_vectors(const struct entry *entry) {
    int64_t row = entry->plan.block[0];
    return entry->kernel->kind == HD_KERNEL_FOR || (row && row % WIDE_LANES == 0);
}

unsigned choose_vector_lanes(LLVMValueRef function, const struct entry *entry, enum cpu_form form, unsigned warp_size) {
    unsigned instructions = ir_instruction_count(function);
    if (form != CPU_IN_VECTORS || (uint64_t)instructions * warp_size > MOST_WARP_CODE) return 1;
    if (warp_size || instructions > MOST_WIDE_INSTRUCTIONS || !fills_wide_vectors(entry)) return 0;
    return has_loop_or_costly_maths(function) ? WIDE_LANES : 0;
}
