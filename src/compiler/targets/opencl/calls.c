// Calls, in the module that the SPIR-V back end gets.
#include "ir/build.h"
#include "targets/gpu/reports.h"
#include "targets/opencl/exits.h"
#include "targets/opencl/rewriter.h"

#define BUILTIN_PREFIX "__spirv_"

static LLVMValueRef as_spirv_call(LLVMValueRef call) {
    LLVMSetFunctionCallConv(ir_callee(call), LLVMSPIRFUNCCallConv);
    LLVMSetInstructionCallConv(call, LLVMSPIRFUNCCallConv);
    return call;
}

static const char *mangled_scalar(LLVMTypeRef type) {
    if (LLVMGetTypeKind(type) != LLVMIntegerTypeKind)
        return LLVMGetTypeKind(type) == LLVMHalfTypeKind    ? "Dh"
               : LLVMGetTypeKind(type) == LLVMFloatTypeKind ? "f"
                                                            : "d";
    return type == ir_int(1) ? "b" : type == ir_int(32) ? "i" : "l";
}

// A pointer points at what the call gives or, if that is no number, at what it takes last.
LLVMValueRef call_builtin(LLVMBuilderRef builder, const char *name, LLVMTypeRef result, LLVMValueRef *arguments,
                          unsigned count) {
    g_autoptr(GString) mangled = g_string_new(NULL);
    g_string_printf(mangled, "_Z%zu" BUILTIN_PREFIX "%s", strlen(BUILTIN_PREFIX) + strlen(name), name);
    for (unsigned k = 0; k < count; k++) {
        LLVMTypeRef type = LLVMTypeOf(arguments[k]);
        if (LLVMGetTypeKind(type) == LLVMPointerTypeKind) {
            g_string_append_printf(mangled, "PU3AS%u", LLVMGetPointerAddressSpace(type));
            type = LLVMGetTypeKind(result) == LLVMIntegerTypeKind ? result : LLVMTypeOf(arguments[count - 1]);
        }
        g_string_append(mangled, mangled_scalar(type));
    }
    if (!count) g_string_append(mangled, "v");
    return as_spirv_call(ir_call_named(builder, mangled->str, result, arguments, count));
}

// A driver that reads SPIR-V with Khronos's translator makes a function named spirv.llvm_NAME LLVM's intrinsic again.
// To any other it is a function that calls `builtin`, or does nothing if that is NULL.
static LLVMValueRef call_as_intrinsic(LLVMBuilderRef builder, const char *name, const char *builtin, LLVMTypeRef result,
                                      LLVMValueRef *arguments, unsigned count) {
    g_autofree char *full = g_strconcat("spirv.llvm_", name, NULL);
    LLVMValueRef call = as_spirv_call(ir_call_named(builder, full, result, arguments, count));
    if (!LLVMIsDeclaration(ir_callee(call))) return call;
    g_autofree LLVMValueRef *parameters = g_new(LLVMValueRef, count);
    LLVMGetParams(ir_callee(call), parameters);
    g_auto(LLVMBuilderRef) body = ir_builder_at_end(ir_new_block(ir_callee(call), ""));
    LLVMBuildRet(body, builtin ? call_builtin(body, builtin, result, parameters, count) : NULL);
    return call;
}

// Intel's CPU runtime masks each operand of a built-in function in a branch, and vectorises no inner loop that has one.
// A loop that lanes leave apart took three times as long with OpenCL's own fma.
static LLVMValueRef rewrite_builtin(const struct rewriter *rewriter, LLVMValueRef call, LLVMValueRef *arguments,
                                    unsigned count) {
    const char *name = ir_callee_name(call) + strlen(BUILTIN_PREFIX);
    g_autofree char *stem = g_strndup(name, strcspn(name, "."));
    LLVMTypeRef type = LLVMTypeOf(call);
    if (g_str_equal(stem, "ocl_fma")) {
        g_autofree char *intrinsic =
            g_strdup_printf("fma_f%u", 8 * (unsigned)ir_size_of(rewriter->whole->original, type));
        return call_as_intrinsic(rewriter->builder, intrinsic, stem, type, arguments, count);
    }
    if (!g_str_equal(stem, "GroupNonUniformBallot"))
        return call_builtin(rewriter->builder, stem, type, arguments, count);
    LLVMValueRef words = call_builtin(rewriter->builder, stem, LLVMVectorType(type, 4), arguments, count);
    return LLVMBuildExtractElement(rewriter->builder, words, ir_i32(0), "");
}

static LLVMTypeRef generic_if_pointer(LLVMTypeRef type) {
    return LLVMGetTypeKind(type) == LLVMPointerTypeKind ? pointer_to(STORAGE_GENERIC) : type;
}

// It takes the address of the constants first.
static LLVMValueRef copy_of_function(struct rewriting *whole, LLVMValueRef original) {
    if (map_get(whole->functions, original)) return map_get(whole->functions, original);
    unsigned count = LLVMCountParams(original);
    g_autofree LLVMTypeRef *types = g_new(LLVMTypeRef, count + 1);
    types[0] = pointer_to(STORAGE_GLOBAL);
    for (unsigned k = 0; k < count; k++) types[k + 1] = generic_if_pointer(LLVMTypeOf(LLVMGetParam(original, k)));
    LLVMTypeRef result = generic_if_pointer(LLVMGetReturnType(LLVMGlobalGetValueType(original)));
    g_autofree char *name = g_strdup_printf("hd_function%u", whole->pending->len);
    LLVMValueRef copy = ir_declare(whole->module, name, result, types, count + 1);
    LLVMSetLinkage(copy, LLVMInternalLinkage);
    // A driver would copy it to each call, and take seconds to compile that.
    if (g_str_equal(ir_name(original), GPU_PRINT)) ir_add_attributes(copy, LLVMAttributeFunctionIndex, "noinline");
    map_put(whole->functions, original, copy);
    list_add(whole->pending, original);
    return copy;
}

LLVMValueRef rewrite_call(const struct rewriter *rewriter, LLVMValueRef call) {
    const char *name = ir_callee_name(call);
    // That intrinsic takes no instruction.
    if (g_str_equal(name, END_OF_BOUNDS))
        return call_as_intrinsic(rewriter->builder, "sideeffect", NULL, ir_void(), NULL, 0);
    bool is_builtin = g_str_has_prefix(name, BUILTIN_PREFIX);
    if (!is_builtin && (!ir_callee(call) || LLVMIsDeclaration(ir_callee(call))))
        return refuse_value(rewriter, call, name);
    unsigned count = LLVMGetNumArgOperands(call);
    g_autofree LLVMValueRef *arguments = g_new(LLVMValueRef, count + 1);
    arguments[0] = rewriter->constants;
    for (unsigned k = 0; k < count; k++)
        arguments[k + 1] = as_type(rewriter, LLVMGetOperand(call, k), pointer_to(STORAGE_GENERIC));
    if (is_builtin) return rewrite_builtin(rewriter, call, arguments + 1, count);
    LLVMValueRef callee = copy_of_function(rewriter->whole, ir_callee(call));
    return as_spirv_call(ir_call(rewriter->builder, callee, arguments, count + 1));
}
