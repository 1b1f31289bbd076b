#include "targets/opencl/rewrite.h"

#include "abi/opencl.h"
#include "ir/build.h"
#include "ir/cfg.h"
#include "ir/edit.h"
#include "targets/gpu/reports.h"
#include "targets/opencl/exits.h"
#include "targets/opencl/rewriter.h"

#define BUILD(operation, ...) LLVMBuild##operation(rewriter->builder, __VA_ARGS__, "")

enum { DEEPEST_SUM = 3 }; // a block, a warp and a lane

static bool is_pointer(LLVMValueRef value) { return ir_has_kind(value, LLVMPointerTypeKind); }

static LLVMTypeRef type_of_copy(const struct rewriter *rewriter, LLVMValueRef value) {
    return is_pointer(value) ? pointer_to(storage_of(rewriter->storage, value)) : LLVMTypeOf(value);
}

static LLVMValueRef as_type(const struct rewriter *rewriter, LLVMValueRef original, LLVMTypeRef type) {
    LLVMValueRef copy = rewritten(rewriter, original);
    return is_pointer(copy) ? cast_storage(rewriter->builder, copy, LLVMGetPointerAddressSpace(type)) : copy;
}

static LLVMValueRef refuse(const struct rewriter *rewriter, LLVMValueRef value, const char *name) {
    rewriter->whole->refusal = g_intern_string(name);
    return ir_has_kind(value, LLVMVoidTypeKind) ? NULL : LLVMConstNull(type_of_copy(rewriter, value));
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
    LLVMSetFunctionCallConv(copy, LLVMSPIRFUNCCallConv);
    // A driver would copy it to each call, and take seconds to compile that.
    if (g_str_equal(ir_name(original), GPU_PRINT)) ir_add_attributes(copy, LLVMAttributeFunctionIndex, "noinline");
    map_put(whole->functions, original, copy);
    list_add(whole->pending, original);
    return copy;
}

// Intel's CPU runtime masks each operand of a library call in a branch, and vectorises no loop that has one. A driver
// that reads SPIR-V with Khronos's translator makes a function of this name LLVM's intrinsic again. Any other calls it.
static LLVMValueRef intrinsic_for(struct rewriting *whole, const char *stem, LLVMTypeRef type, unsigned count) {
    g_autofree char *name =
        g_strdup_printf("spirv.llvm_%s_f%u", stem + strlen("ocl_"), 8 * (unsigned)ir_size_of(whole->original, type));
    LLVMValueRef function = ir_declare(whole->module, name, type, (LLVMTypeRef[]){type, type, type}, count);
    if (!LLVMIsDeclaration(function)) return function;
    LLVMSetFunctionCallConv(function, LLVMSPIRFUNCCallConv);
    LLVMValueRef parameters[3];
    LLVMGetParams(function, parameters);
    g_auto(LLVMBuilderRef) builder = ir_builder_at_end(ir_new_block(function, ""));
    LLVMBuildRet(builder, call_builtin(builder, stem, type, parameters, count));
    return function;
}

static LLVMValueRef rewrite_call(const struct rewriter *rewriter, LLVMValueRef call) {
    const char *name = ir_callee_name(call);
    if (g_str_equal(name, END_OF_BOUNDS)) return build_side_effect(rewriter->builder);
    bool is_builtin = g_str_has_prefix(name, "__spirv_");
    if (!is_builtin && (!ir_callee(call) || LLVMIsDeclaration(ir_callee(call)))) return refuse(rewriter, call, name);
    unsigned count = LLVMGetNumArgOperands(call);
    g_autofree LLVMValueRef *arguments = g_new(LLVMValueRef, count + 1);
    arguments[0] = rewriter->constants;
    for (unsigned k = 0; k < count; k++)
        arguments[k + 1] = as_type(rewriter, LLVMGetOperand(call, k), pointer_to(STORAGE_GENERIC));
    if (!is_builtin) {
        LLVMValueRef copy =
            ir_call(rewriter->builder, copy_of_function(rewriter->whole, ir_callee(call)), arguments, count + 1);
        LLVMSetInstructionCallConv(copy, LLVMSPIRFUNCCallConv);
        return copy;
    }
    g_autofree char *stem = g_strndup(name + strlen("__spirv_"), strcspn(name, ".") - strlen("__spirv_"));
    if (g_str_equal(stem, "ocl_fma")) {
        LLVMValueRef copy = ir_call(rewriter->builder, intrinsic_for(rewriter->whole, stem, LLVMTypeOf(call), count),
                                    arguments + 1, count);
        LLVMSetInstructionCallConv(copy, LLVMSPIRFUNCCallConv);
        return copy;
    }
    bool gives_four = g_str_equal(stem, "GroupNonUniformBallot");
    LLVMTypeRef type = gives_four ? LLVMVectorType(ir_int(32), 4) : LLVMTypeOf(call);
    LLVMValueRef result = call_builtin(rewriter->builder, stem, type, arguments + 1, count);
    return gives_four ? BUILD(ExtractElement, result, ir_i32(0)) : result;
}

