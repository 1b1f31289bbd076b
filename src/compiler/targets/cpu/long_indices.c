#include "targets/cpu/long_indices.h"

#include "ir/edit.h"
#include "kernel/primitives.h"
#include "targets/cpu/expressions.h"

enum { DEEPEST_INDEX = 8, SHORTEST_ROW = 8 };

// A guess, which decides only the speed: a gather is faster with 32-bit indices.
enum course { SAME_ALONG_ROW, FOLLOWS_ROW, IRREGULAR };

static enum course course_of(LLVMValueRef value, GHashTable *known, unsigned depth);

static enum course find_course(LLVMValueRef value, GHashTable *known, unsigned depth) {
    if (ir_calls(value, PRIMITIVE_LANE)) return FOLLOWS_ROW;
    if (ir_calls(value, PRIMITIVE_THREAD_IDX))
        return LLVMIsNull(LLVMGetOperand(value, 0)) ? FOLLOWS_ROW : SAME_ALONG_ROW;
    if (!depth || ir_is(value, LLVMAlloca) || (ir_is(value, LLVMCall) && !ir_is_pure_call(value))) return IRREGULAR;
    enum course course = SAME_ALONG_ROW;
    ir_foreach_operand(k, value) {
        enum course other = course_of(LLVMGetOperand(value, k), known, depth - 1);
        course = MAX(course, other);
    }
    if (course != FOLLOWS_ROW || LLVMIsACastInst(value) || ir_is(value, LLVMAdd) || ir_is(value, LLVMSub) ||
        ir_is(value, LLVMPHI))
        return course;
    if (!LLVMIsABinaryOperator(value)) return IRREGULAR;
    bool picks_warp =
        ir_is(value, LLVMSDiv) || ir_is(value, LLVMUDiv) || ir_is(value, LLVMAShr) || ir_is(value, LLVMLShr);
    ir_foreach_operand(k, value)
        if (LLVMIsAConstantInt(LLVMGetOperand(value, k)) || ir_calls(LLVMGetOperand(value, k), PRIMITIVE_WARP_SIZE))
            return picks_warp ? SAME_ALONG_ROW : FOLLOWS_ROW;
    return IRREGULAR;
}

// A loop's counter finds itself unchanged.
static enum course course_of(LLVMValueRef value, GHashTable *known, unsigned depth) {
    if (!LLVMIsAInstruction(value)) return SAME_ALONG_ROW;
    if (!set_has(known, value)) {
        map_put(known, value, GINT_TO_POINTER(SAME_ALONG_ROW));
        map_put(known, value, GINT_TO_POINTER(find_course(value, known, depth)));
    }
    return (enum course)GPOINTER_TO_INT(map_get(known, value));
}

static bool is_sum_along_row(LLVMValueRef value, GHashTable *known) {
    return (ir_is(value, LLVMAdd) || ir_is(value, LLVMSub)) && LLVMGetNSW(value) &&
           course_of(value, known, 2 * DEEPEST_INDEX) == FOLLOWS_ROW;
}

static LLVMValueRef extend_terms(LLVMBuilderRef builder, LLVMValueRef value, GHashTable *known, unsigned depth) {
    if (!depth || !is_sum_along_row(value, known)) return LLVMBuildSExt(builder, value, ir_int(64), "");
    LLVMValueRef first = extend_terms(builder, LLVMGetOperand(value, 0), known, depth - 1);
    LLVMValueRef second = extend_terms(builder, LLVMGetOperand(value, 1), known, depth - 1);
    return (ir_is(value, LLVMAdd) ? LLVMBuildNSWAdd : LLVMBuildNSWSub)(builder, first, second, "");
}

void extend_terms_of_indices(LLVMValueRef thread, const struct kernel *kernel) {
    bool is_flat = known_extent(kernel, 1) * known_extent(kernel, 2) == 1;
    if (kernel->kind != HD_KERNEL_LAUNCH || (!is_flat && known_extent(kernel, 0) % SHORTEST_ROW)) return;
    g_autoptr(GHashTable) known = map_new();
    ir_foreach_in_function(extension, thread) {
        if (!ir_is(extension, LLVMSExt) || LLVMTypeOf(extension) != ir_int(64) ||
            !is_sum_along_row(LLVMGetOperand(extension, 0), known))
            continue;
        g_auto(LLVMBuilderRef) builder = ir_builder_before(extension);
        LLVMReplaceAllUsesWith(extension, extend_terms(builder, LLVMGetOperand(extension, 0), known, DEEPEST_INDEX));
    }
}
