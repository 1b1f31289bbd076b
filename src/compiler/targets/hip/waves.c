#include "targets/hip/waves.h"

#include "ir/build.h"
#include "ir/edit.h"
#include "kernel/primitives.h"

enum { HALF = 32, WORD_BYTES = 4 };

static LLVMValueRef call_plain(LLVMBuilderRef builder, const char *name) {
    return ir_call_intrinsic(builder, name, NULL, 0, NULL, 0);
}

static void build_fence(LLVMBuilderRef builder, LLVMAtomicOrdering ordering, const char *scope) {
    LLVMBuildFenceSyncScope(builder, ordering, LLVMGetSyncScopeID(ir_context(), scope, strlen(scope)), "");
}

LLVMValueRef build_thread_index(LLVMBuilderRef builder, LLVMValueRef axis) {
    static const char *const names[] = {"llvm.amdgcn.workitem.id.x", "llvm.amdgcn.workitem.id.y",
                                        "llvm.amdgcn.workitem.id.z"};
    LLVMValueRef index = call_plain(builder, names[0]);
    for (int k = 1; k < 3; k++)
        index = LLVMBuildSelect(builder, LLVMBuildICmp(builder, LLVMIntEQ, axis, ir_i32(k), ""),
                                call_plain(builder, names[k]), index, "");
    return LLVMBuildZExt(builder, index, ir_int(64), "");
}

void build_anchor(LLVMBuilderRef builder) { call_plain(builder, "llvm.amdgcn.wave.barrier"); }

void build_release(LLVMBuilderRef builder) { build_fence(builder, LLVMAtomicOrderingRelease, "workgroup"); }

static LLVMValueRef build_ballot(LLVMBuilderRef builder, LLVMValueRef vote, struct wave wave) {
    LLVMValueRef votes = ir_call_intrinsic(builder, "llvm.amdgcn.ballot", IR_TYPES(ir_int(wave.lanes)),
                                           IR_VALUES(LLVMBuildFreeze(builder, vote, "")));
    return LLVMBuildZExt(builder, votes, ir_int(64), "");
}

static LLVMValueRef permute(LLVMBuilderRef builder, LLVMValueRef word, LLVMValueRef source) {
    LLVMValueRef address = LLVMBuildMul(builder, source, ir_i32(WORD_BYTES), "");
    return ir_call_intrinsic(builder, "llvm.amdgcn.ds.bpermute", NULL, 0, IR_VALUES(address, word));
}

// In halves, a lane reads the source's place in its own half: of the words as they are, and with the halves swapped.
static LLVMValueRef shuffle_word(LLVMBuilderRef builder, LLVMValueRef word, LLVMValueRef source, struct wave wave) {
    if (!wave.permutes_in_halves) return permute(builder, word, source);
    LLVMValueRef apart = LLVMBuildXor(builder, source, call_plain(builder, "llvm.amdgcn.workitem.id.x"), "");
    apart = LLVMBuildAnd(builder, apart, ir_i32(HALF), "");
    LLVMValueRef place = LLVMBuildXor(builder, source, apart, "");
    LLVMValueRef swapped = ir_call_intrinsic(builder, "llvm.amdgcn.permlane64", IR_TYPES(ir_int(32)), IR_VALUES(word));
    LLVMValueRef near = permute(builder, word, place), far = permute(builder, swapped, place);
    return LLVMBuildSelect(builder, LLVMBuildIsNull(builder, apart, ""), near, far, "");
}

// A lane that is only led through the call has no operands of its own.
static LLVMValueRef build_shuffle(LLVMBuilderRef builder, LLVMValueRef value, LLVMValueRef source, struct wave wave) {
    LLVMTypeRef type = LLVMTypeOf(value), words = LLVMVectorType(ir_int(32), LLVMGetIntTypeWidth(type) / 32);
    source = LLVMBuildAnd(builder, LLVMBuildFreeze(builder, source, ""), ir_i32(wave.lanes - 1), "");
    value = LLVMBuildBitCast(builder, LLVMBuildFreeze(builder, value, ""), words, "");
    for (unsigned k = 0; k < LLVMGetVectorSize(words); k++) {
        LLVMValueRef word = shuffle_word(builder, LLVMBuildExtractElement(builder, value, ir_i32(k), ""), source, wave);
        value = LLVMBuildInsertElement(builder, value, word, ir_i32(k), "");
    }
    return LLVMBuildBitCast(builder, value, type, "");
}

void lower_wave_call(LLVMValueRef call, struct wave wave) {
    g_auto(LLVMBuilderRef) builder = ir_builder_before(call);
    LLVMValueRef result = NULL;
    if (ir_calls(call, PRIMITIVE_BALLOT)) {
        result = build_ballot(builder, LLVMGetOperand(call, 0), wave);
    } else if (ir_calls(call, PRIMITIVE_WARP_SYNC)) {
        build_fence(builder, LLVMAtomicOrderingRelease, "wavefront");
        build_anchor(builder);
        build_fence(builder, LLVMAtomicOrderingAcquire, "wavefront");
    } else result = build_shuffle(builder, LLVMGetOperand(call, 0), LLVMGetOperand(call, 1), wave);
    ir_replace(call, result);
}

// s_barrier counts waves, whichever of their lanes are on, and does not wait for those that have ended.
void lower_barrier(LLVMValueRef call, LLVMValueRef takes_part, struct wave wave) {
    g_auto(LLVMBuilderRef) builder = ir_open_before(call);
    LLVMBasicBlockRef waiting = ir_new_block(ir_function_of(call), "barrier"), after = LLVMGetInstructionParent(call);
    if (!takes_part) LLVMBuildBr(builder, waiting);
    else
        LLVMBuildCondBr(builder, LLVMBuildIsNull(builder, build_ballot(builder, takes_part, wave), ""), after, waiting);
    LLVMPositionBuilderAtEnd(builder, waiting);
    build_release(builder);
    call_plain(builder, "llvm.amdgcn.s.barrier");
    build_fence(builder, LLVMAtomicOrderingAcquire, "workgroup");
    LLVMBuildBr(builder, after);
    LLVMInstructionEraseFromParent(call);
}