static LLVMValueRef rewrite_step(const struct rewriter *rewriter, LLVMValueRef step, LLVMValueRef base) {
    int64_t known = 0;
    LLVMValueRef offset = LLVMIsAConstant(step) && ir_constant_offset(rewriter->whole->original, step, &known)
                              ? ir_i64(known)
                              : rewritten(rewriter, LLVMGetOperand(step, 1));
    if (LLVMIsAConstant(base))
        return BUILD(IntToPtr, BUILD(Add, BUILD(PtrToInt, base, ir_int(64)), offset), LLVMTypeOf(base));
    return LLVMIsInBounds(step) ? BUILD(InBoundsGEP2, ir_int(8), base, &offset, 1)
                                : ir_advance(rewriter->builder, base, offset);
}

static LLVMValueRef rewrite_variable(const struct rewriter *rewriter, LLVMValueRef variable) {
    unsigned alignment = LLVMGetAlignment(variable), word = MIN(alignment, 8);
    LLVMValueRef copy =
        BUILD(Alloca, LLVMArrayType2(ir_int(8 * word), MAX((ir_alloca_bytes(variable) + word - 1) / word, 1)));
    LLVMSetAlignment(copy, alignment);
    return copy;
}

// SPIR-V cannot say that an `or` is a sum or that a number is not negative, from which a driver would see that
// neighbours' addresses are consecutive. So those become an addition and a signed extension again.
static LLVMValueRef rewrite_arithmetic(const struct rewriter *rewriter, LLVMValueRef original, LLVMOpcode opcode,
                                       LLVMValueRef a, LLVMValueRef b) {
    if (ir_is(original, LLVMOr) && LLVMGetIsDisjoint(original) && LLVMTypeOf(a) != ir_int(1))
        return BUILD(NSWAdd, a, b);
    LLVMValueRef copy = BUILD(BinOp, opcode, a, b);
    bool may_wrap = opcode == LLVMAdd || opcode == LLVMSub || opcode == LLVMMul || opcode == LLVMShl;
    if (may_wrap && LLVMIsAInstruction(copy) && LLVMIsAInstruction(original)) {
        LLVMSetNSW(copy, LLVMGetNSW(original));
        LLVMSetNUW(copy, LLVMGetNUW(original));
    }
    return copy;
}

// The low bits of such a sum cannot overflow either. So `int i = hd_global_idx().x` stays consecutive.
static LLVMValueRef rewrite_truncation(const struct rewriter *rewriter, LLVMValueRef wide, LLVMTypeRef type,
                                       unsigned depth) {
    if (!depth || !ir_is(wide, LLVMOr) || !LLVMGetIsDisjoint(wide))
        return BUILD(Trunc, rewritten(rewriter, wide), type);
    LLVMValueRef left = rewrite_truncation(rewriter, LLVMGetOperand(wide, 0), type, depth - 1);
    return BUILD(NSWAdd, left, rewrite_truncation(rewriter, LLVMGetOperand(wide, 1), type, depth - 1));
}

