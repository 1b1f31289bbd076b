// The form that any instruction can take: a loop over the lanes that are on, through vectors spilled to the stack.
#include "targets/cpu/widener.h"

#include "ir/edit.h"

enum { SLOT_ALIGNMENT = 64 };

// Slots are handed out in order while spilling, and again in the same order inside the loop.
struct spill {
    struct widener *widener;
    unsigned next_slot;
    LLVMValueRef lane;
};

LLVMValueRef scratch_slot(struct widener *widener, unsigned number, unsigned element_bytes) {
    GPtrArray *slots = widener->slots;
    if (slots->len <= number) g_ptr_array_set_size(slots, (int)number + 1);
    uint64_t bytes = (uint64_t)widener->width * MAX(element_bytes, 8);
    if (!slots->pdata[number] || ir_alloca_bytes(slots->pdata[number]) < bytes)
        slots->pdata[number] = ir_local_bytes(widener->function, bytes, SLOT_ALIGNMENT, "lanes");
    return slots->pdata[number];
}

static unsigned bits_in(const struct widener *widener, LLVMTypeRef type) {
    return (unsigned)LLVMSizeOfTypeInBits(LLVMGetModuleDataLayout(LLVMGetGlobalParent(widener->function)), type);
}

// A vector of i1, i24 or x86_fp80 is packed in memory, so its elements are spilled as wider integers.
static LLVMTypeRef spilled_type(const struct widener *widener, LLVMTypeRef type) {
    unsigned bits = bits_in(widener, type), rounded = 8;
    while (rounded < bits) rounded *= 2;
    return rounded == bits ? type : ir_int(rounded);
}

static LLVMTypeRef shaped_like(const struct widener *widener, LLVMValueRef value, LLVMTypeRef type) {
    return ir_has_kind(value, LLVMVectorTypeKind) ? wide_type(widener, type) : type;
}

static LLVMValueRef to_spilled(const struct widener *widener, LLVMValueRef value, LLVMTypeRef type) {
    if (spilled_type(widener, type) == type) return value;
    LLVMValueRef integer =
        LLVMBuildBitCast(widener->builder, value, shaped_like(widener, value, ir_int(bits_in(widener, type))), "");
    return LLVMBuildZExt(widener->builder, integer, shaped_like(widener, value, spilled_type(widener, type)), "");
}

static LLVMValueRef from_spilled(const struct widener *widener, LLVMValueRef value, LLVMTypeRef type) {
    if (spilled_type(widener, type) == type) return value;
    LLVMValueRef integer =
        LLVMBuildTrunc(widener->builder, value, shaped_like(widener, value, ir_int(bits_in(widener, type))), "");
    return LLVMBuildBitCast(widener->builder, integer, shaped_like(widener, value, type), "");
}

// The next slot, or the lane's element of it.
static LLVMValueRef take_slot(struct spill *spill, LLVMTypeRef type) {
    struct widener *widener = spill->widener;
    LLVMValueRef slot = scratch_slot(widener, spill->next_slot++, bits_in(widener, spilled_type(widener, type)) / 8);
    return spill->lane ? LLVMBuildInBoundsGEP2(widener->builder, spilled_type(widener, type), slot, &spill->lane, 1, "")
                       : slot;
}

// Without a lane these two move whole vectors; with one, that lane's scalars.
static void put(struct spill *spill, LLVMValueRef value, LLVMTypeRef type) {
    LLVMBuilderRef builder = spill->widener->builder;
    if (is_simple_type(type)) {
        LLVMValueRef spilled = to_spilled(spill->widener, value, type);
        ir_store(builder, spilled, take_slot(spill, type), spill->lane ? 1 : SLOT_ALIGNMENT);
        return;
    }
    for (unsigned k = 0; k < member_count(type); k++) put(spill, build_member(builder, value, k), member_type(type, k));
}

static LLVMValueRef get(struct spill *spill, LLVMTypeRef type) {
    struct widener *widener = spill->widener;
    if (is_simple_type(type)) {
        LLVMTypeRef spilled =
            spill->lane ? spilled_type(widener, type) : wide_type(widener, spilled_type(widener, type));
        LLVMValueRef slot = take_slot(spill, type);
        return from_spilled(widener, ir_load(widener->builder, spilled, slot, spill->lane ? 1 : SLOT_ALIGNMENT), type);
    }
    LLVMValueRef whole = LLVMGetPoison(spill->lane ? type : wide_type(widener, type));
    for (unsigned k = 0; k < member_count(type); k++)
        whole = build_with_member(widener->builder, whole, get(spill, member_type(type, k)), k);
    return whole;
}

static bool needs_spill(const struct widener *widener, LLVMValueRef old) {
    struct shape shape = shape_of(widener->shapes, old);
    return !shape_is_exact(shape) || shape.is_grouped;
}

