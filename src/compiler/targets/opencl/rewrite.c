#include "targets/opencl/rewrite.h"

#include "abi/opencl.h"
#include "ir/build.h"
#include "ir/cfg.h"
#include "ir/edit.h"
#include "targets/opencl/rewriter.h"

#define BUILD(operation, ...) LLVMBuild##operation(rewriter->builder, __VA_ARGS__, "")

enum { DEEPEST_SUM = 3 }; // a block, a warp and a lane

static bool is_pointer(LLVMValueRef value) { return ir_has_kind(value, LLVMPointerTypeKind); }

LLVMTypeRef type_of_copy(const struct rewriter *rewriter, LLVMValueRef value) {
    return is_pointer(value) ? pointer_to(storage_of(rewriter->storage, value)) : LLVMTypeOf(value);
}

LLVMValueRef as_type(const struct rewriter *rewriter, LLVMValueRef original, LLVMTypeRef type) {
    LLVMValueRef copy = rewritten(rewriter, original);
    return is_pointer(copy) ? cast_storage(rewriter->builder, copy, LLVMGetPointerAddressSpace(type)) : copy;
}

LLVMValueRef refuse_value(const struct rewriter *rewriter, LLVMValueRef value, const char *name) {
    rewriter->whole->refusal = g_intern_string(name);
    return ir_has_kind(value, LLVMVoidTypeKind) ? NULL : LLVMConstNull(type_of_copy(rewriter, value));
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
                  : refuse_value(rewriter, original, ir_name(original));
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

struct rewritten_entry rewrite_entry(LLVMValueRef entry, GHashTable *constants) {
    g_autoptr(GHashTable) functions = map_new();
    g_autoptr(GPtrArray) pending = list_new();
    LLVMModuleRef module = LLVMModuleCreateWithNameInContext("", ir_context());
    struct rewriting whole = {LLVMGetGlobalParent(entry), module, constants, functions, pending, NULL};
    g_auto(LLVMBuilderRef) builder = ir_builder();
    g_autoptr(GHashTable) storage = infer_storage(entry, true);
    g_autoptr(GHashTable) values = map_new();
    struct rewriter rewriter = {&whole, builder, NULL, storage, values};
    LLVMValueRef copy = declare_copy_of_entry(&rewriter, entry);
    rewriter.constants = LLVMGetParam(copy, HD_OPENCL_CONSTANTS);
    begin_body(&rewriter, entry, copy);
    uint64_t own_shared_bytes = place_shared_variables(&rewriter, entry, copy);
    finish_body(&rewriter, entry);
    each(LLVMValueRef, function, pending) rewrite_function(&whole, function);
    return (struct rewritten_entry){module, copy, own_shared_bytes, whole.refusal};
}
