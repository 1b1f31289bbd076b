// Calls that have a meaning for a whole vector: votes, shuffles, failures, intrinsics and vector maths.
#include "targets/cpu/widener.h"

#include <string.h>

#include "device/cpu/plan.h"
#include "ir/edit.h"
#include "kernel/primitives.h"
#include "targets/cpu/expressions.h"
#include "targets/cpu/permutes.h"

// The lanes that are on and in which a value is true.
static LLVMValueRef true_lanes(struct widener *widener, LLVMValueRef old) {
    LLVMValueRef votes = vector_of(widener, old);
    if (!widener->mask) return votes;
    return LLVMBuildSelect(widener->builder, mask_vector(widener), votes, LLVMConstNull(LLVMTypeOf(votes)), "");
}

static LLVMValueRef ask_lanes(struct widener *widener, LLVMValueRef old) {
    LLVMValueRef mask = LLVMGetOperand(old, 0);
    return (ir_calls(old, CPU_ANY) ? widen_any : widen_all)(widener, mask);
}

static struct wide shuffle(struct widener *widener, LLVMValueRef old) {
    LLVMBuilderRef builder = widener->builder;
    LLVMValueRef value = LLVMGetOperand(old, 0), lane = LLVMGetOperand(old, 1), last = ir_i32(widener->width - 1);
    if (is_uniform(widener->shapes, value)) return (struct wide){.bases = {scalar_of(widener, value)}};
    LLVMValueRef values = LLVMBuildFreeze(builder, vector_of(widener, value), "");
    if (is_uniform(widener->shapes, lane)) {
        LLVMValueRef source = LLVMBuildAnd(builder, scalar_of(widener, lane), last, "");
        return (struct wide){.bases = {LLVMBuildExtractElement(builder, values, source, "")}};
    }
    LLVMValueRef lane_function = LLVMGetNamedFunction(ir_module_of(old), CPU_LANE);
    if (widener->options->steps.reported && !(lane_function && evaluate_at(lane, lane_function, 0)))
        note_slow_step(&widener->options->steps, old,
                       "shuffle finds its lanes at run time, which takes several times as long");
    LLVMValueRef sources = LLVMBuildFreeze(builder, vector_of(widener, lane), "");
    return (struct wide){
        .vector = build_permute(builder, values, LLVMBuildAnd(builder, sources, vector_of(widener, last), ""))};
}

static void fail_if(struct widener *widener, LLVMValueRef old) {
    LLVMBuilderRef builder = widener->builder;
    LLVMValueRef failed = true_lanes(widener, LLVMGetOperand(old, 0));
    struct fork fork = fork_begin(widener, LLVMBuildNot(builder, build_any(builder, failed), ""));
    fork_otherwise(widener, &fork, NULL);
    LLVMValueRef lane = ir_call_intrinsic(builder, "llvm.cttz", IR_TYPES(ir_int(64)),
                                          IR_VALUES(bits_of(builder, failed), ir_bool(true)));
    for (unsigned k = 2; k < LLVMGetNumArgOperands(old); k++) {
        LLVMValueRef word = LLVMGetOperand(old, k);
        struct shape shape = shape_of(widener->shapes, word);
        word = shape_is_exact(shape) && !shape.is_grouped
                   ? step_from(builder, scalar_of(widener, word), shape.stride, lane)
                   : LLVMBuildExtractElement(builder, vector_of(widener, word), lane, "");
        ir_store(builder, word, ir_offset(builder, scalar_of(widener, LLVMGetOperand(old, 1)), 8 * ((int64_t)k - 2)),
                 8);
    }
    LLVMBuildRet(builder, ir_i32(CPU_FAILED));
    fork_end(widener, &fork, NULL);
}

static struct wide leading_lanes(struct widener *widener, LLVMValueRef old) {
    LLVMValueRef count = scalar_of(widener, LLVMGetOperand(old, 0));
    if (widener->width == 1) return (struct wide){.bases = {LLVMBuildIsNotNull(widener->builder, count, "")}};
    return (struct wide){.vector = flags_of(widener, bits_below(widener->builder, count, widener->width))};
}

// One for each cache line, if the lanes are close together. A wrong guess does no harm, so guards are not tested.
static void prefetch(const struct widener *widener, LLVMValueRef old) {
    enum { LINE_BYTES = 64, LARGEST_STRIDE = 16 };
    struct shape shape = shape_of(widener->shapes, LLVMGetOperand(old, 0));
    if (shape.kind != SHAPE_AFFINE || shape.stride < 0 || shape.stride > LARGEST_STRIDE) return;
    unsigned pieces = piece_count(widener, shape);
    for (unsigned k = 0; k < pieces; k++)
        for (int64_t at = 0; !at || at < shape.stride * (widener->width / pieces); at += LINE_BYTES) {
            LLVMValueRef line = ir_offset(widener->builder, base_of(widener, LLVMGetOperand(old, 0), k, pieces), at);
            LLVMSetOperand(ir_insert_copy(widener->builder, old), 0, line);
        }
}

