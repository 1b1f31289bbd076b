#include "targets/opencl/intrinsics.h"

#include "ir/build.h"
#include "ir/edit.h"
#include "targets/opencl/float_intrinsics.h"

#define BUILD(operation, ...) LLVMBuild##operation(builder, __VA_ARGS__, "")

static const char *const hints = " assume lifetime experimental sideeffect donothing invariant dbg pseudoprobe ";

struct operands {
    LLVMValueRef a, b, c;
    LLVMTypeRef type; // of the first
    unsigned bits;
};

LLVMValueRef call_pure(LLVMBuilderRef builder, const char *name, LLVMTypeRef result, LLVMValueRef *arguments,
                       unsigned count) {
    LLVMValueRef call = ir_call_named(builder, name, result, arguments, count);
    ir_add_attributes(ir_callee(call), LLVMAttributeFunctionIndex, "nounwind willreturn");
    ir_set_memory(ir_callee(call), IR_MEMORY_NONE);
    return call;
}

LLVMValueRef call_opencl(LLVMBuilderRef builder, const char *name, LLVMValueRef *arguments, unsigned count) {
    char *type = LLVMPrintTypeToString(LLVMTypeOf(arguments[0]));
    g_autofree char *full = g_strdup_printf("__spirv_ocl_%s.%s", name, type);
    LLVMDisposeMessage(type);
    return call_pure(builder, full, LLVMTypeOf(arguments[0]), arguments, count);
}

static LLVMValueRef field_of(LLVMBuilderRef builder, LLVMValueRef value, unsigned bit, LLVMTypeRef type) {
    return BUILD(IntCast2, BUILD(LShr, value, ir_constant(LLVMTypeOf(value), bit)), type, false);
}

// Words are visited so that the last one with a set bit decides.
static LLVMValueRef count_bits(LLVMBuilderRef builder, const char *name, struct operands of) {
    bool counts_ones = g_str_equal(name, "popcount"), leads = g_str_equal(name, "clz");
    if (of.bits == 32 || of.bits == 64) return call_opencl(builder, name, &of.a, 1);
    LLVMValueRef total = ir_i64(counts_ones ? 0 : of.bits);
    unsigned last = (of.bits - 1) / 64 * 64;
    for (unsigned step = 0; step <= last; step += 64) {
        int64_t bit = leads ? step : last - step;
        LLVMValueRef word = field_of(builder, of.a, (unsigned)bit, ir_int(64));
        LLVMValueRef count = call_opencl(builder, name, &word, 1);
        if (counts_ones) total = BUILD(Add, total, count);
        else
            total =
                BUILD(Select, BUILD(IsNull, word), total, BUILD(Add, count, ir_i64(leads ? of.bits - bit - 64 : bit)));
    }
    return BUILD(IntCast2, total, of.type, false);
}

static LLVMValueRef reverse_pieces(LLVMBuilderRef builder, struct operands of, unsigned piece) {
    LLVMValueRef whole = LLVMConstNull(of.type);
    for (unsigned bit = 0; bit < of.bits; bit += piece) {
        LLVMValueRef part = BUILD(And, field_of(builder, of.a, bit, of.type), ir_constant(of.type, (1 << piece) - 1));
        whole = BUILD(Or, BUILD(Shl, part, ir_constant(of.type, of.bits - piece - bit)), whole);
    }
    return whole;
}

static LLVMValueRef funnel_shift(LLVMBuilderRef builder, struct operands of, bool is_left) {
    if (of.bits == 1) return is_left ? of.a : of.b;
    LLVMValueRef one = ir_constant(of.type, 1), last = ir_constant(of.type, of.bits - 1);
    LLVMValueRef n =
        of.bits & (of.bits - 1) ? BUILD(URem, of.c, ir_constant(of.type, of.bits)) : BUILD(And, of.c, last);
    LLVMValueRef rest = BUILD(Sub, last, n);
    LLVMValueRef upper = is_left ? BUILD(Shl, of.a, n) : BUILD(Shl, BUILD(Shl, of.a, one), rest);
    return BUILD(Or, upper, is_left ? BUILD(LShr, BUILD(LShr, of.b, one), rest) : BUILD(LShr, of.b, n));
}

static LLVMValueRef is_negative(LLVMBuilderRef builder, LLVMValueRef value) {
    return BUILD(ICmp, LLVMIntSLT, value, LLVMConstNull(LLVMTypeOf(value)));
}