// Takes an instruction or a constant expression whose operands are all values.
static LLVMValueRef rewrite_operation(const struct rewriter *rewriter, LLVMValueRef original, LLVMOpcode opcode) {
    LLVMTypeRef type = type_of_copy(rewriter, original);
    LLVMValueRef a = rewritten(rewriter, LLVMGetOperand(original, 0));
    if (opcode == LLVMGetElementPtr) return rewrite_step(rewriter, original, a);
    if (opcode == LLVMFreeze || opcode == LLVMAddrSpaceCast || opcode == LLVMExtractValue) return a;
    if (opcode == LLVMFNeg) return BUILD(FNeg, a);
    if (opcode == LLVMPtrToInt || opcode == LLVMPtrToAddr)
        return BUILD(IntCast2, address_as_integer(rewriter->builder, a), type, false);
    // LLVM 22.1 would mask the number in a type of the wrong width.
    if (opcode == LLVMTrunc && type == ir_int(1)) return BUILD(IsNotNull, BUILD(And, a, ir_constant(LLVMTypeOf(a), 1)));
    if (opcode == LLVMTrunc) return rewrite_truncation(rewriter, LLVMGetOperand(original, 0), type, DEEPEST_SUM);
    if (ir_is(original, LLVMZExt) && LLVMGetNNeg(original) && LLVMTypeOf(a) != ir_int(1)) return BUILD(SExt, a, type);
    if (LLVMGetNumOperands(original) == 1) return BUILD(Cast, opcode, a, type);
    if (opcode == LLVMSelect) {
        LLVMValueRef chosen = as_type(rewriter, LLVMGetOperand(original, 1), type);
        return BUILD(Select, a, chosen, as_type(rewriter, LLVMGetOperand(original, 2), type));
    }
    LLVMValueRef b = rewritten(rewriter, LLVMGetOperand(original, 1));
    if (is_pointer(a)) a = address_as_integer(rewriter->builder, a), b = address_as_integer(rewriter->builder, b);
    if (opcode == LLVMICmp) return BUILD(ICmp, LLVMGetICmpPredicate(original), a, b);
    if (opcode == LLVMFCmp) return BUILD(FCmp, LLVMGetFCmpPredicate(original), a, b);
    return rewrite_arithmetic(rewriter, original, opcode, a, b);
}

// SPIR-V has no `freeze`, so nothing may be undefined.
LLVMValueRef rewritten(const struct rewriter *rewriter, LLVMValueRef original) {
    if (set_has(rewriter->values, original)) return map_get(rewriter->values, original);
    if (LLVMIsUndef(original) || LLVMIsNull(original)) return LLVMConstNull(type_of_copy(rewriter, original));
    if (LLVMIsAConstantExpr(original)) return rewrite_operation(rewriter, original, LLVMGetConstOpcode(original));
    if (!LLVMIsAGlobalValue(original)) return original;
    LLVMValueRef offset = map_get(rewriter->whole->constants, original);
    return offset ? ir_advance(rewriter->builder, rewriter->constants, offset)
                  : refuse(rewriter, original, ir_name(original));
}

static LLVMValueRef rewrite_terminator(const struct rewriter *rewriter, LLVMValueRef original) {
    LLVMBuilderRef builder = rewriter->builder;
    if (ir_is(original, LLVMUnreachable)) return LLVMBuildUnreachable(builder);
    if (ir_is(original, LLVMRet))
        return LLVMBuildRet(builder, LLVMGetNumOperands(original)
                                         ? as_type(rewriter, LLVMGetOperand(original, 0), pointer_to(STORAGE_GENERIC))
                                         : NULL);
    LLVMBasicBlockRef first = map_get(rewriter->values, LLVMGetSuccessor(original, 0));
    if (!LLVMIsConditional(original)) return LLVMBuildBr(builder, first);
    return LLVMBuildCondBr(builder, rewritten(rewriter, LLVMGetCondition(original)), first,
                           map_get(rewriter->values, LLVMGetSuccessor(original, 1)));
}

static LLVMValueRef rewrite_instruction(const struct rewriter *rewriter, LLVMValueRef original) {
    if (LLVMIsATerminatorInst(original)) return rewrite_terminator(rewriter, original);
    if (ir_accessed_pointer(original) || ir_is(original, LLVMFence)) return rewrite_access(rewriter, original);
    if (ir_is(original, LLVMPHI)) return BUILD(Phi, type_of_copy(rewriter, original));
    if (ir_is(original, LLVMCall)) return rewrite_call(rewriter, original);
    return rewrite_operation(rewriter, original, LLVMGetInstructionOpcode(original));
}

