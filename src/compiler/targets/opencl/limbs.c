#include "targets/opencl/limbs.h"

#include "ir/build.h"
#include "targets/opencl/intrinsics.h"

#define BUILD(operation, ...) LLVMBuild##operation(on->builder, __VA_ARGS__, "")

// Most words of a struct's limbs are zeros on their way through these.
static LLVMValueRef either(const struct limb_builder *on, LLVMValueRef a, LLVMValueRef b) {
    return LLVMIsNull(a) ? b : LLVMIsNull(b) ? a : BUILD(Or, a, b);
}

static LLVMValueRef choose(const struct limb_builder *on, LLVMValueRef condition, LLVMValueRef a, LLVMValueRef b) {
    return condition == ir_bool(true) || a == b ? a : condition == ir_bool(false) ? b : BUILD(Select, condition, a, b);
}

struct limbs *new_limbs(const struct limb_builder *on, unsigned bits) {
    unsigned count = MAX((bits + 63) / 64, 1);
    struct limbs *limbs = g_malloc(sizeof *limbs + count * sizeof(LLVMValueRef));
    list_add(on->made, limbs);
    *limbs = (struct limbs){bits, count};
    for (unsigned k = 0; k < count; k++) limbs->words[k] = ir_i64(0);
    return limbs;
}

static struct limbs *trim(const struct limb_builder *on, struct limbs *value) {
    LLVMValueRef *last = &value->words[value->count - 1];
    if (value->bits % 64) *last = BUILD(And, *last, ir_i64((int64_t)(UINT64_MAX >> (64 - value->bits % 64))));
    return value;
}

// The last word, with its sign in the bits beyond the width.
static LLVMValueRef signed_top(const struct limb_builder *on, const struct limbs *value) {
    LLVMValueRef last = value->words[value->count - 1], spare = ir_i64(64 * value->count - value->bits);
    return value->bits % 64 ? BUILD(AShr, BUILD(Shl, last, spare), spare) : last;
}

struct limbs *resize_limbs(const struct limb_builder *on, const struct limbs *value, unsigned bits, bool is_signed) {
    struct limbs *result = new_limbs(on, bits);
    for (unsigned k = 0; k < MIN(result->count, value->count); k++) result->words[k] = value->words[k];
    if (bits <= value->bits || !is_signed) return bits < value->bits ? trim(on, result) : result;
    LLVMValueRef top = result->words[value->count - 1] = signed_top(on, value), fill = BUILD(AShr, top, ir_i64(63));
    for (unsigned k = value->count; k < result->count; k++) result->words[k] = fill;
    return trim(on, result);
}

// Adds or subtracts a word at a place, and carries on upwards.
static void carry_into(const struct limb_builder *on, struct limbs *total, unsigned place, LLVMOpcode opcode,
                       LLVMValueRef word) {
    for (unsigned k = place; k < total->count; k++) {
        LLVMValueRef old = total->words[k];
        total->words[k] = BUILD(BinOp, opcode, old, word);
        if (k + 1 < total->count)
            word = BUILD(ZExt, BUILD(ICmp, LLVMIntULT, opcode == LLVMAdd ? total->words[k] : old, word), ir_int(64));
    }
}

static struct limbs *multiply(const struct limb_builder *on, const struct limbs *a, const struct limbs *b) {
    struct limbs *product = new_limbs(on, a->bits);
    for (unsigned i = 0; i < a->count; i++)
        for (unsigned j = 0; i + j < a->count; j++) {
            if (LLVMIsNull(a->words[i]) || LLVMIsNull(b->words[j])) continue;
            carry_into(on, product, i + j, LLVMAdd, BUILD(Mul, a->words[i], b->words[j]));
            if (i + j + 1 < a->count)
                carry_into(on, product, i + j + 1, LLVMAdd,
                           call_opencl(on->builder, "u_mul_hi", IR_VALUES(a->words[i], b->words[j])));
        }
    return trim(on, product);
}

