#include "targets/cpu/store_groups.h"

#include <llvm-c/DebugInfo.h>

#include "ir/build.h"
#include "targets/cpu/shape_rules.h"

#define GROUP_MARK "hd.group"

enum { SEARCHED_INSTRUCTIONS = 200, SEARCHED_DEPTH = 8 };

static LLVMValueRef without_constants(LLVMValueRef value, uint64_t *sum) {
    for (int64_t term;; value = LLVMGetOperand(value, 0), *sum += (uint64_t)term) {
        bool adds = ir_is(value, LLVMAdd) || (ir_is(value, LLVMOr) && LLVMGetIsDisjoint(value));
        if (ir_is(value, LLVMGetElementPtr) ? !ir_constant_offset(ir_module_of(value), value, &term)
                                            : !adds || !ir_is_integer(LLVMGetOperand(value, 1), &term))
            return value;
    }
}

// Adds (b - a) * scale to `distance`, if that is a constant as long as no narrow index wraps.
static bool add_distance(LLVMValueRef a, LLVMValueRef b, uint64_t scale, uint64_t *distance, int depth) {
    uint64_t in_a = 0, in_b = 0;
    a = without_constants(a, &in_a);
    b = without_constants(b, &in_b);
    *distance += (in_b - in_a) * scale;
    if (a == b) return true;
    if (!depth-- || !LLVMIsAInstruction(a) || !ir_is(b, LLVMGetInstructionOpcode(a)) || LLVMTypeOf(a) != LLVMTypeOf(b))
        return false;
    if (ir_is(a, LLVMSExt) || ir_is(a, LLVMZExt))
        return add_distance(LLVMGetOperand(a, 0), LLVMGetOperand(b, 0), scale, distance, depth);
    int64_t factor = 0;
    if ((ir_is(a, LLVMMul) || ir_is(a, LLVMShl)) && LLVMGetOperand(a, 1) == LLVMGetOperand(b, 1) &&
        ir_is_integer(LLVMGetOperand(a, 1), &factor))
        return add_distance(LLVMGetOperand(a, 0), LLVMGetOperand(b, 0),
                            ir_is(a, LLVMMul) ? scale * (uint64_t)factor : scale << (factor & 63), distance, depth);
    bool is_address = ir_is(a, LLVMGetElementPtr) && LLVMGetNumOperands(a) == 2 && LLVMGetNumOperands(b) == 2 &&
                      LLVMGetGEPSourceElementType(a) == LLVMGetGEPSourceElementType(b);
    if (!is_address && !ir_is(a, LLVMAdd)) return false;
    uint64_t size = is_address ? ir_size_of(ir_module_of(a), LLVMGetGEPSourceElementType(a)) : 1;
    return add_distance(LLVMGetOperand(a, 0), LLVMGetOperand(b, 0), scale, distance, depth) &&
           add_distance(LLVMGetOperand(a, 1), LLVMGetOperand(b, 1), scale * size, distance, depth);
}

static bool find_distance(LLVMValueRef access, LLVMValueRef other, int64_t *distance) {
    uint64_t sum = 0;
    bool is_found = add_distance(ir_accessed_pointer(access), ir_accessed_pointer(other), 1, &sum, SEARCHED_DEPTH);
    *distance = (int64_t)sum;
    return is_found && *distance >= INT16_MIN && *distance <= INT16_MAX;
}

// A type-based alias tag starts with the struct, the member's type and its offset.
static bool are_different_members(LLVMValueRef a, LLVMValueRef b) {
    LLVMValueRef tags[] = {LLVMGetMetadata(a, ir_metadata_kind("tbaa")), LLVMGetMetadata(b, ir_metadata_kind("tbaa"))};
    LLVMValueRef parts[2][3];
    for (int k = 0; k < 2; k++) {
        if (!tags[k] || LLVMGetMDNodeNumOperands(tags[k]) != 3) return false;
        LLVMGetMDNodeOperands(tags[k], parts[k]);
    }
    return parts[0][0] == parts[1][0] && parts[0][2] != parts[1][2];
}

static bool are_apart(LLVMValueRef store, LLVMValueRef other) {
    if (are_different_members(store, other)) return true;
    int64_t distance;
    return find_distance(store, other, &distance) &&
           (distance >= (int64_t)ir_accessed_bytes(store) || -distance >= (int64_t)ir_accessed_bytes(other));
}

struct group {
    const Shapes *shapes;
    int64_t bytes, stride;
    unsigned count;
    LLVMValueRef stores[MOST_MEMBERS]; // in the order in which they run
    int64_t offsets[MOST_MEMBERS];     // from the first
};

static bool is_like_members(const struct group *group, LLVMValueRef access) {
    struct shape shape = shape_of(group->shapes, ir_accessed_pointer(access));
    return shape.kind == SHAPE_AFFINE && !shape.is_grouped && shape.stride == group->stride &&
           (int64_t)ir_accessed_bytes(access) == group->bytes && LLVMGetAlignment(access) >= group->bytes &&
           packs_like_array(access);
}

static bool joins(struct group *group, LLVMValueRef store) {
    int64_t offset = 0;
    if (!is_like_members(group, store) || (group->count && !find_distance(group->stores[0], store, &offset)))
        return false;
    for (unsigned k = 0; k < group->count; k++)
        if (offset == group->offsets[k] || ABS(offset - group->offsets[k]) >= group->stride) return false;
    if (offset % group->bytes) return false;
    group->offsets[group->count] = offset;
    group->stores[group->count++] = store;
    return true;
}

static bool reads_arguments(LLVMValueRef load) {
    return ir_base_pointer(LLVMGetOperand(load, 0)) == LLVMGetParam(ir_function_of(load), PARAMETER_ARGUMENTS);
}

