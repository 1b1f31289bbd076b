#include "targets/cpu/tallies.h"

#include <stddef.h>

#include "device/cpu/plan.h"
#include "ir/cfg.h"
#include "ir/edit.h"
#include "kernel/primitives.h"
#include "targets/cpu/atomics.h"
#include "targets/cpu/widener.h"

#define TALLY_MARK "hd.tally" // holds the tally's number, and where the array's address is in the arguments

enum { MAX_TALLIES = 4, SHORT_LOOP = 24 };

static bool is_blind_count(LLVMValueRef atomic) {
    if (!ir_is(atomic, LLVMAtomicRMW) || LLVMGetFirstUse(atomic) || LLVMGetVolatile(atomic)) return false;
    LLVMAtomicRMWBinOp operation = LLVMGetAtomicRMWBinOp(atomic);
    return (operation == LLVMAtomicRMWBinOpAdd || operation == LLVMAtomicRMWBinOpSub) &&
           LLVMGetOrdering(atomic) == LLVMAtomicOrderingMonotonic &&
           (LLVMTypeOf(atomic) == ir_int(32) || LLVMTypeOf(atomic) == ir_int(64));
}

// Whether nothing but an access to the same address could tell that an addition has been put off.
static bool orders_nothing(LLVMValueRef thread) {
    ir_foreach_in_function(instruction, thread) {
        if (ir_is(instruction, LLVMFence)) return false;
        if (ir_is(instruction, LLVMAtomicCmpXchg)) {
            if (LLVMGetCmpXchgSuccessOrdering(instruction) > LLVMAtomicOrderingMonotonic) return false;
        } else if (ir_accessed_pointer(instruction) && LLVMGetOrdering(instruction) > LLVMAtomicOrderingMonotonic) {
            return false;
        }
        if (ir_is(instruction, LLVMCall) && !ir_is_pure_call(instruction) &&
            !LLVMGetIntrinsicID(ir_callee(instruction)) && !find_primitive(ir_callee_name(instruction)))
            return false;
    }
    return true;
}

// Follows addresses that are a constant distance from another, and adds that to `offset`.
static LLVMValueRef without_constant_offset(LLVMModuleRef module, LLVMValueRef pointer, int64_t *offset) {
    for (int64_t step; ir_is(pointer, LLVMGetElementPtr) && ir_constant_offset(module, pointer, &step);) {
        *offset += step;
        pointer = LLVMGetOperand(pointer, 0);
    }
    return pointer;
}

// Where in the arguments the addition's array is, or -1. A final addition to one address is deferred more cheaply.
static int64_t captured_array(LLVMValueRef atomic) {
    LLVMModuleRef module = ir_module_of(atomic);
    LLVMValueRef pointer = LLVMGetOperand(atomic, 0), base = ir_base_pointer(pointer);
    int64_t field = 0;
    if (!ir_is(base, LLVMLoad) ||
        without_constant_offset(module, LLVMGetOperand(base, 0), &field) != LLVMGetParam(ir_function_of(atomic), 0))
        return -1;
    return is_final_addition(atomic) && without_constant_offset(module, pointer, &(int64_t){0}) == base ? -1 : field;
}

uint64_t mark_tallies(LLVMValueRef thread) {
    struct {
        int64_t field;
        LLVMTypeRef type;
    } arrays[MAX_TALLIES];
    unsigned count = 0;
    bool may_guard = orders_nothing(thread);
    ir_foreach_in_function(atomic, thread) {
        int64_t field =
            is_blind_count(atomic) && (may_guard || is_final_addition(atomic)) ? captured_array(atomic) : -1;
        unsigned number = 0;
        while (number < count && (arrays[number].field != field || arrays[number].type != LLVMTypeOf(atomic))) number++;
        if (field < 0 || number == MAX_TALLIES) continue;
        if (number == count) arrays[count].field = field, arrays[count++].type = LLVMTypeOf(atomic);
        LLVMValueRef mark = LLVMMDNodeInContext(ir_context(), IR_VALUES(ir_i64(number), ir_i64(field)));
        LLVMSetMetadata(atomic, ir_metadata_kind(TALLY_MARK), mark);
    }
    return count * (uint64_t)CPU_TALLY_BYTES;
}

bool is_tallied(LLVMValueRef instruction) {
    return is_blind_count(instruction) && LLVMGetMetadata(instruction, ir_metadata_kind(TALLY_MARK));
}

struct tally {
    LLVMValueRef base, cells, size;
    LLVMValueRef length, misses; // variables
    bool is_observable;          // a thread goes on to access memory after adding to it
};

