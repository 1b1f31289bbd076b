#include "kernel/arrivals.h"

#include "ir/edit.h"
#include "ir/passes.h"
#include "kernel/divergence.h"
#include "kernel/markers.h"
#include "kernel/thread_passes.h"

static bool is_reached_by_all(const struct node *node) {
    if (!node) return true;
    if (node->is_partial || node->region->diverges) return false;
    return is_reached_by_all(node->dominator ? node->dominator : node->region->node);
}

// The analysis needs control flow in a form that loses the marks of convergence, so it works on a copy.
void settle_arrivals(LLVMValueRef thread, const struct kernel *kernel) {
    if (!ir_function_calls(thread, MARKER_ALL_ARRIVE)) return;
    ir_prune(thread);
    g_autoptr(GHashTable) copies = map_new();
    LLVMValueRef copy = ir_copy_function(thread, copies);
    ir_set_memory(LLVMGetNamedFunction(LLVMGetGlobalParent(thread), MARKER_ALL_ARRIVE), IR_MEMORY_NONE);
    ir_run_function_passes(copy, "lower-switch,mergereturn", NULL);
    prepare_control_flow(copy);
    Regions *regions = find_divergence(copy, kernel, SCOPE_BLOCK);
    g_autoptr(GHashTable) certain = map_new();
    ir_foreach_in_function(call, copy)
        if (ir_calls(call, MARKER_ALL_ARRIVE) && is_reached_by_all(block_node(regions, LLVMGetInstructionParent(call))))
            set_add(certain, call);
    regions_free(regions);
    ir_foreach_in_function(call, thread)
        if (ir_calls(call, MARKER_ALL_ARRIVE)) ir_replace(call, ir_bool(set_has(certain, map_get(copies, call))));
    LLVMDeleteFunction(copy);
    ir_run_function_passes(thread, "sccp,unreachableblockelim", NULL);
}
