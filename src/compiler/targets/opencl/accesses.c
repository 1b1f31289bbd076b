// Pointers and memory, in the module that the SPIR-V back end gets. In memory a pointer is a number.
#include "device/opencl/constants.h"
#include "ir/build.h"
#include "targets/opencl/atomics.h"
#include "targets/opencl/rewriter.h"

LLVMTypeRef pointer_to(enum storage storage) { return LLVMPointerTypeInContext(ir_context(), storage); }

static enum storage storage_in(LLVMValueRef pointer) { return LLVMGetPointerAddressSpace(LLVMTypeOf(pointer)); }

LLVMValueRef cast_storage(LLVMBuilderRef builder, LLVMValueRef pointer, enum storage storage) {
    if (LLVMIsNull(pointer)) return LLVMConstNull(pointer_to(storage));
    return storage_in(pointer) == storage ? pointer : LLVMBuildAddrSpaceCast(builder, pointer, pointer_to(storage), "");
}

LLVMValueRef address_as_integer(LLVMBuilderRef builder, LLVMValueRef pointer) {
    if (storage_in(pointer) != STORAGE_GLOBAL) pointer = cast_storage(builder, pointer, STORAGE_GENERIC);
    return LLVMBuildPtrToInt(builder, pointer, ir_int(64), "");
}

static LLVMValueRef semantics_of(LLVMAtomicOrdering ordering) {
    int order = ordering == LLVMAtomicOrderingAcquire                  ? SPIRV_ACQUIRE
                : ordering == LLVMAtomicOrderingRelease                ? SPIRV_RELEASE
                : ordering == LLVMAtomicOrderingAcquireRelease         ? SPIRV_ACQUIRE_RELEASE
                : ordering == LLVMAtomicOrderingSequentiallyConsistent ? SPIRV_SEQUENTIAL
                                                                       : 0;
    return ir_i32(order ? order | SPIRV_LOCAL_MEMORY | SPIRV_GLOBAL_MEMORY : 0);
}

static LLVMTypeRef result_of(LLVMValueRef atomic) {
    return LLVMTypeOf(ir_is(atomic, LLVMAtomicCmpXchg) ? LLVMGetOperand(atomic, 1) : atomic);
}

static LLVMValueRef updated(LLVMBuilderRef builder, LLVMAtomicRMWBinOp operation, LLVMValueRef old,
                            LLVMValueRef value) {
    LLVMIntPredicate keeps_if;
    switch (operation) {
    case LLVMAtomicRMWBinOpAdd: return LLVMBuildAdd(builder, old, value, "");
    case LLVMAtomicRMWBinOpSub: return LLVMBuildSub(builder, old, value, "");
    case LLVMAtomicRMWBinOpAnd: return LLVMBuildAnd(builder, old, value, "");
    case LLVMAtomicRMWBinOpOr: return LLVMBuildOr(builder, old, value, "");
    case LLVMAtomicRMWBinOpXor: return LLVMBuildXor(builder, old, value, "");
    case LLVMAtomicRMWBinOpMax: keeps_if = LLVMIntSGT; break;
    case LLVMAtomicRMWBinOpMin: keeps_if = LLVMIntSLT; break;
    case LLVMAtomicRMWBinOpUMax: keeps_if = LLVMIntUGT; break;
    case LLVMAtomicRMWBinOpUMin: keeps_if = LLVMIntULT; break;
    default: return value;
    }
    return LLVMBuildSelect(builder, LLVMBuildICmp(builder, keeps_if, old, value, ""), old, value, "");
}

// A thread's own variable needs no atomic instruction, and has none.
static LLVMValueRef update_privately(LLVMBuilderRef builder, LLVMValueRef atomic, LLVMValueRef pointer,
                                     LLVMValueRef value, LLVMValueRef expected) {
    if (ir_is(atomic, LLVMStore)) return LLVMBuildStore(builder, value, pointer);
    LLVMValueRef old = LLVMBuildLoad2(builder, result_of(atomic), pointer, "");
    if (ir_is(atomic, LLVMLoad)) return old;
    value = expected ? LLVMBuildSelect(builder, LLVMBuildICmp(builder, LLVMIntEQ, old, expected, ""), value, old, "")
                     : updated(builder, LLVMGetAtomicRMWBinOp(atomic), old, value);
    LLVMBuildStore(builder, value, pointer);
    return old;
}

// The host may touch memory only after a wait, so nothing need be ordered beyond the device.
static LLVMValueRef build_atomic(const struct rewriter *rewriter, LLVMValueRef atomic, LLVMValueRef pointer) {
    bool compares = ir_is(atomic, LLVMAtomicCmpXchg);
    LLVMValueRef value = rewritten(rewriter, LLVMGetOperand(atomic, compares ? 2 : ir_is(atomic, LLVMAtomicRMW)));
    LLVMValueRef expected = compares ? rewritten(rewriter, LLVMGetOperand(atomic, 1)) : NULL;
    if (storage_in(pointer) != STORAGE_GLOBAL && storage_in(pointer) != STORAGE_LOCAL)
        return update_privately(rewriter->builder, atomic, pointer, value, expected);
    LLVMValueRef arguments[] = {
        pointer,
        ir_i32(storage_in(pointer) == STORAGE_LOCAL ? SPIRV_WORK_GROUP : SPIRV_DEVICE),
        semantics_of(compares ? LLVMGetCmpXchgSuccessOrdering(atomic) : LLVMGetOrdering(atomic)),
        compares ? semantics_of(LLVMGetCmpXchgFailureOrdering(atomic)) : value,
        value,
        expected,
    };
    unsigned count = compares ? 6 : ir_is(atomic, LLVMLoad) ? 3 : 4;
    return call_builtin(rewriter->builder, atomic_instruction(atomic), result_of(atomic), arguments, count);
}

