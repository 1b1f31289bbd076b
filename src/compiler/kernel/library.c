#include "kernel/library.h"

#include <string.h>

#include "ir/build.h"
#include "ir/edit.h"

// Each of these also stands for its float form, with an `f` after it.
static const char *const pure_maths =
    " acos acosh asin asinh atan atan2 atanh cbrt cos cosh erf erfc exp exp10 exp2 expm1 fdim fmod hypot ilogb j0 j1"
    " jn ldexp lgamma llrint llround log log10 log1p log2 logb lrint lround nextafter pow remainder scalbln scalbn"
    " sin sinh tan tanh tgamma y0 y1 yn isnan isinf finite __fpclassify __isnan __isinf __finite __signbit"
    " __issignaling cabs cacos cacosh carg casin casinh catan catanh ccos ccosh cexp cimag clog conj cpow cproj creal"
    " csin csinh csqrt ctan ctanh ";

// Clang calls these for complex * and /, and the rest are integer functions.
static const char *const pure_helpers = " __mulsc3 __muldc3 __divsc3 __divdc3 abs labs llabs imaxabs ffs ffsl ffsll ";

static const struct {
    const char *name, *intrinsic;
} exact_maths[] = {
    {"sqrt", "llvm.sqrt"},   {"fma", "llvm.fma"},           {"fabs", "llvm.fabs"},
    {"floor", "llvm.floor"}, {"ceil", "llvm.ceil"},         {"trunc", "llvm.trunc"},
    {"round", "llvm.round"}, {"rint", "llvm.rint"},         {"nearbyint", "llvm.nearbyint"},
    {"fmin", "llvm.minnum"}, {"copysign", "llvm.copysign"}, {"roundeven", "llvm.roundeven"},
    {"fmax", "llvm.maxnum"},
};

static const struct {
    const char *name;
    enum library_kind kind;
    unsigned written;
} with_pointers[] = {
    {"frexp", LIBRARY_MATHS, 2},   {"modf", LIBRARY_MATHS, 2},         {"remquo", LIBRARY_MATHS, 4},
    {"nan", LIBRARY_MATHS, 0},     {"lgamma_r", LIBRARY_MATHS, 2},     {"lgammaf_r", LIBRARY_MATHS, 2},
    {"memcpy", LIBRARY_STRING, 1}, {"memmove", LIBRARY_STRING, 1},     {"memset", LIBRARY_STRING, 1},
    {"memcmp", LIBRARY_STRING, 0}, {"strlen", LIBRARY_STRING, 0},      {"strcmp", LIBRARY_STRING, 0},
    {"printf", LIBRARY_PRINT, 0},  {"__printf_chk", LIBRARY_PRINT, 0},
};

static bool find_exactly(const char *name, struct library_function *found) {
    *found = (struct library_function){.kind = LIBRARY_MATHS};
    for (size_t k = 0; k < G_N_ELEMENTS(exact_maths); k++)
        if (g_str_equal(name, exact_maths[k].name)) found->intrinsic = exact_maths[k].intrinsic;
    for (size_t k = 0; k < G_N_ELEMENTS(with_pointers); k++)
        if (g_str_equal(name, with_pointers[k].name))
            *found = (struct library_function){with_pointers[k].kind, NULL, true, with_pointers[k].written};
    return found->intrinsic || found->takes_pointers || word_in(pure_maths, name);
}

bool find_library_function(const char *name, struct library_function *found) {
    if (!*name || g_str_has_prefix(name, "llvm.")) return false;
    if (find_exactly(name, found) || word_in(pure_helpers, name)) return true;
    if (!g_str_has_suffix(name, "f")) return false;
    g_autofree char *stem = g_strndup(name, strlen(name) - 1);
    return find_exactly(stem, found) && found->kind == LIBRARY_MATHS;
}

bool is_library_extension(const char *name) {
    return word_in(
        " exp10 exp10f ffs ffsl ffsll finite finitef j0 j0f j1 j1f jn jnf lgamma_r lgammaf_r y0 y0f y1 y1f yn ynf ",
        name);
}

bool is_print(LLVMValueRef instruction) {
    return ir_calls(instruction, "printf") || ir_calls(instruction, "__printf_chk");
}

bool writes_through_operand(LLVMValueRef instruction, unsigned k) {
    if (ir_is(instruction, LLVMStore)) return k == 1;
    if (ir_is(instruction, LLVMAtomicRMW) || ir_is(instruction, LLVMAtomicCmpXchg)) return k == 0;
    if (LLVMIsAMemIntrinsic(instruction)) return k == 0;
    struct library_function called;
    return find_library_function(ir_callee_name(instruction), &called) && k < 8 && (called.written >> k & 1);
}

static bool has_operands_of_its_type(LLVMValueRef call) {
    unsigned count = LLVMGetNumArgOperands(call);
    for (unsigned k = 0; k < count; k++)
        if (LLVMTypeOf(LLVMGetOperand(call, k)) != LLVMTypeOf(call)) return false;
    return count >= 1 && count <= 3 && (ir_has_kind(call, LLVMFloatTypeKind) || ir_has_kind(call, LLVMDoubleTypeKind));
}

static void use_intrinsic(LLVMValueRef call, const char *intrinsic) {
    g_auto(LLVMBuilderRef) builder = ir_builder_before(call);
    LLVMValueRef arguments[3];
    unsigned count = LLVMGetNumArgOperands(call);
    for (unsigned k = 0; k < count; k++) arguments[k] = LLVMGetOperand(call, k);
    ir_replace(call, ir_call_intrinsic(builder, intrinsic, IR_TYPES(LLVMTypeOf(call)), arguments, count));
}

// With a plain store in its place, the other passes see that the result's variable is assigned and not read.
static void store_second_result(LLVMValueRef call, unsigned k) {
    LLVMValueRef result = ir_local(
        ir_function_of(call), g_str_has_prefix(ir_callee_name(call), "modf") ? LLVMTypeOf(call) : ir_int(32), "result");
    g_auto(LLVMBuilderRef) builder = ir_builder_before(call);
    LLVMValueRef copy = ir_insert_copy(builder, call);
    LLVMSetOperand(copy, k, result);
    LLVMBuildStore(builder, ir_load_local(builder, result), LLVMGetOperand(call, k));
    ir_replace(call, copy);
}

void lower_library_calls(LLVMValueRef function) {
    ir_foreach_in_function(call, function) {
        struct library_function called;
        if (!find_library_function(ir_callee_name(call), &called)) continue;
        LLVMValueRef callee = ir_callee(call);
        ir_add_attributes(callee, LLVMAttributeFunctionIndex, "nounwind willreturn");
        if (called.intrinsic && has_operands_of_its_type(call)) use_intrinsic(call, called.intrinsic);
        else if (!called.takes_pointers) ir_set_memory(callee, IR_MEMORY_NONE);
        else if (called.kind == LIBRARY_MATHS && called.written)
            store_second_result(call, (unsigned)__builtin_ctz(called.written));
        // Otherwise LLVM turns printf into puts, which is not in the library.
        else if (called.kind == LIBRARY_PRINT)
            LLVMAddCallSiteAttribute(call, LLVMAttributeFunctionIndex, ir_attribute("nobuiltin", 0));
    }
}
