#include "targets/cpu/fallback.h"

#include "ir/cfg.h"
#include "kernel/primitives.h"

enum { SHORT_THREAD = 200 }; // instructions; a 7-point stencil on arrays has 150

static bool needs_vectors(const struct kernel *kernel, LLVMValueRef thread) {
    return kernel->kind == HD_KERNEL_FOR ? kernel->order_matters
                                         : function_calls_primitive_with(thread, PRIMITIVE_CROSSES_LANES);
}

// Such loops gain most from vectors, and cost least.
static bool is_short_loop_body(const struct kernel *kernel, LLVMValueRef thread) {
    if (kernel->kind != HD_KERNEL_FOR || ir_instruction_count(thread) > SHORT_THREAD) return false;
    g_autoptr(Cfg) cfg = cfg_new(thread);
    return !cfg->loops->len;
}

struct form fallback_form(const struct kernel *kernel, LLVMValueRef thread, struct form general) {
    if (needs_vectors(kernel, thread) || is_short_loop_body(kernel, thread)) return general;
    return (struct form){
        .width = 1, .is_full = general.is_full || kernel->kind != HD_KERNEL_FOR, .is_flat = general.is_flat};
}