// An index is shorter than the address that it gives, and the processor's addressing does the rest for free.
static bool is_rebuilt_in_lane(const struct widener *widener, LLVMValueRef old) {
    return needs_spill(widener, old) &&
           (ir_is(old, LLVMGetElementPtr) || ir_is(old, LLVMZExt) || ir_is(old, LLVMSExt)) &&
           is_simple_type(LLVMTypeOf(old));
}

// Adds what the operands of `old` are made from, in the order in which copy_for_lane takes them.
static void find_spilled(const struct widener *widener, LLVMValueRef old, GPtrArray *spilled) {
    ir_foreach_operand(k, old) {
        LLVMValueRef operand = LLVMGetOperand(old, k);
        if (is_rebuilt_in_lane(widener, operand)) find_spilled(widener, operand, spilled);
        else if (needs_spill(widener, operand)) list_add(spilled, operand);
    }
}

static LLVMValueRef copy_for_lane(struct spill *spill, LLVMValueRef old) {
    struct widener *widener = spill->widener;
    LLVMValueRef copy = LLVMInstructionClone(old);
    ir_foreach_operand(k, old) {
        LLVMValueRef operand = LLVMGetOperand(old, k), value;
        if (is_rebuilt_in_lane(widener, operand)) value = copy_for_lane(spill, operand);
        else if (needs_spill(widener, operand)) value = get(spill, LLVMTypeOf(operand));
        else
            value = step_from(widener->builder, scalar_of(widener, operand), shape_of(widener->shapes, operand).stride,
                              spill->lane);
        LLVMSetOperand(copy, k, value);
    }
    LLVMInsertIntoBuilder(widener->builder, copy);
    return copy;
}

static bool gives_value(LLVMValueRef old) {
    return ir_is(old, LLVMAtomicRMW) ? LLVMGetFirstUse(old) != NULL : !ir_has_kind(old, LLVMVoidTypeKind);
}

static void run_lane(struct spill *spill, LLVMValueRef old) {
    LLVMValueRef copy = copy_for_lane(spill, old);
    if (gives_value(old)) put(spill, copy, LLVMTypeOf(old));
}

static void run_lanes_that_are_on(struct spill *spill, LLVMValueRef old, LLVMValueRef all) {
    LLVMBuilderRef builder = spill->widener->builder;
    LLVMBasicBlockRef before = LLVMGetInsertBlock(builder), body = ir_new_block(spill->widener->function, "lane");
    LLVMBasicBlockRef after = ir_new_block(spill->widener->function, "lanes.end");
    LLVMBuildCondBr(builder, LLVMBuildIsNotNull(builder, all, ""), body, after);
    LLVMPositionBuilderAtEnd(builder, body);
    LLVMValueRef left = LLVMBuildPhi(builder, ir_int(64), "left");
    spill->lane = ir_call_intrinsic(builder, "llvm.cttz", IR_TYPES(ir_int(64)), IR_VALUES(left, ir_bool(true)));
    run_lane(spill, old);
    LLVMValueRef rest = LLVMBuildAnd(builder, left, LLVMBuildSub(builder, left, ir_i64(1), ""), "");
    ir_add_incoming(left, all, before);
    ir_add_incoming(left, rest, body);
    set_unrolling(LLVMBuildCondBr(builder, LLVMBuildIsNotNull(builder, rest, ""), body, after), 1);
    LLVMPositionBuilderAtEnd(builder, after);
}

// An atomic addition that loses its lock is as short as the loop's own work.
static void run_all_lanes(struct spill *spill, LLVMValueRef old) {
    struct ir_counted_loop loop = ir_begin_loop(spill->widener->builder, ir_i64(spill->widener->width));
    spill->lane = loop.index;
    run_lane(spill, old);
    ir_end_loop(spill->widener->builder, loop);
    bool is_short = ir_is(old, LLVMAtomicRMW) && LLVMIsAtomicSingleThread(old);
    set_unrolling(LLVMGetBasicBlockTerminator(loop.body), is_short ? SHORT_LOOP_UNROLLING : 1);
}

LLVMValueRef loop_over_lanes(struct widener *widener, LLVMValueRef old) {
    g_autoptr(GPtrArray) spilled = list_new(), vectors = list_new();
    find_spilled(widener, old, spilled);
    // Building a vector may itself need the slots, so all are built before any is spilled.
    each(LLVMValueRef, value, spilled) list_add(vectors, vector_of(widener, value));
    LLVMValueRef on = widener->mask ? bits_of(widener->builder, mask_vector(widener)) : NULL;
    struct spill whole = {widener, 0, NULL}, by_lane = whole;
    for (unsigned k = 0; k < spilled->len; k++) put(&whole, vectors->pdata[k], LLVMTypeOf(spilled->pdata[k]));
    if (on) run_lanes_that_are_on(&by_lane, old, on);
    else run_all_lanes(&by_lane, old);
    return gives_value(old) ? get(&whole, LLVMTypeOf(old)) : NULL;
}

LLVMValueRef widen_serially(struct widener *widener, LLVMValueRef old) {
    note_serial_step(&widener->options->steps, old);
    return loop_over_lanes(widener, old);
}