static struct tally *tally_of(LLVMValueRef atomic, struct tally *tallies, uint64_t offset) {
    LLVMValueRef mark[2], entry = ir_function_of(atomic);
    LLVMGetMDNodeOperands(LLVMGetMetadata(atomic, ir_metadata_kind(TALLY_MARK)), mark);
    uint64_t number = LLVMConstIntGetZExtValue(mark[0]);
    struct tally *tally = &tallies[number];
    tally->is_observable |= !is_final_addition(atomic);
    if (tally->base) return tally;
    tally->length = ir_local(entry, ir_int(64), "tally.length");
    tally->misses = ir_local(entry, ir_int(64), "tally.misses");
    g_auto(LLVMBuilderRef) builder = ir_builder_at_entry(entry);
    LLVMBuildStore(builder, ir_i64(0), tally->length);
    LLVMBuildStore(builder, ir_i64(0), tally->misses);
    LLVMValueRef frames =
        ir_offset(builder, LLVMGetParam(entry, ENTRY_SCRATCH), offsetof(struct hd_cpu_scratch, frames));
    tally->cells =
        ir_offset(builder, ir_load(builder, ir_pointer(), frames, 8), (int64_t)(offset + number * CPU_TALLY_BYTES));
    tally->base = ir_load(builder, ir_pointer(), ir_advance(builder, LLVMGetParam(entry, ENTRY_ARGUMENTS), mark[1]), 1);
    tally->size = ir_i64(LLVMGetIntTypeWidth(LLVMTypeOf(atomic)) / 8);
    return tally;
}

static LLVMValueRef like(LLVMBuilderRef builder, LLVMValueRef model, LLVMValueRef scalar) {
    if (!ir_has_kind(model, LLVMVectorTypeKind)) return scalar;
    return build_splat(builder, scalar, LLVMGetVectorSize(LLVMTypeOf(model)));
}

// Of a pointer, or of a vector of them.
static LLVMValueRef offset_in(LLVMBuilderRef builder, const struct tally *tally, LLVMValueRef pointer) {
    LLVMValueRef base = like(builder, pointer, LLVMBuildPtrToInt(builder, tally->base, ir_int(64), ""));
    return LLVMBuildSub(builder, LLVMBuildPtrToInt(builder, pointer, LLVMTypeOf(base), ""), base, "");
}

static void add_to_tally(const struct tally *tally, LLVMValueRef atomic) {
    LLVMBasicBlockRef after = LLVMGetInstructionParent(atomic), hit = ir_new_block(ir_function_of(atomic), "tally"),
                      miss = ir_new_block(ir_function_of(atomic), "tally.miss");
    g_auto(LLVMBuilderRef) builder = ir_open_before(atomic);
    LLVMValueRef offset = offset_in(builder, tally, LLVMGetOperand(atomic, 0)),
                 length = ir_load_local(builder, tally->length);
    expect_true(LLVMBuildCondBr(builder, LLVMBuildICmp(builder, LLVMIntULT, offset, length, ""), hit, miss));

    LLVMPositionBuilderAtEnd(builder, hit);
    LLVMValueRef cell = ir_advance(builder, tally->cells, offset), old = ir_load(builder, LLVMTypeOf(atomic), cell, 1);
    LLVMOpcode opcode = LLVMGetAtomicRMWBinOp(atomic) == LLVMAtomicRMWBinOpAdd ? LLVMAdd : LLVMSub;
    ir_store(builder, LLVMBuildBinOp(builder, opcode, old, LLVMGetOperand(atomic, 1), ""), cell, 1);
    LLVMBuildBr(builder, after);

    LLVMPositionBuilderAtEnd(builder, miss);
    ir_insert_copy(builder, atomic);
    LLVMValueRef misses = LLVMBuildAdd(builder, ir_load_local(builder, tally->misses), ir_i64(1), "");
    LLVMBuildStore(builder, misses, tally->misses);
    length = ir_call_named(builder, CPU_GROW_TALLY, ir_int(64),
                           IR_VALUES(tally->cells, length, offset, tally->size, misses));
    LLVMBuildStore(builder, length, tally->length);
    LLVMBuildBr(builder, after);
    LLVMInstructionEraseFromParent(atomic);
}

static void hand_in(LLVMBuilderRef builder, const struct tally *tally) {
    LLVMValueRef length = ir_load_local(builder, tally->length);
    LLVMValueRef call =
        ir_call_named(builder, CPU_HAND_IN_TALLY, ir_void(), IR_VALUES(tally->base, tally->cells, length, tally->size));
    LLVMAddCallSiteAttribute(call, LLVMAttributeFunctionIndex, ir_attribute("noinline", 0));
}

static bool is_threads_own(LLVMValueRef pointer, LLVMValueRef entry) {
    LLVMValueRef base = ir_base_pointer(pointer);
    return LLVMIsAAllocaInst(base) || LLVMIsAArgument(base) || LLVMIsAGlobalVariable(base) ||
           (ir_is(base, LLVMLoad) && ir_base_pointer(LLVMGetOperand(base, 0)) == LLVMGetParam(entry, ENTRY_SCRATCH));
}