bool widen_lane_call(struct widener *widener, LLVMValueRef old, struct wide *result) {
    LLVMBuilderRef builder = widener->builder;
    if (ir_calls(old, CPU_UNDER)) {
        // Only code that cannot trap runs with no lane on, so a uniform mask is as good as a full one.
        widener->mask = is_uniform(widener->shapes, LLVMGetOperand(old, 0)) ? NULL : LLVMGetOperand(old, 0);
    } else if (ir_calls(old, CPU_LANE) || ir_calls(old, CPU_LANE_IN_GROUP) || ir_calls(old, CPU_GROUP)) {
        for (int k = 0; k < MAX_GROUPS; k++) result->bases[k] = ir_i64(ir_calls(old, CPU_GROUP) ? k : 0);
    } else if (ir_calls(old, CPU_ANY) || ir_calls(old, CPU_ALL)) {
        result->bases[0] = ask_lanes(widener, old);
    } else if (ir_calls(old, CPU_LEADING)) {
        *result = leading_lanes(widener, old);
    } else if (ir_calls(old, PRIMITIVE_BALLOT)) {
        result->bases[0] = bits_of(builder, true_lanes(widener, LLVMGetOperand(old, 0)));
    } else if (ir_calls(old, PRIMITIVE_SHUFFLE32) || ir_calls(old, PRIMITIVE_SHUFFLE64)) {
        *result = shuffle(widener, old);
    } else if (ir_calls(old, PRIMITIVE_FOLD_WORD)) {
        *result = widen_fold(widener, old);
    } else if (ir_calls(old, PRIMITIVE_BARRIER)) {
        ir_insert_copy(builder, old);
    } else if (g_str_has_prefix(ir_callee_name(old), "llvm.prefetch")) {
        prefetch(widener, old);
    } else if (ir_calls(old, CPU_FAIL_IF)) {
        fail_if(widener, old);
    } else {
        // A vector's lanes are already in step.
        return ir_calls(old, PRIMITIVE_WARP_SYNC);
    }
    return true;
}

// Each is overloaded on its operands' type, and those with a flag take it last, as a scalar.
static const char *const lanewise_intrinsics =
    " abs bitreverse bswap ceil copysign ctlz ctpop cttz fabs floor fma fmuladd fshl fshr is.fpclass maximum maximumnum"
    " maxnum minimum minimumnum minnum nearbyint rint round roundeven sadd.sat smax smin sqrt ssub.sat trunc uadd.sat"
    " umax umin usub.sat ";

static const char *const vector_maths =
    " cos exp log pow sin "
#ifdef HEDDLE_FULL_LIBMVEC
    "acos acosh asin asinh atan atan2 atanh cbrt cosh erf erfc exp10 exp2 expm1 hypot "
    "log10 log1p log2 sinh tan tanh "
#endif
    ;

// "llvm.sin.f32" and "sinf" both give "sin".
static char *stem_of(LLVMValueRef call) {
    const char *name = ir_callee_name(call);
    if (g_str_equal(name, "cabs") && LLVMGetNumArgOperands(call) == 2) return g_strdup("hypot");
    if (!g_str_has_prefix(name, "llvm.")) return g_strndup(name, strlen(name) - ir_has_kind(call, LLVMFloatTypeKind));
    name += strlen("llvm.");
    return g_strndup(name, strrchr(name, '.') ? (size_t)(strrchr(name, '.') - name) : strlen(name));
}

bool is_vector_maths(LLVMValueRef call) {
    if (!ir_callee(call) || !(ir_has_kind(call, LLVMFloatTypeKind) || ir_has_kind(call, LLVMDoubleTypeKind)))
        return false;
    g_autofree char *stem = stem_of(call);
    return word_in(vector_maths, stem);
}

static LLVMValueRef call_lanewise(struct widener *widener, LLVMValueRef old, const char *stem) {
    LLVMValueRef arguments[3];
    unsigned count = LLVMGetNumArgOperands(old);
    LLVMTypeRef type = LLVMTypeOf(LLVMGetOperand(old, 0));
    bool has_flag = word_in(" abs ctlz cttz is.fpclass ", stem);
    for (unsigned k = 0; k < count; k++)
        arguments[k] = has_flag && k == 1 ? LLVMGetOperand(old, k) : vector_of(widener, LLVMGetOperand(old, k));
    g_autofree char *name = g_strconcat("llvm.", stem, NULL);
    LLVMValueRef call = ir_call_intrinsic(widener->builder, name, IR_TYPES(wide_type(widener, type)), arguments, count);
    if (LLVMCanValueUseFastMathFlags(old)) LLVMSetFastMathFlags(call, LLVMGetFastMathFlags(old));
    return call;
}

