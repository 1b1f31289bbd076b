// Affine values: scalar code for their bases, and the tests that guard them.
#include "targets/cpu/widener.h"

#include "ir/edit.h"

static LLVMValueRef both(LLVMBuilderRef builder, LLVMValueRef a, LLVMValueRef b) {
    return !a || a == b ? b : !b ? a : LLVMBuildAnd(builder, a, b, "guard");
}

static LLVMValueRef copy_once(const struct widener *widener, LLVMValueRef old) {
    LLVMValueRef copy = ir_insert_copy(widener->builder, old);
    ir_foreach_operand(k, old) LLVMSetOperand(copy, k, scalar_of(widener, LLVMGetOperand(old, k)));
    return copy;
}

// The first lane's remainder comes with its quotient, so this saves a second division.
static LLVMValueRef stays_below_divisor(LLVMBuilderRef builder, LLVMValueRef old, LLVMValueRef *operands,
                                        LLVMValueRef last) {
    bool is_signed = ir_is(old, LLVMSDiv) || ir_is(old, LLVMSRem);
    LLVMValueRef rest = LLVMBuildBinOp(builder, is_signed ? LLVMSRem : LLVMURem, operands[0], operands[1], "");
    LLVMValueRef last_rest = LLVMBuildAdd(builder, rest, LLVMBuildSub(builder, last, operands[0], ""), "");
    LLVMValueRef is_below = LLVMBuildICmp(builder, LLVMIntULT, last_rest, operands[1], "");
    if (!is_signed) return is_below;
    LLVMValueRef signs = LLVMBuildOr(builder, operands[0], operands[1], "");
    return both(builder, is_below, LLVMBuildICmp(builder, LLVMIntSGE, signs, LLVMConstNull(LLVMTypeOf(old)), ""));
}

static LLVMValueRef test_last_lane(const struct widener *widener, LLVMValueRef old, LLVMValueRef *operands,
                                   LLVMValueRef base, unsigned tests) {
    LLVMBuilderRef builder = widener->builder;
    struct shape shape = shape_of(widener->shapes, old);
    LLVMValueRef steps = ir_i64(shape_span(widener->shapes, shape) - 1), first = operands[0], passed = NULL;
    int64_t stride = shape_of(widener->shapes, LLVMGetOperand(old, 0)).stride;
    LLVMValueRef last = step_from(builder, first, stride, steps);
    if (tests & (TEST_SIGNED_ORDER | TEST_UNSIGNED_ORDER))
        passed = LLVMBuildICmp(builder, tests & TEST_SIGNED_ORDER ? LLVMIntSLT : LLVMIntULT, stride > 0 ? first : last,
                               stride > 0 ? last : first, "");
    if (!(tests & TEST_ENDS)) return passed;
    if (ir_is_division(old) && stride > 0)
        return both(builder, passed, stays_below_divisor(builder, old, operands, last));
    operands[0] = last;
    LLVMValueRef actual = rebuild(builder, old, operands, LLVMTypeOf(old));
    return both(builder, passed,
                LLVMBuildICmp(builder, LLVMIntEQ, actual, step_from(builder, base, shape.stride, steps), ""));
}

static void widen_piece(struct widener *widener, LLVMValueRef old, unsigned piece, unsigned tests, struct wide *wide) {
    LLVMBuilderRef builder = widener->builder;
    unsigned pieces = piece_count(widener, shape_of(widener->shapes, old));
    g_autofree LLVMValueRef *operands = g_new0(LLVMValueRef, LLVMGetNumOperands(old) + 2);
    ir_foreach_operand(k, old) operands[k] = base_of(widener, LLVMGetOperand(old, k), piece, pieces);
    if (tests & TEST_DIVISOR) {
        LLVMValueRef is_safe = LLVMBuildICmp(builder, LLVMIntNE, operands[1], LLVMConstAllOnes(LLVMTypeOf(old)), "");
        operands[1] = LLVMBuildSelect(builder, is_safe, operands[1], ir_constant(LLVMTypeOf(old), 1), "");
        wide->guard = both(builder, wide->guard, is_safe);
    }
    wide->bases[piece] = rebuild(builder, old, operands, LLVMTypeOf(old));
    if (tests & ~(unsigned)TEST_DIVISOR)
        wide->guard = both(builder, wide->guard, test_last_lane(widener, old, operands, wide->bases[piece], tests));
}