// The tally starts again from nothing, so it must earn its length again before it can cost another scan.
static void guard(const struct tally *tally, LLVMValueRef access, LLVMValueRef pointer, LLVMValueRef bytes) {
    if (is_threads_own(pointer, ir_function_of(access))) return;
    LLVMBasicBlockRef after = LLVMGetInstructionParent(access),
                      seen = ir_new_block(ir_function_of(access), "tally.seen");
    g_auto(LLVMBuilderRef) builder = ir_open_before(access);
    bytes = LLVMBuildZExtOrBitCast(builder, bytes, ir_int(64), "");
    LLVMValueRef reach = LLVMBuildSub(builder, bytes, ir_i64(1), "");
    LLVMValueRef last = LLVMBuildAdd(builder, offset_in(builder, tally, pointer), like(builder, pointer, reach), "");
    LLVMValueRef bound = LLVMBuildAdd(builder, ir_load_local(builder, tally->length), reach, "");
    // The address of a lane that is off may be poison.
    LLVMValueRef overlaps =
        LLVMBuildFreeze(builder, LLVMBuildICmp(builder, LLVMIntULT, last, like(builder, pointer, bound), ""), "");
    if (ir_has_kind(overlaps, LLVMVectorTypeKind)) overlaps = build_any(builder, overlaps);
    expect_true(LLVMBuildCondBr(builder, LLVMBuildNot(builder, overlaps, ""), after, seen));
    LLVMPositionBuilderAtEnd(builder, seen);
    hand_in(builder, tally);
    LLVMBuildStore(builder, ir_i64(0), tally->length);
    LLVMBuildStore(builder, ir_i64(0), tally->misses);
    LLVMBuildBr(builder, after);
}

static bool is_masked_access(LLVMValueRef call) { return g_str_has_prefix(ir_callee_name(call), "llvm.masked."); }

static void guard_access(const struct tally *tally, LLVMValueRef access) {
    if (LLVMIsAMemIntrinsic(access)) {
        for (unsigned k = 0; k < (LLVMIsAMemSetInst(access) ? 1 : 2); k++)
            guard(tally, access, LLVMGetOperand(access, k), LLVMGetOperand(access, 2));
    } else if (is_masked_access(access)) {
        bool writes = ir_has_kind(access, LLVMVoidTypeKind);
        LLVMValueRef pointer = LLVMGetOperand(access, writes);
        LLVMTypeRef type = LLVMTypeOf(writes ? LLVMGetOperand(access, 0) : access);
        if (ir_has_kind(pointer, LLVMVectorTypeKind)) type = LLVMGetElementType(type);
        guard(tally, access, pointer, ir_i64((int64_t)ir_size_of(ir_module_of(access), type)));
    } else {
        guard(tally, access, ir_accessed_pointer(access), ir_i64((int64_t)ir_accessed_bytes(access)));
    }
}

// LLVM does not unroll a loop that has a call, however rarely that is made.
static void unroll_short_loops(LLVMValueRef entry, GPtrArray *additions) {
    g_autoptr(Cfg) cfg = cfg_new(entry);
    each(LLVMValueRef, atomic, additions) {
        const struct cfg_block *home = cfg_find(cfg, LLVMGetInstructionParent(atomic));
        if (!home || !home->loop) continue;
        unsigned length = 0;
        each(struct cfg_block *, block, cfg->blocks)
            if (cfg_loop_holds(home->loop, block))
                ir_foreach_instruction(instruction, block->block) length += block->loop == home->loop ? 1 : SHORT_LOOP;
        each(struct cfg_block *, from, home->loop->header->predecessors)
            if (length < SHORT_LOOP && from->loop == home->loop)
                set_unrolling(LLVMGetBasicBlockTerminator(from->block), SHORT_LOOP_UNROLLING);
    }
}

void keep_tallies(LLVMValueRef entry, uint64_t offset) {
    g_autoptr(GPtrArray) additions = list_new(), others = list_new(), exits = list_new();
    ir_foreach_in_function(instruction, entry) {
        if (is_tallied(instruction)) list_add(additions, instruction);
        else if (ir_is(instruction, LLVMRet)) list_add(exits, instruction);
        else if (ir_accessed_pointer(instruction) ? !is_blind_count(instruction)
                                                  : LLVMIsAMemIntrinsic(instruction) || is_masked_access(instruction))
            list_add(others, instruction);
    }
    unroll_short_loops(entry, additions);
    struct tally tallies[MAX_TALLIES] = {0};
    each(LLVMValueRef, atomic, additions) add_to_tally(tally_of(atomic, tallies, offset), atomic);
    for (const struct tally *tally = tallies; tally < tallies + MAX_TALLIES; tally++) {
        if (!tally->base) continue;
        if (tally->is_observable)
            each(LLVMValueRef, access, others) guard_access(tally, access);
        each(LLVMValueRef, exit, exits) {
            g_auto(LLVMBuilderRef) builder = ir_builder_before(exit);
            hand_in(builder, tally);
        }
    }
}
