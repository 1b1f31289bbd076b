// Arrays of structs, by plain accesses and shuffles.
#include "targets/cpu/widener.h"

#include "targets/cpu/store_groups.h"

// Shuffles several vectors as if they were one. Overwrites them.
static LLVMValueRef pick(LLVMBuilderRef builder, LLVMValueRef parts[MOST_MEMBERS], unsigned count,
                         LLVMValueRef indices) {
    while (count & (count - 1)) parts[count++] = LLVMGetPoison(LLVMTypeOf(parts[0]));
    LLVMValueRef whole = build_concatenation(builder, parts, count);
    return LLVMBuildShuffleVector(builder, whole, LLVMGetPoison(LLVMTypeOf(whole)), indices, "");
}

// Each register of the result takes `step` loads. The last of all moves back, so as not to pass the last lane's
// element.
LLVMValueRef load_members(struct widener *widener, LLVMTypeRef type, LLVMValueRef first, unsigned step,
                          unsigned count) {
    LLVMBuilderRef builder = widener->builder;
    unsigned bytes = (unsigned)ir_size_of(ir_current_module(builder), type);
    unsigned lanes = MIN(count, widener->options->isa->vector_bytes / bytes), length = (count - 1) * step + 1;
    LLVMValueRef registers[HD_MAX_WARP_SIZE], loads[MOST_MEMBERS], indices[HD_MAX_WARP_SIZE];
    for (unsigned number = 0; number < count / lanes; number++) {
        unsigned start = number * lanes * step, loaded = 0;
        for (unsigned lane = 0; lane < lanes; loaded++) {
            unsigned from = MIN(start + loaded * lanes, length - lanes);
            loads[loaded] = ir_load(builder, LLVMVectorType(type, lanes), ir_offset(builder, first, from * bytes), 1);
            for (; lane < lanes && start + lane * step < from + lanes; lane++)
                indices[lane] = ir_i32(loaded * lanes + start + lane * step - from);
        }
        registers[number] = pick(builder, loads, loaded, LLVMConstVector(indices, lanes));
    }
    return build_concatenation(builder, registers, count / lanes);
}

// So many elements from `first` on, in the order that has lane 0 of each member, then lane 1, and so on.
static LLVMValueRef interleave(LLVMBuilderRef builder, const LLVMValueRef *members, unsigned count, unsigned first,
                               unsigned lanes) {
    LLVMValueRef parts[MOST_MEMBERS], indices[HD_MAX_WARP_SIZE];
    for (unsigned k = 0; k < count; k++)
        parts[k] = build_slice(builder, members[k], first / count / lanes * lanes, 1, lanes);
    for (unsigned k = first; k < first + lanes; k++) indices[k - first] = ir_i32(k % count * lanes + k / count % lanes);
    return pick(builder, parts, count, LLVMConstVector(indices, lanes));
}

// A register at a time, because LLVM takes a vector apart if its length is not a power of two.
static void store_together(struct widener *widener, LLVMValueRef *stores, unsigned count) {
    LLVMBuilderRef builder = widener->builder;
    LLVMValueRef members[MOST_MEMBERS], masks[MOST_MEMBERS];
    LLVMTypeRef type = wide_type(widener, LLVMTypeOf(LLVMGetOperand(stores[0], 0)));
    for (unsigned k = 0; k < count; k++) {
        members[k] = LLVMBuildBitCast(builder, vector_of(widener, LLVMGetOperand(stores[k], 0)), type, "");
        masks[k] = mask_vector(widener);
    }
    unsigned bytes = (unsigned)ir_accessed_bytes(stores[0]);
    unsigned lanes = MIN(widener->width, widener->options->isa->vector_bytes / bytes);
    for (unsigned first = 0; first < count * widener->width; first += lanes) {
        LLVMValueRef values = interleave(builder, members, count, first, lanes);
        LLVMValueRef pointer = ir_offset(builder, scalar_of(widener, LLVMGetOperand(stores[0], 1)), first * bytes);
        if (!widener->mask) ir_store(builder, values, pointer, 1);
        else
            ir_call_intrinsic(builder, "llvm.masked.store", IR_TYPES(LLVMTypeOf(values), ir_pointer()),
                              IR_VALUES(values, pointer, interleave(builder, masks, count, first, lanes)));
    }
}

