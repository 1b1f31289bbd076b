#include "targets/cpu/vector_loop.h"

#include "targets/cpu/expressions.h"
#include "targets/cpu/shape_rules.h"

enum course { COURSE_UNKNOWN, COURSE_SAME, COURSE_ENDS_TRUE, COURSE_ENDS_FALSE };

// Whether each vector's value is at least that of the one before, or at most, and none is negative.
static bool is_monotonic(const struct vector_loop *loop, LLVMValueRef value, bool rises) {
    int64_t previous = rises ? 0 : INT64_MAX, current;
    for (unsigned vector = 0; vector < loop->widening->most_vectors; vector++, previous = current) {
        LLVMValueRef known = evaluate_at(value, loop->counted.index, vector);
        if (!known || !ir_is_integer(known, &current)) return false;
        if (LLVMTypeOf(known) == ir_int(1)) current &= 1;
        if (current < 0 || (rises ? current < previous : current > previous)) return false;
    }
    return true;
}

static enum course course_of(const struct vector_loop *loop, LLVMValueRef condition) {
    if (is_same_for_all_vectors(loop, condition)) return COURSE_SAME;
    if (is_monotonic(loop, condition, true)) return COURSE_ENDS_TRUE;
    if (is_monotonic(loop, condition, false)) return COURSE_ENDS_FALSE;
    LLVMIntPredicate is = ir_is(condition, LLVMICmp) ? LLVMGetICmpPredicate(condition) : LLVMIntEQ;
    if (is == LLVMIntEQ || is == LLVMIntNE) return COURSE_UNKNOWN;
    bool is_less = is == LLVMIntULT || is == LLVMIntULE || is == LLVMIntSLT || is == LLVMIntSLE;
    for (unsigned side = 0; side < 2; side++)
        if (is_same_for_all_vectors(loop, LLVMGetOperand(condition, !side)) &&
            is_monotonic(loop, LLVMGetOperand(condition, side), true))
            return is_less == side ? COURSE_ENDS_TRUE : COURSE_ENDS_FALSE;
    return COURSE_UNKNOWN;
}

static bool has_effect(LLVMBasicBlockRef block) {
    ir_foreach_instruction(instruction, block) {
        if (ir_is(instruction, LLVMCall) ? !ir_is_pure_call(instruction) : ir_is(instruction, LLVMFence)) return true;
        if (ir_accessed_pointer(instruction) && !(ir_is(instruction, LLVMLoad) && is_plain_access(instruction)))
            return true;
    }
    return false;
}

// Which way later vectors leave a block, if they do nothing in it.
static enum course course_through(const struct vector_loop *loop, LLVMBasicBlockRef block) {
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
    if (!ir_is(branch, LLVMBr) || has_effect(block)) return COURSE_UNKNOWN;
    return LLVMIsConditional(branch) ? course_of(loop, LLVMGetCondition(branch)) : COURSE_SAME;
}

static void note_course(LLVMBasicBlockRef block, enum course course, LLVMValueRef is_busy) {
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
    g_auto(LLVMBuilderRef) builder = ir_builder_before(branch);
    LLVMValueRef strays = course == COURSE_UNKNOWN ? ir_bool(true) : LLVMGetCondition(branch);
    if (course == COURSE_ENDS_TRUE) strays = LLVMBuildNot(builder, strays, "");
    LLVMBuildStore(builder, LLVMBuildOr(builder, ir_load_local(builder, is_busy), strays, "busy"), is_busy);
}

void stop_at_idle_vector(const struct vector_loop *loop) {
    LLVMBasicBlockRef latch = loop->latch;
    g_autoptr(GPtrArray) path = list_new();
    g_autoptr(GHashTable) courses = map_new();
    bool depends_on_vector = false;
    list_add(path, loop->counted.body);
    each(LLVMBasicBlockRef, block, path) {
        enum course course = block == latch ? COURSE_UNKNOWN : course_through(loop, block);
        map_put(courses, block, GINT_TO_POINTER(course));
        depends_on_vector |= course > COURSE_SAME;
        LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
        ir_foreach_successor(k, branch)
            if (course == COURSE_SAME || course == (k ? COURSE_ENDS_FALSE : COURSE_ENDS_TRUE))
                list_add_once(path, LLVMGetSuccessor(branch, k));
    }
    if (!depends_on_vector || !list_has(path, latch)) return;

    LLVMValueRef is_busy = ir_local(LLVMGetBasicBlockParent(latch), ir_int(1), "busy");
    g_auto(LLVMBuilderRef) builder = ir_builder_before(LLVMGetBasicBlockTerminator(loop->counted.body));
    LLVMBuildStore(builder, ir_bool(false), is_busy);
    each(LLVMBasicBlockRef, block, path) {
        enum course course = (enum course)GPOINTER_TO_INT(map_get(courses, block));
        if (block != latch && course != COURSE_SAME) note_course(block, course, is_busy);
    }
    LLVMValueRef back = LLVMGetBasicBlockTerminator(latch);
    LLVMPositionBuilderBefore(builder, back);
    LLVMSetCondition(back, LLVMBuildAnd(builder, LLVMGetCondition(back), ir_load_local(builder, is_busy), ""));
}
