// Whether any or all lanes are on. Where a mask compares an index with a bound, one lane of each group decides.
#include "targets/cpu/widener.h"

#include "targets/cpu/expressions.h"

enum { DEEPEST_CONJUNCTION = 4, LARGEST_STRIDE = 1 << 16 };

struct comparison {
    LLVMValueRef old, index, bound;
    unsigned side; // of the index
    struct shape shape;
    unsigned pieces;
    bool is_signed, may_wrap;
    bool favours_first; // it is true in the first lanes of a group, if in any
};

static bool read_comparison(const struct widener *widener, LLVMValueRef old, struct comparison *comparison) {
    if (!ir_is(old, LLVMICmp)) return false;
    LLVMIntPredicate is = LLVMGetICmpPredicate(old);
    unsigned side = shape_of(widener->shapes, LLVMGetOperand(old, 1)).stride != 0;
    LLVMValueRef index = LLVMGetOperand(old, side);
    struct shape shape = shape_of(widener->shapes, index),
                 bound = shape_of(widener->shapes, LLVMGetOperand(old, !side));
    if (!shape_is_exact(shape) || !shape_is_exact(bound) || bound.stride || shape.stride <= 0 ||
        shape.stride > LARGEST_STRIDE || (LLVMTypeOf(index) != ir_int(32) && LLVMTypeOf(index) != ir_int(64)))
        return false;
    bool is_less = is == LLVMIntULT || is == LLVMIntULE || is == LLVMIntSLT || is == LLVMIntSLE;
    *comparison = (struct comparison){old,
                                      index,
                                      LLVMGetOperand(old, !side),
                                      side,
                                      shape,
                                      MAX(piece_count(widener, shape), piece_count(widener, bound)),
                                      is >= LLVMIntSGT,
                                      !shape_is_packed(widener->shapes, shape, index),
                                      is_less != side};
    return true;
}

static LLVMValueRef compare_end(const struct widener *widener, const struct comparison *comparison, unsigned piece,
                                bool asks_all, bool is_negated) {
    LLVMBuilderRef builder = widener->builder;
    unsigned pieces = comparison->pieces;
    LLVMValueRef first = base_of(widener, comparison->index, piece, pieces), operands[2];
    LLVMValueRef last = step_from(builder, first, comparison->shape.stride, ir_i64(widener->width / pieces - 1));
    operands[comparison->side] = (comparison->favours_first != is_negated) == asks_all ? last : first;
    operands[!comparison->side] = base_of(widener, comparison->bound, piece, pieces);
    LLVMValueRef answer = rebuild(builder, comparison->old, operands, NULL);
    if (is_negated) answer = LLVMBuildNot(builder, answer, "");
    if (!comparison->may_wrap) return answer;
    return LLVMBuildAnd(builder, answer,
                        LLVMBuildICmp(builder, comparison->is_signed ? LLVMIntSLE : LLVMIntULE, first, last, ""), "");
}

// Only one lane of a group can equal the bound.
static LLVMValueRef find_equal(const struct widener *widener, const struct comparison *comparison, unsigned piece) {
    LLVMValueRef first = base_of(widener, comparison->index, piece, comparison->pieces);
    LLVMValueRef bound = base_of(widener, comparison->bound, piece, comparison->pieces);
    return LLVMBuildICmp(widener->builder, LLVMIntULT, LLVMBuildSub(widener->builder, bound, first, ""),
                         ir_constant(LLVMTypeOf(first), widener->width / comparison->pieces), "");
}

// NULL if the lanes themselves must be looked at.
static LLVMValueRef ask_group(const struct widener *widener, const struct comparison *comparison, unsigned piece,
                              bool asks_all, bool is_negated) {
    LLVMIntPredicate is = LLVMGetICmpPredicate(comparison->old);
    if (is != LLVMIntEQ && is != LLVMIntNE)
        return comparison->may_wrap && !asks_all ? NULL : compare_end(widener, comparison, piece, asks_all, is_negated);
    bool wants_equal = (is == LLVMIntEQ) != is_negated;
    if (comparison->shape.stride != 1 || comparison->pieces == widener->width) return NULL;
    if (wants_equal == asks_all) return ir_bool(!asks_all);
    LLVMValueRef is_found = find_equal(widener, comparison, piece);
    return asks_all ? LLVMBuildNot(widener->builder, is_found, "") : is_found;
}

static LLVMValueRef ask_groups(const struct widener *widener, LLVMValueRef mask, bool asks_all) {
    struct shape shape = shape_of(widener->shapes, mask);
    struct comparison comparison = {.pieces = piece_count(widener, shape)};
    bool is_negated = ir_is(mask, LLVMXor) && LLVMGetOperand(mask, 1) == ir_bool(true);
    if (!shape_is_exact(shape) && !read_comparison(widener, is_negated ? LLVMGetOperand(mask, 0) : mask, &comparison))
        return NULL;
    LLVMValueRef answer = NULL;
    for (unsigned k = 0; k < comparison.pieces; k++) {
        LLVMValueRef part = comparison.old ? ask_group(widener, &comparison, k, asks_all, is_negated)
                                           : base_of(widener, mask, k, comparison.pieces);
        if (!part) return NULL;
        answer = answer ? LLVMBuildBinOp(widener->builder, asks_all ? LLVMAnd : LLVMOr, answer, part, "") : part;
    }
    return answer;
}

// The second operand may be poison where the first is false.
static LLVMValueRef ask_all_groups(const struct widener *widener, LLVMValueRef mask, unsigned depth) {
    LLVMValueRef answer = ask_groups(widener, mask, true);
    if (answer || !depth || !is_conjunction(mask)) return answer;
    LLVMValueRef first = ask_all_groups(widener, LLVMGetOperand(mask, 0), depth - 1);
    LLVMValueRef second = first ? ask_all_groups(widener, LLVMGetOperand(mask, 1), depth - 1) : NULL;
    return second ? LLVMBuildSelect(widener->builder, first, second, ir_bool(false), "all") : NULL;
}

LLVMValueRef widen_all(struct widener *widener, LLVMValueRef mask) {
    LLVMValueRef answer = ask_all_groups(widener, mask, DEEPEST_CONJUNCTION);
    return answer ? answer : build_all(widener->builder, vector_of(widener, mask));
}

// Adds each comparison that some lane must pass for any to be on. That changes nothing, but lets a phase see that later
// vectors are idle too.
static LLVMValueRef with_parts(const struct widener *widener, LLVMValueRef answer, LLVMValueRef mask, unsigned depth) {
    if (depth && is_conjunction(mask))
        return with_parts(widener, with_parts(widener, answer, LLVMGetOperand(mask, 0), depth - 1),
                          LLVMGetOperand(mask, 1), depth - 1);
    LLVMValueRef part = ir_is(mask, LLVMICmp) ? ask_groups(widener, mask, false) : NULL;
    return part ? LLVMBuildAnd(widener->builder, answer, LLVMBuildFreeze(widener->builder, part, ""), "") : answer;
}

LLVMValueRef widen_any(struct widener *widener, LLVMValueRef mask) {
    LLVMValueRef answer = ask_groups(widener, mask, false);
    if (answer) return answer;
    answer = build_any(widener->builder, vector_of(widener, mask));
    return widener->options->has_barriers ? with_parts(widener, answer, mask, DEEPEST_CONJUNCTION) : answer;
}