static void connect_phi(const struct rewriter *rewriter, LLVMValueRef phi) {
    LLVMValueRef copy = map_get(rewriter->values, phi);
    for (unsigned k = 0; k < LLVMCountIncoming(phi); k++) {
        LLVMValueRef branch = map_get(rewriter->values, LLVMGetBasicBlockTerminator(LLVMGetIncomingBlock(phi, k)));
        LLVMPositionBuilderBefore(rewriter->builder, branch);
        ir_add_incoming(copy, as_type(rewriter, LLVMGetIncomingValue(phi, k), LLVMTypeOf(copy)),
                        LLVMGetInstructionParent(branch));
    }
}

// The variables come first in a function, so that is where the builder stands.
static void begin_body(const struct rewriter *rewriter, LLVMValueRef original, LLVMValueRef copy) {
    LLVMPositionBuilderAtEnd(rewriter->builder, ir_new_block(copy, ""));
    ir_foreach_in_function(variable, original)
        if (ir_is(variable, LLVMAlloca)) map_put(rewriter->values, variable, rewrite_variable(rewriter, variable));
}

// Without these, Intel's runtime 2026.2 moves the stores that are the same for all work-items out of its loop over
// them, and then gives each lane a copy of the variable that has not had them.
static void mark_lifetimes(const struct rewriter *rewriter, const char *intrinsic) {
    ir_foreach_instruction(variable, LLVMGetEntryBasicBlock(ir_current_function(rewriter->builder)))
        if (ir_is(variable, LLVMAlloca))
            ir_call_intrinsic(rewriter->builder, intrinsic, IR_TYPES(ir_pointer()), IR_VALUES(variable));
}

static void finish_body(const struct rewriter *rewriter, LLVMValueRef original) {
    g_autoptr(Cfg) cfg = cfg_new(original);
    each(struct cfg_block *, block, cfg->blocks)
        map_put(rewriter->values, block->block, ir_new_block(ir_current_function(rewriter->builder), ""));
    mark_lifetimes(rewriter, "llvm.lifetime.start");
    LLVMBuildBr(rewriter->builder, map_get(rewriter->values, LLVMGetEntryBasicBlock(original)));
    each(struct cfg_block *, block, cfg->blocks) {
        LLVMPositionBuilderAtEnd(rewriter->builder, map_get(rewriter->values, block->block));
        ir_foreach_instruction(instruction, block->block) {
            if (ir_is(instruction, LLVMRet)) mark_lifetimes(rewriter, "llvm.lifetime.end");
            if (!ir_is(instruction, LLVMAlloca))
                map_put(rewriter->values, instruction, rewrite_instruction(rewriter, instruction));
        }
    }
    each(struct cfg_block *, block, cfg->blocks)
        ir_foreach_phi(phi, block->block) connect_phi(rewriter, phi);
}

static void rewrite_function(struct rewriting *whole, LLVMValueRef original) {
    LLVMValueRef copy = map_get(whole->functions, original);
    g_auto(LLVMBuilderRef) builder = ir_builder();
    g_autoptr(GHashTable) storage = infer_storage(original, false);
    g_autoptr(GHashTable) values = map_new();
    struct rewriter rewriter = {whole, builder, LLVMGetParam(copy, 0), storage, values};
    for (unsigned k = 0; k < LLVMCountParams(original); k++)
        map_put(values, LLVMGetParam(original, k), LLVMGetParam(copy, k + 1));
    begin_body(&rewriter, original, copy);
    finish_body(&rewriter, original);
}

// A record is passed as a struct of whole words.
static LLVMValueRef declare_entry(const struct rewriter *rewriter, LLVMValueRef entry) {
    unsigned count = LLVMCountParams(entry), by_value = ir_attribute_kind("byval");
    LLVMTypeRef types[HD_OPENCL_ARGUMENTS + 1] = {pointer_to(STORAGE_GLOBAL), pointer_to(STORAGE_LOCAL),
                                                  pointer_to(STORAGE_LOCAL)};
    for (unsigned k = 0; k < count; k++) types[HD_OPENCL_CALL + k] = type_of_copy(rewriter, LLVMGetParam(entry, k));
    LLVMValueRef copy = ir_declare(rewriter->whole->module, ir_name(entry), ir_void(), types, HD_OPENCL_CALL + count);
    LLVMSetFunctionCallConv(copy, LLVMSPIRKERNELCallConv);
    for (unsigned k = 0; k < count; k++) {
        map_put(rewriter->values, LLVMGetParam(entry, k), LLVMGetParam(copy, HD_OPENCL_CALL + k));
        if (!by_value_bytes(entry, k)) continue;
        LLVMTypeRef words = LLVMArrayType2(ir_int(64), round_up(by_value_bytes(entry, k), 8) / 8);
        LLVMTypeRef record = LLVMStructTypeInContext(ir_context(), &words, 1, false);
        LLVMAddAttributeAtIndex(copy, HD_OPENCL_CALL + k + 1, LLVMCreateTypeAttribute(ir_context(), by_value, record));
        LLVMAddAttributeAtIndex(copy, HD_OPENCL_CALL + k + 1, ir_attribute("align", 8));
    }
    return copy;
}