// `stem` is s or u, then add, sub or mul.
static LLVMValueRef overflows(LLVMBuilderRef builder, const char *stem, struct operands of, LLVMValueRef *result) {
    bool is_signed = *stem == 's', adds = g_str_equal(stem + 1, "add");
    if (g_str_equal(stem + 1, "mul")) {
        LLVMTypeRef wide = ir_int(2 * of.bits);
        LLVMValueRef left = BUILD(IntCast2, of.a, wide, is_signed);
        LLVMValueRef exact = BUILD(Mul, left, BUILD(IntCast2, of.b, wide, is_signed));
        *result = BUILD(Trunc, exact, of.type);
        return BUILD(ICmp, LLVMIntNE, BUILD(IntCast2, *result, wide, is_signed), exact);
    }
    *result = adds ? BUILD(Add, of.a, of.b) : BUILD(Sub, of.a, of.b);
    if (!is_signed) return adds ? BUILD(ICmp, LLVMIntULT, *result, of.a) : BUILD(ICmp, LLVMIntULT, of.a, of.b);
    LLVMValueRef changed = BUILD(Xor, of.a, *result);
    return is_negative(builder, BUILD(And, changed, BUILD(Xor, of.b, adds ? *result : of.a)));
}

static LLVMValueRef saturate(LLVMBuilderRef builder, const char *stem, struct operands of) {
    LLVMValueRef result, is_over = overflows(builder, stem, of, &result), ones = LLVMConstAllOnes(of.type);
    LLVMValueRef limit = g_str_equal(stem, "uadd") ? ones : LLVMConstNull(of.type);
    if (*stem == 's') {
        LLVMValueRef greatest = BUILD(LShr, ones, ir_constant(of.type, 1));
        limit = BUILD(Select, is_negative(builder, of.a), BUILD(Not, greatest), greatest);
    }
    return BUILD(Select, is_over, limit, result);
}

static LLVMValueRef expand_on_integers(LLVMBuilderRef builder, LLVMValueRef call, char **name, struct operands of) {
    const char *stem = name[0], *detail = name[1] ? name[1] : "";
    LLVMIntPredicate less = *stem == 's' ? LLVMIntSLT : LLVMIntULT;
    if (word_in(" smin umin ", stem)) return BUILD(Select, BUILD(ICmp, less, of.a, of.b), of.a, of.b);
    if (word_in(" smax umax ", stem)) return BUILD(Select, BUILD(ICmp, less, of.a, of.b), of.b, of.a);
    if (word_in(" scmp ucmp ", stem)) {
        LLVMValueRef above = BUILD(ZExt, BUILD(ICmp, less, of.b, of.a), LLVMTypeOf(call));
        return BUILD(Sub, above, BUILD(ZExt, BUILD(ICmp, less, of.a, of.b), LLVMTypeOf(call)));
    }
    if (g_str_equal(stem, "abs")) {
        LLVMValueRef negated = BUILD(Neg, of.a);
        return BUILD(Select, is_negative(builder, of.a), negated, of.a);
    }
    if (word_in(" ctlz cttz ctpop ", stem))
        return count_bits(builder, stem[2] == 'l' ? "clz" : stem[2] == 't' ? "ctz" : "popcount", of);
    if (word_in(" bswap bitreverse ", stem)) return reverse_pieces(builder, of, stem[1] == 's' ? 8 : 1);
    if (word_in(" fshl fshr ", stem)) return funnel_shift(builder, of, stem[3] == 'l');
    if (!word_in(" sadd uadd ssub usub smul umul ", stem)) return NULL;
    if (g_str_equal(detail, "sat")) return saturate(builder, stem, of);
    if (!g_str_equal(detail, "with")) return NULL;
    LLVMValueRef result, is_over = overflows(builder, stem, of, &result);
    return BUILD(InsertValue, BUILD(InsertValue, LLVMGetPoison(LLVMTypeOf(call)), result, 0), is_over, 1);
}

// What is left is refused later, by name.
static void expand(LLVMValueRef call) {
    g_auto(GStrv) name = g_strsplit(ir_callee_name(call) + strlen("llvm."), ".", -1);
    if (word_in(hints, name[0]) && !LLVMGetFirstUse(call)) {
        LLVMInstructionEraseFromParent(call);
        return;
    }
    unsigned count = LLVMGetNumArgOperands(call);
    if (!count) return;
    g_auto(LLVMBuilderRef) builder = ir_builder_before(call);
    struct operands of = {LLVMGetOperand(call, 0), count > 1 ? LLVMGetOperand(call, 1) : NULL,
                          count > 2 ? LLVMGetOperand(call, 2) : NULL, LLVMTypeOf(LLVMGetOperand(call, 0)), 0};
    LLVMValueRef result;
    if (word_in(" expect arithmetic annotation canonicalize ", name[0])) {
        result = of.a;
    } else if (g_str_equal(name[0], "ptrmask")) {
        LLVMValueRef excess = BUILD(And, BUILD(PtrToInt, of.a, LLVMTypeOf(of.b)), BUILD(Not, of.b));
        result = ir_advance(builder, of.a, BUILD(Neg, excess));
    } else if (ir_has_kind(of.a, LLVMIntegerTypeKind)) {
        of.bits = LLVMGetIntTypeWidth(of.type);
        result = expand_on_integers(builder, call, name, of);
    } else {
        result = expand_float_intrinsic(builder, call, name[0]);
    }
    if (result) ir_replace(call, result);
}

void expand_intrinsics(LLVMValueRef function) {
    ir_foreach_in_function(call, function)
        if (g_str_has_prefix(ir_callee_name(call), "llvm.")) expand(call);
}