// Intel's CPU runtime refuses an atomic instruction on a generic pointer.
static LLVMValueRef build_atomic_by_storage(const struct rewriter *rewriter, LLVMValueRef atomic,
                                            LLVMValueRef pointer) {
    static const struct {
        const char *cast;
        enum storage storage;
        int storage_class;
    } kinds[] = {{"GenericCastToPtrExplicit_ToGlobal", STORAGE_GLOBAL, SPIRV_CROSS_WORK_GROUP_STORAGE},
                 {"GenericCastToPtrExplicit_ToLocal", STORAGE_LOCAL, SPIRV_WORK_GROUP_STORAGE},
                 {NULL, STORAGE_GENERIC, 0}};
    LLVMBuilderRef builder = rewriter->builder;
    LLVMValueRef function = ir_current_function(builder), results[G_N_ELEMENTS(kinds)];
    LLVMBasicBlockRef blocks[G_N_ELEMENTS(kinds)];
    // LLVM 22.1 takes a pointer made from a number to point at a pointer, and Intel's compiler for GPUs has no cast for
    // that type. A step of 0 bytes gives it another.
    pointer = LLVMBuildGEP2(builder, ir_int(8), pointer, IR_VALUES(ir_i64(0)), "");
    for (size_t k = 0; k < G_N_ELEMENTS(kinds); k++) {
        LLVMValueRef narrow = pointer;
        LLVMBasicBlockRef otherwise = NULL;
        blocks[k] = LLVMGetInsertBlock(builder);
        if (kinds[k].cast) {
            narrow = call_builtin(builder, kinds[k].cast, pointer_to(kinds[k].storage),
                                  IR_VALUES(pointer, ir_i32(kinds[k].storage_class)));
            blocks[k] = ir_new_block(function, ""), otherwise = ir_new_block(function, "");
            LLVMValueRef address = address_as_integer(builder, cast_storage(builder, narrow, STORAGE_GENERIC));
            LLVMBuildCondBr(builder, LLVMBuildIsNull(builder, address, ""), otherwise, blocks[k]);
            LLVMPositionBuilderAtEnd(builder, blocks[k]);
        }
        results[k] = build_atomic(rewriter, atomic, narrow);
        if (otherwise) LLVMPositionBuilderAtEnd(builder, otherwise);
    }
    LLVMBasicBlockRef after = ir_new_block(function, "");
    for (size_t k = 0; k < G_N_ELEMENTS(kinds); k++) {
        LLVMPositionBuilderAtEnd(builder, blocks[k]);
        LLVMBuildBr(builder, after);
    }
    LLVMPositionBuilderAtEnd(builder, after);
    if (ir_is(atomic, LLVMStore)) return NULL;
    LLVMValueRef result = LLVMBuildPhi(builder, result_of(atomic), "");
    LLVMAddIncoming(result, results, blocks, G_N_ELEMENTS(kinds));
    return result;
}

LLVMValueRef rewrite_access(const struct rewriter *rewriter, LLVMValueRef access) {
    LLVMBuilderRef builder = rewriter->builder;
    if (ir_is(access, LLVMFence))
        return call_builtin(builder, "MemoryBarrier", ir_void(),
                            IR_VALUES(ir_i32(SPIRV_DEVICE), semantics_of(LLVMGetOrdering(access))));
    LLVMValueRef pointer = rewritten(rewriter, ir_accessed_pointer(access)), copy;
    if (LLVMIsAtomic(access))
        return (storage_in(pointer) == STORAGE_GENERIC ? build_atomic_by_storage : build_atomic)(rewriter, access,
                                                                                                 pointer);
    unsigned alignment = MIN(LLVMGetAlignment(access), (unsigned)ir_accessed_bytes(access));
    bool loads_pointer = ir_has_kind(access, LLVMPointerTypeKind);
    if (ir_is(access, LLVMLoad)) {
        copy = ir_load(builder, loads_pointer ? ir_int(64) : LLVMTypeOf(access), pointer, alignment);
    } else {
        LLVMValueRef value = rewritten(rewriter, LLVMGetOperand(access, 0));
        if (ir_has_kind(value, LLVMPointerTypeKind)) value = address_as_integer(builder, value);
        copy = ir_store(builder, value, pointer, alignment);
    }
    LLVMSetVolatile(copy, LLVMGetVolatile(access));
    return loads_pointer ? LLVMBuildIntToPtr(builder, copy, pointer_to(storage_of(rewriter->storage, access)), "")
                         : copy;
}