// The condition is frozen because it may be poison in lanes that are off, where either answer will do.
static void widen_choice(struct widener *widener, LLVMValueRef old, struct wide *wide) {
    LLVMBuilderRef builder = widener->builder;
    LLVMValueRef a =
        ir_is(old, LLVMSelect) ? LLVMGetOperand(old, 1) : ir_constant(LLVMTypeOf(old), ir_is(old, LLVMZExt) ? 1 : -1);
    LLVMValueRef b = ir_is(old, LLVMSelect) ? LLVMGetOperand(old, 2) : LLVMConstNull(LLVMTypeOf(old));
    LLVMValueRef condition = vector_of(widener, LLVMGetOperand(old, 0));
    if (!comes_from_bits(condition)) condition = LLVMBuildFreeze(builder, condition, "");
    struct shape shape = shape_of(widener->shapes, old);
    LLVMValueRef takes_a = ir_bool(false), takes_b = ir_bool(false);
    if (shape_of(widener->shapes, a).stride == shape.stride) takes_a = build_all(builder, condition);
    if (shape_of(widener->shapes, b).stride == shape.stride)
        takes_b = LLVMBuildNot(builder, build_any(builder, condition), "");
    wide->guard = both(builder, wide->guard, LLVMBuildOr(builder, takes_a, takes_b, ""));
    for (unsigned k = 0, pieces = piece_count(widener, shape); k < pieces; k++) {
        LLVMValueRef from_a = base_of(widener, a, k, pieces);
        wide->bases[k] = LLVMBuildSelect(builder, takes_a, from_a, base_of(widener, b, k, pieces), "");
    }
}

struct wide widen_affine(struct widener *widener, LLVMValueRef old) {
    struct shape shape = shape_of(widener->shapes, old);
    bool has_uniform_operands = true;
    struct wide wide = {0};
    ir_foreach_operand(k, old) {
        has_uniform_operands &= is_uniform(widener->shapes, LLVMGetOperand(old, k));
        wide.guard = both(widener->builder, wide.guard, guard_of(widener, LLVMGetOperand(old, k)));
    }
    if (has_uniform_operands) return (struct wide){.bases = {copy_once(widener, old)}};
    unsigned tests = shape_rule(widener->shapes, old).tests;
    if (tests & TEST_CHOICE) widen_choice(widener, old, &wide);
    else
        for (unsigned piece = 0; piece < piece_count(widener, shape); piece++) {
            if (ir_is(old, LLVMLoad)) wide.bases[piece] = load_for_group(widener, old, piece);
            else widen_piece(widener, old, piece, tests, &wide);
        }
    if (tests) wide.guard = LLVMBuildFreeze(widener->builder, wide.guard, "guard");
    return wide;
}

// Which of base, base + 1, … are below the bound, as unsigned numbers.
static LLVMValueRef lanes_below(LLVMBuilderRef builder, LLVMValueRef base, LLVMValueRef bound, unsigned span,
                                bool may_wrap) {
    LLVMValueRef distance = LLVMBuildSub(builder, bound, base, "");
    if (!may_wrap)
        return LLVMBuildSelect(builder, LLVMBuildICmp(builder, LLVMIntULT, base, bound, ""),
                               bits_below(builder, distance, span), ir_i64(0), "");
    // They are the lanes from -base up to the distance, on a circle.
    LLVMValueRef start = LLVMBuildNeg(builder, base, "");
    LLVMValueRef between =
        LLVMBuildXor(builder, bits_below(builder, distance, span), bits_below(builder, start, span), "");
    LLVMValueRef is_around = LLVMBuildICmp(builder, LLVMIntUGT, start, distance, "");
    return LLVMBuildXor(builder, between, LLVMBuildSExt(builder, is_around, ir_int(64), ""), "");
}