// The distances were a guess, which LLVM can mostly confirm.
static LLVMValueRef lie_in_order(const struct widener *widener, LLVMValueRef *stores, unsigned count) {
    LLVMBuilderRef builder = widener->builder;
    LLVMValueRef first = scalar_of(widener, LLVMGetOperand(stores[0], 1)), all = ir_bool(true);
    for (unsigned k = 0; k < count; k++) {
        LLVMValueRef pointer = LLVMGetOperand(stores[k], 1), guard = guard_of(widener, pointer);
        LLVMValueRef expected = ir_offset(builder, first, k * (int64_t)ir_accessed_bytes(stores[0]));
        all = LLVMBuildAnd(builder, all, LLVMBuildICmp(builder, LLVMIntEQ, scalar_of(widener, pointer), expected, ""),
                           "");
        if (guard) all = LLVMBuildAnd(builder, all, guard, "");
    }
    return LLVMBuildFreeze(builder, all, "");
}

// Gives how many stores the group has, or 0 if they cannot be made together after all.
static unsigned find_members(const struct widener *widener, LLVMValueRef store, LLVMValueRef *stores) {
    if (!stores_left_in_group(store) || (widener->mask && !widener->options->isa->has_mask_registers)) return 0;
    for (LLVMValueRef before; ir_is(before = LLVMGetPreviousInstruction(store), LLVMStore) &&
                              stores_left_in_group(before) == stores_left_in_group(store) + 1;)
        store = before;
    unsigned count = stores_left_in_group(store);
    for (unsigned k = 0; k < count; k++, store = LLVMGetNextInstruction(store)) {
        if (!ir_is(store, LLVMStore) || stores_left_in_group(store) != count - k) return 0;
        struct shape shape = shape_of(widener->shapes, LLVMGetOperand(store, 1));
        if (shape.kind != SHAPE_AFFINE || shape.is_grouped ||
            shape.stride != count * (int64_t)ir_accessed_bytes(store) ||
            ir_has_kind(LLVMGetOperand(store, 0), LLVMPointerTypeKind))
            return 0;
        stores[k] = store;
    }
    return count;
}

bool widen_grouped_store(struct widener *widener, LLVMValueRef old) {
    LLVMValueRef stores[MOST_MEMBERS];
    unsigned count = find_members(widener, old, stores);
    if (!count || old != stores[0]) return count;
    // Not worth a remark, but LLVM may do without the shuffles in the scalar copy.
    widener->options->steps.slow += widener->options->steps.weight;
    struct fork fork = fork_begin(widener, lie_in_order(widener, stores, count));
    store_together(widener, stores, count);
    fork_otherwise(widener, &fork, NULL);
    for (unsigned k = 0; k < count; k++) loop_over_lanes(widener, stores[k]);
    fork_end(widener, &fork, NULL);
    return true;
}

static bool follows_on(const struct widener *widener, LLVMValueRef pointer, int64_t bytes) {
    struct shape shape = shape_of(widener->shapes, pointer);
    return shape.kind == SHAPE_AFFINE && !shape.is_grouped && shape.stride == bytes;
}

// Lanes that overlap one another race, but each may copy its struct onto itself.
bool widen_whole_structs(struct widener *widener, LLVMValueRef old) {
    if (!LLVMIsAMemIntrinsic(old) || !LLVMIsNull(LLVMGetOperand(old, 3))) return false;
    LLVMBuilderRef builder = widener->builder;
    LLVMValueRef to = LLVMGetOperand(old, 0), from = LLVMGetOperand(old, 1), passes = ir_bool(true);
    int64_t bytes = (int64_t)ir_accessed_bytes(old);
    if (!bytes || !follows_on(widener, to, bytes) ||
        !(LLVMIsAMemSetInst(old) ? is_uniform(widener->shapes, from) : follows_on(widener, from, bytes)))
        return false;
    if (widener->mask) {
        if (!is_nearly_always_full(widener)) return false;
        loop_over_lanes(widener, old);
        return true;
    }
    for (unsigned k = 0; k < 2; k++)
        if (guard_of(widener, LLVMGetOperand(old, k)))
            passes = LLVMBuildAnd(builder, passes, guard_of(widener, LLVMGetOperand(old, k)), "");
    struct fork fork = fork_begin(widener, passes);
    LLVMValueRef length = ir_i64(bytes * widener->width);
    if (LLVMIsAMemSetInst(old)) LLVMBuildMemSet(builder, scalar_of(widener, to), scalar_of(widener, from), length, 1);
    else LLVMBuildMemMove(builder, scalar_of(widener, to), 1, scalar_of(widener, from), 1, length);
    fork_otherwise(widener, &fork, NULL);
    loop_over_lanes(widener, old);
    fork_end(widener, &fork, NULL);
    return true;
}