// What LLVM makes of (a > b) - (a < b).
static LLVMValueRef compare_three_ways(struct widener *widener, LLVMValueRef old, bool is_signed) {
    LLVMValueRef a = vector_of(widener, LLVMGetOperand(old, 0)), b = vector_of(widener, LLVMGetOperand(old, 1));
    return ir_call_intrinsic(widener->builder, is_signed ? "llvm.scmp" : "llvm.ucmp",
                             IR_TYPES(wide_type(widener, LLVMTypeOf(old)), LLVMTypeOf(a)), IR_VALUES(a, b));
}

// Lanes that are off get a value that takes no function to its slow path.
static LLVMValueRef maths_argument(struct widener *widener, LLVMValueRef old, unsigned lanes) {
    LLVMValueRef values = vector_of(widener, old);
    if (widener->mask)
        values = LLVMBuildSelect(widener->builder, mask_vector(widener), values,
                                 vector_of(widener, LLVMConstReal(LLVMTypeOf(old), 0.5)), "");
    LLVMValueRef copies[HD_MAX_WARP_SIZE];
    unsigned count = MAX(lanes / widener->width, 1);
    for (unsigned k = 0; k < count; k++) copies[k] = values;
    return build_concatenation(widener->builder, copies, count);
}

static LLVMValueRef call_libmvec(struct widener *widener, LLVMValueRef old, const char *stem) {
    const struct isa *isa = widener->options->isa;
    bool is_float = ir_has_kind(old, LLVMFloatTypeKind);
    unsigned count = word_in(" atan2 hypot pow ", stem) ? 2 : 1, lanes = isa->vector_bytes / (is_float ? 4 : 8);
    g_autofree char *name = g_strdup_printf("_ZGV%cN%u%s_%s%s", isa->maths_letter, lanes, count == 2 ? "vv" : "v", stem,
                                            is_float ? "f" : "");
    LLVMValueRef whole[2], results[HD_MAX_WARP_SIZE];
    for (unsigned k = 0; k < count; k++) whole[k] = maths_argument(widener, LLVMGetOperand(old, k), lanes);
    unsigned calls = MAX(widener->width / lanes, 1);
    for (unsigned call = 0; call < calls; call++) {
        LLVMValueRef arguments[2];
        for (unsigned k = 0; k < count; k++)
            arguments[k] = build_slice(widener->builder, whole[k], call * lanes, 1, lanes);
        results[call] = ir_call_named(widener->builder, name, LLVMVectorType(LLVMTypeOf(old), lanes), arguments, count);
        ir_set_memory(ir_callee(results[call]), IR_MEMORY_NONE);
        ir_add_attributes(ir_callee(results[call]), LLVMAttributeFunctionIndex, "nounwind willreturn");
    }
    return build_slice(widener->builder, build_concatenation(widener->builder, results, calls), 0, 1, widener->width);
}

// Where the processor lacks the instruction, LLVM would call the C library once for each lane, in straight code.
static bool is_library_call_on(const struct isa *isa, const char *stem) {
    return isa->maths_letter && !isa->has_fma && word_in(" ceil floor fma nearbyint rint round roundeven trunc ", stem);
}

LLVMValueRef widen_function(struct widener *widener, LLVMValueRef old) {
    const struct isa *isa = widener->options->isa;
    g_autofree char *stem = stem_of(old);
    // These have two types in their names.
    if (g_str_has_prefix(stem, "scmp.") || g_str_has_prefix(stem, "ucmp."))
        return compare_three_ways(widener, old, stem[0] == 's');
    if (LLVMGetIntrinsicID(ir_callee(old)) && word_in(lanewise_intrinsics, stem) && !is_library_call_on(isa, stem))
        return call_lanewise(widener, old, stem);
    if (!is_vector_maths(old)) return NULL;
    bool is_inlined = isa->has_fma && word_in(" exp log ", stem);
    if (!is_inlined && !isa->maths_letter) return NULL;
    widener->options->steps.has_vector_maths = true;
    if (!is_inlined) return call_libmvec(widener, old, stem);
    return (stem[0] == 'e' ? build_exp : build_log)(widener, LLVMGetOperand(old, 0));
}