static LLVMValueRef lane_equal(LLVMBuilderRef builder, LLVMValueRef base, LLVMValueRef bound, unsigned span) {
    LLVMValueRef lane = LLVMBuildZExtOrBitCast(builder, LLVMBuildSub(builder, bound, base, ""), ir_int(64), "");
    return LLVMBuildSelect(builder, LLVMBuildICmp(builder, LLVMIntULT, lane, ir_i64(span), ""),
                           LLVMBuildShl(builder, ir_i64(1), lane, ""), ir_i64(0), "");
}

// A comparison as "below", "equal" or both, perhaps negated, with the counting operand on the left.
struct relation {
    bool below, equal, negated, is_signed;
};

static struct relation relation_of(LLVMIntPredicate is, bool is_swapped) {
    if (is == LLVMIntEQ || is == LLVMIntNE) return (struct relation){.equal = true, .negated = is == LLVMIntNE};
    bool is_less = is == LLVMIntULT || is == LLVMIntULE || is == LLVMIntSLT || is == LLVMIntSLE;
    bool or_equal = is == LLVMIntULE || is == LLVMIntUGE || is == LLVMIntSLE || is == LLVMIntSGE;
    bool negated = is_less == is_swapped;
    return (struct relation){true, or_equal != negated, negated, is >= LLVMIntSGT};
}

static LLVMValueRef compare_run(LLVMBuilderRef builder, struct relation relation, LLVMValueRef base, LLVMValueRef bound,
                                unsigned span, bool may_wrap) {
    LLVMValueRef bits = relation.equal ? lane_equal(builder, base, bound, span) : ir_i64(0);
    if (relation.is_signed) {
        LLVMValueRef sign =
            ir_constant(LLVMTypeOf(base), (int64_t)(UINT64_C(1) << (LLVMGetIntTypeWidth(LLVMTypeOf(base)) - 1)));
        base = LLVMBuildXor(builder, base, sign, "");
        bound = LLVMBuildXor(builder, bound, sign, "");
    }
    if (relation.below) bits = LLVMBuildOr(builder, bits, lanes_below(builder, base, bound, span, may_wrap), "");
    return relation.negated ? LLVMBuildNot(builder, bits, "") : bits;
}

LLVMValueRef widen_affine_comparison(struct widener *widener, LLVMValueRef old) {
    bool is_swapped = shape_of(widener->shapes, LLVMGetOperand(old, 1)).stride == 1;
    LLVMValueRef counting = LLVMGetOperand(old, is_swapped), bound = LLVMGetOperand(old, !is_swapped);
    struct shape run = shape_of(widener->shapes, counting), fixed = shape_of(widener->shapes, bound);
    if (!shape_is_exact(run) || run.stride != 1 || !shape_is_exact(fixed) || fixed.stride ||
        !ir_has_kind(counting, LLVMIntegerTypeKind))
        return NULL;
    LLVMBuilderRef builder = widener->builder;
    struct relation relation = relation_of(LLVMGetICmpPredicate(old), is_swapped);
    unsigned pieces = MAX(piece_count(widener, run), piece_count(widener, fixed)), span = widener->width / pieces;
    bool may_wrap = !shape_is_packed(widener->shapes, run, counting);
    LLVMValueRef bits = ir_i64(0);
    for (unsigned k = 0; k < pieces; k++) {
        LLVMValueRef base = base_of(widener, counting, k, pieces);
        LLVMValueRef part = compare_run(builder, relation, base, base_of(widener, bound, k, pieces), span, may_wrap);
        // The bound of a group that is off may be poison, which must not spread to the other groups' bits.
        if (pieces > 1) part = LLVMBuildFreeze(builder, part, "");
        part = LLVMBuildAnd(builder, part, ir_i64((int64_t)(UINT64_MAX >> (64 - span))), "");
        bits = LLVMBuildOr(builder, bits, LLVMBuildShl(builder, part, ir_i64(k * span), ""), "");
    }
    return flags_of(widener, bits);
}