uint64_t by_value_bytes(LLVMValueRef entry, unsigned parameter) {
    LLVMAttributeRef attribute = LLVMGetEnumAttributeAtIndex(entry, parameter + 1, ir_attribute_kind("byval"));
    return attribute ? ir_size_of(LLVMGetGlobalParent(entry), LLVMGetTypeAttributeValue(attribute)) : 0;
}

// A driver need align a parameter's local memory only for the type that it points at.
static LLVMValueRef aligned(const struct rewriter *rewriter, LLVMValueRef pointer, unsigned alignment) {
    LLVMValueRef gap = BUILD(And, BUILD(Neg, BUILD(PtrToInt, pointer, ir_int(64))), ir_i64(alignment - 1));
    return ir_advance(rewriter->builder, pointer, gap);
}

// Gives how many bytes come before the dynamic shared memory, at most.
static uint64_t place_shared_variables(const struct rewriter *rewriter, LLVMValueRef entry, LLVMValueRef copy) {
    g_autoptr(GHashTable) seen = map_new();
    g_autoptr(GPtrArray) globals = list_new();
    ir_foreach_in_function(instruction, entry)
        ir_foreach_operand(k, instruction) ir_collect_globals(LLVMGetOperand(instruction, k), seen, globals);
    uint64_t bytes = 0;
    LLVMValueRef next = LLVMGetParam(copy, HD_OPENCL_SHARED);
    for (int wants_dynamic = 0; wants_dynamic < 2; wants_dynamic++)
        each(LLVMValueRef, global, globals) {
            if (LLVMTypeOf(global) != pointer_to(STORAGE_LOCAL) || LLVMIsDeclaration(global) != wants_dynamic) continue;
            if (g_str_equal(ir_name(global), "hd_opencl_exchange")) {
                map_put(rewriter->values, global, aligned(rewriter, LLVMGetParam(copy, HD_OPENCL_EXCHANGE), 4));
                continue;
            }
            uint64_t size = ir_size_of(LLVMGetGlobalParent(entry), LLVMGlobalGetValueType(global));
            map_put(rewriter->values, global, aligned(rewriter, next, LLVMGetAlignment(global)));
            next = ir_offset(rewriter->builder, map_get(rewriter->values, global), (int64_t)size);
            bytes += LLVMGetAlignment(global) + size;
        }
    return bytes;
}

struct rewritten_entry rewrite_entry(LLVMValueRef entry, GHashTable *constants) {
    g_autoptr(GHashTable) functions = map_new();
    g_autoptr(GPtrArray) pending = list_new();
    LLVMModuleRef module = LLVMModuleCreateWithNameInContext("", ir_context());
    struct rewriting whole = {LLVMGetGlobalParent(entry), module, constants, functions, pending, NULL};
    g_auto(LLVMBuilderRef) builder = ir_builder();
    g_autoptr(GHashTable) storage = infer_storage(entry, true);
    g_autoptr(GHashTable) values = map_new();
    struct rewriter rewriter = {&whole, builder, NULL, storage, values};
    LLVMValueRef copy = declare_entry(&rewriter, entry);
    rewriter.constants = LLVMGetParam(copy, HD_OPENCL_CONSTANTS);
    begin_body(&rewriter, entry, copy);
    uint64_t own_shared_bytes = place_shared_variables(&rewriter, entry, copy);
    finish_body(&rewriter, entry);
    each(LLVMValueRef, function, pending) rewrite_function(&whole, function);
    return (struct rewritten_entry){module, copy, own_shared_bytes, whole.refusal};
}