// A load of a member's type reads all of one or none of it, so it can be given the value that is still to be stored.
static bool may_be_passed(const struct group *group, LLVMValueRef instruction) {
    if (!ir_is(instruction, LLVMLoad) && !ir_is(instruction, LLVMStore))
        return !ir_accessed_pointer(instruction) && !ir_is(instruction, LLVMFence) &&
               (!ir_is(instruction, LLVMCall) || ir_is_pure_call(instruction));
    if (!is_plain_access(instruction)) return false;
    if (ir_is(instruction, LLVMLoad) && reads_arguments(instruction)) return true;
    for (unsigned k = 0; k < group->count; k++) {
        bool may_forward = LLVMTypeOf(instruction) == LLVMTypeOf(LLVMGetOperand(group->stores[k], 0)) &&
                           LLVMGetAlignment(instruction) >= group->bytes &&
                           !is_uniform(group->shapes, ir_accessed_pointer(instruction));
        if (!may_forward && !are_apart(group->stores[k], instruction)) return false;
    }
    return true;
}

static bool find_group(struct group *group, LLVMValueRef first) {
    group->bytes = (int64_t)ir_accessed_bytes(first);
    group->stride = shape_of(group->shapes, LLVMGetOperand(first, 1)).stride;
    if (group->stride <= group->bytes || group->stride > MOST_MEMBERS * group->bytes || !joins(group, first))
        return false;
    LLVMValueRef next = LLVMGetNextInstruction(first);
    for (int left = SEARCHED_INSTRUCTIONS; next && left; left--, next = LLVMGetNextInstruction(next)) {
        bool has_joined = ir_is(next, LLVMStore) && is_plain_access(next) && joins(group, next);
        if (!has_joined && !may_be_passed(group, next)) return false;
        if (group->count * group->bytes == group->stride) return true;
    }
    return false;
}

// As a difference, the test is one for the whole vector if both addresses have the same stride.
static void forward(LLVMValueRef store, LLVMValueRef load) {
    g_auto(LLVMBuilderRef) builder = ir_builder_before(LLVMGetNextInstruction(load));
    LLVMValueRef to = LLVMBuildPtrToInt(builder, LLVMGetOperand(store, 1), ir_int(64), "");
    LLVMValueRef from = LLVMBuildPtrToInt(builder, LLVMGetOperand(load, 0), ir_int(64), "");
    LLVMValueRef is_same = LLVMBuildIsNull(builder, LLVMBuildSub(builder, to, from, ""), "");
    LLVMValueRef value =
        LLVMBuildSelect(builder, is_same, LLVMGetOperand(store, 0), LLVMGetPoison(LLVMTypeOf(load)), "");
    LLVMReplaceAllUsesWith(load, value);
    LLVMSetOperand(value, 2, load);
}

// Gives the instruction that then follows the group.
static LLVMValueRef bring_together(const struct group *group) {
    LLVMValueRef after = LLVMGetNextInstruction(group->stores[group->count - 1]), ordered[MOST_MEMBERS];
    int64_t lowest = 0;
    for (unsigned k = 0; k < group->count; k++) {
        lowest = MIN(lowest, group->offsets[k]);
        for (LLVMValueRef load = group->stores[k]; load != after; load = LLVMGetNextInstruction(load))
            if (ir_is(load, LLVMLoad) && !reads_arguments(load) && !are_apart(group->stores[k], load))
                forward(group->stores[k], load);
    }
    for (unsigned k = 0; k < group->count; k++) ordered[(group->offsets[k] - lowest) / group->bytes] = group->stores[k];
    g_auto(LLVMBuilderRef) builder = ir_builder_before(after);
    for (unsigned k = 0; k < group->count; k++) {
        LLVMSetCurrentDebugLocation2(builder, LLVMInstructionGetDebugLoc(ordered[k]));
        LLVMInstructionRemoveFromParent(ordered[k]);
        LLVMInsertIntoBuilder(builder, ordered[k]);
        LLVMValueRef mark = LLVMMDNodeInContext(ir_context(), IR_VALUES(ir_i64(group->count - k)));
        LLVMSetMetadata(ordered[k], ir_metadata_kind(GROUP_MARK), mark);
    }
    return after;
}

static bool may_have_groups(LLVMValueRef function) {
    ir_foreach_block(block, function) {
        LLVMValueRef earlier[MOST_MEMBERS];
        unsigned count = 0;
        ir_foreach_instruction(store, block) {
            if (!ir_is(store, LLVMStore)) continue;
            for (unsigned k = 0; k < MIN(count, MOST_MEMBERS); k++)
                if (find_distance(earlier[k], store, &(int64_t){0})) return true;
            earlier[count++ % MOST_MEMBERS] = store;
        }
    }
    return false;
}

void group_stores(LLVMValueRef function, struct lanes lanes) {
    if (lanes.width == 1 || !may_have_groups(function)) return;
    g_autoptr(Shapes) shapes = shapes_new(function, lanes);
    for (LLVMValueRef next = ir_first_in_function(function); next;) {
        struct group group = {.shapes = shapes};
        bool is_found = ir_is(next, LLVMStore) && is_plain_access(next) && find_group(&group, next);
        next = is_found ? bring_together(&group) : ir_next_in_function(next);
    }
}

unsigned stores_left_in_group(LLVMValueRef store) {
    LLVMValueRef mark = LLVMGetMetadata(store, ir_metadata_kind(GROUP_MARK)), count;
    if (!mark) return 0;
    LLVMGetMDNodeOperands(mark, &count);
    return (unsigned)LLVMConstIntGetZExtValue(count);
}