// Word k of the value, moved by whole words. Beyond either end lies `fill`.
static LLVMValueRef moved_word(const struct limb_builder *on, const struct limbs *value, int64_t k, int direction,
                               LLVMValueRef distance, LLVMValueRef fill) {
    int64_t known;
    if (ir_is_integer(distance, &known))
        return (uint64_t)(k + direction * known) < value->count ? value->words[k + direction * known] : fill;
    LLVMValueRef word = fill;
    for (int64_t from = k; (uint64_t)from < value->count; from += direction)
        word = choose(on, BUILD(ICmp, LLVMIntEQ, distance, ir_i64((from - k) * direction)), value->words[from], word);
    return word;
}

static LLVMValueRef shift_word(const struct limb_builder *on, LLVMOpcode opcode, LLVMValueRef word, LLVMValueRef n) {
    return LLVMIsNull(word) || LLVMIsNull(n) ? word : BUILD(BinOp, opcode, word, n);
}

struct limbs *shift_limbs(const struct limb_builder *on, LLVMOpcode opcode, const struct limbs *value, LLVMValueRef n) {
    struct limbs *result = new_limbs(on, value->bits);
    LLVMValueRef fill = ir_i64(0), within = BUILD(And, n, ir_i64(63));
    LLVMValueRef distance = value->count == 1 ? ir_i64(0) : BUILD(LShr, n, ir_i64(6));
    if (opcode == LLVMAShr) {
        value = resize_limbs(on, value, 64 * value->count, true);
        fill = BUILD(AShr, value->words[value->count - 1], ir_i64(63));
    }
    int direction = opcode == LLVMShl ? -1 : 1;
    LLVMOpcode forward = opcode == LLVMShl ? LLVMShl : LLVMLShr, backward = opcode == LLVMShl ? LLVMLShr : LLVMShl;
    for (int64_t k = 0; k < value->count; k++) {
        result->words[k] = shift_word(on, forward, moved_word(on, value, k, direction, distance, fill), within);
        if (LLVMIsNull(within)) continue;
        LLVMValueRef next =
            shift_word(on, backward, moved_word(on, value, k + direction, direction, distance, fill), ir_i64(1));
        result->words[k] = either(on, result->words[k], shift_word(on, backward, next, BUILD(Xor, within, ir_i64(63))));
    }
    return trim(on, result);
}

struct limbs *combine_limbs(const struct limb_builder *on, LLVMOpcode opcode, const struct limbs *a,
                            const struct limbs *b) {
    if (opcode == LLVMMul) return multiply(on, a, b);
    if (opcode == LLVMShl || opcode == LLVMLShr || opcode == LLVMAShr) return shift_limbs(on, opcode, a, b->words[0]);
    struct limbs *result = resize_limbs(on, a, a->bits, false);
    if (opcode == LLVMSDiv || opcode == LLVMSRem) {
        LLVMValueRef dividend = signed_top(on, a);
        result->words[0] = BUILD(BinOp, opcode, dividend, signed_top(on, b));
        return trim(on, result);
    }
    bool carries = opcode == LLVMAdd || opcode == LLVMSub;
    for (unsigned k = 0; k < a->count; k++) {
        if (carries) carry_into(on, result, k, opcode, b->words[k]);
        else if (opcode == LLVMOr) result->words[k] = either(on, a->words[k], b->words[k]);
        else result->words[k] = BUILD(BinOp, opcode, a->words[k], b->words[k]);
    }
    return carries ? trim(on, result) : result;
}

// The highest word that differs decides.
LLVMValueRef compare_limbs(const struct limb_builder *on, LLVMIntPredicate predicate, const struct limbs *a,
                           const struct limbs *b) {
    bool is_signed = predicate >= LLVMIntSGT;
    LLVMIntPredicate below_top = is_signed ? predicate - (LLVMIntSGT - LLVMIntUGT) : predicate;
    LLVMValueRef answer = NULL;
    for (unsigned k = 0; k < a->count; k++) {
        bool has_sign = is_signed && k + 1 == a->count;
        LLVMValueRef left = has_sign ? signed_top(on, a) : a->words[k],
                     right = has_sign ? signed_top(on, b) : b->words[k];
        LLVMValueRef here = BUILD(ICmp, has_sign ? predicate : below_top, left, right);
        answer = answer ? BUILD(Select, BUILD(ICmp, LLVMIntEQ, left, right), answer, here) : here;
    }
    return answer;
}
