#include "targets/cpu/vector_loop.h"

#include "targets/cpu/expressions.h"
#include "targets/cpu/shape_rules.h"

enum { DEEPEST_CONJUNCTION = 4 };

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
    if (ir_is(condition, LLVMFreeze)) condition = LLVMGetOperand(condition, 0);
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

// Of `a && b`, the second part counts only where it cannot be poison.
static LLVMValueRef part_that_ends_false(const struct vector_loop *loop, LLVMValueRef condition, unsigned depth) {
    if (course_of(loop, condition) == COURSE_ENDS_FALSE) return condition;
    bool is_and = ir_is(condition, LLVMAnd);
    if (!depth || !is_conjunction(condition)) return NULL;
    LLVMValueRef first = part_that_ends_false(loop, LLVMGetOperand(condition, 0), depth - 1);
    return first || !is_and ? first : part_that_ends_false(loop, LLVMGetOperand(condition, 1), depth - 1);
}

// Which way later vectors leave a block, if they do nothing in it. Once `sign` has come to its end, so has the branch.
struct way {
    enum course course;
    LLVMValueRef sign;
    bool follows_number;
};

static struct way way_through(const struct vector_loop *loop, LLVMBasicBlockRef block) {
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
    if (block == loop->latch || !ir_is(branch, LLVMBr) || has_effect(block)) return (struct way){0};
    if (!LLVMIsConditional(branch)) return (struct way){.course = COURSE_SAME};
    LLVMValueRef condition = LLVMGetCondition(branch);
    enum course course = course_of(loop, condition);
    if (course != COURSE_UNKNOWN) return (struct way){course, condition, course != COURSE_SAME};
    LLVMValueRef part = part_that_ends_false(loop, condition, DEEPEST_CONJUNCTION);
    if (part) return (struct way){COURSE_ENDS_FALSE, part, true};
    // A vector that has finished has nothing to do either, but says nothing about those after it.
    return (struct way){LLVMGetSuccessor(branch, 0) == loop->latch ? COURSE_ENDS_FALSE : COURSE_UNKNOWN, condition,
                        false};
}

static void note_way(LLVMBasicBlockRef block, const struct way *way, LLVMValueRef is_busy) {
    g_auto(LLVMBuilderRef) builder = ir_builder_before(LLVMGetBasicBlockTerminator(block));
    LLVMValueRef strays = way->course == COURSE_UNKNOWN ? ir_bool(true) : way->sign;
    if (way->course == COURSE_ENDS_TRUE) strays = LLVMBuildNot(builder, strays, "");
    LLVMBuildStore(builder, LLVMBuildOr(builder, ir_load_local(builder, is_busy), strays, "busy"), is_busy);
}

void stop_at_idle_vector(const struct vector_loop *loop) {
    g_autoptr(GPtrArray) path = list_new(), ways = g_ptr_array_new_with_free_func(g_free);
    bool follows_number = false;
    list_add(path, loop->counted.body);
    each(LLVMBasicBlockRef, block, path) {
        struct way way = way_through(loop, block);
        list_add(ways, g_memdup2(&way, sizeof way));
        follows_number |= way.follows_number;
        LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
        ir_foreach_successor(k, branch)
            if (way.course == COURSE_SAME || way.course == (k ? COURSE_ENDS_FALSE : COURSE_ENDS_TRUE))
                list_add_once(path, LLVMGetSuccessor(branch, k));
    }
    if (!follows_number || !list_has(path, loop->latch)) return;

    LLVMValueRef is_busy = ir_local(LLVMGetBasicBlockParent(loop->latch), ir_int(1), "busy");
    g_auto(LLVMBuilderRef) builder = ir_builder_before(LLVMGetBasicBlockTerminator(loop->counted.body));
    LLVMBuildStore(builder, ir_bool(false), is_busy);
    each(struct way *, way, ways)
        if (path->pdata[way_at] != loop->latch && way->course != COURSE_SAME)
            note_way(path->pdata[way_at], way, is_busy);
    LLVMValueRef back = LLVMGetBasicBlockTerminator(loop->latch);
    LLVMPositionBuilderBefore(builder, back);
    LLVMSetCondition(back, LLVMBuildAnd(builder, LLVMGetCondition(back), ir_load_local(builder, is_busy), ""));
}
