#include "targets/opencl/joins.h"

#include "ir/build.h"
#include "ir/cfg.h"
#include "ir/edit.h"
#include "targets/opencl/hidden_zero.h"
#include "targets/opencl/ids.h"
#include "targets/opencl/intrinsics.h"

#define BUILD(operation, ...) LLVMBuild##operation(builder, __VA_ARGS__, "")

// A value that varies only by the way taken to it, or through memory that a driver may keep in registers, varies
// subtly. The driver may make its vectors along any axis, so a value is plain only once it has the bit of each.
enum variation { UNIFORM, SUBTLE, ALONG_X = 2, ALONG_Y = 4, ALONG_Z = 8, PLAIN = SUBTLE | ALONG_X | ALONG_Y | ALONG_Z };

struct survey {
    GHashTable *variations;
    GHashTable *joins; // the blocks at which parted work-items may meet
    bool has_rows_of_lanes;
    unsigned axes; // those along which vectors may lie
};

static unsigned axis_asked_by(LLVMValueRef call) {
    int64_t axis;
    bool is_id = strstr(ir_callee_name(call), "InvocationId") && LLVMGetNumArgOperands(call);
    return is_id && ir_is_integer(LLVMGetOperand(call, 0), &axis) ? ALONG_X << axis : 0;
}

static unsigned variation_of(const struct survey *survey, LLVMValueRef value) {
    if (!LLVMIsAArgument(value)) return GPOINTER_TO_UINT(map_get(survey->variations, value));
    return LLVMGetFunctionCallConv(LLVMGetParamParent(value)) == LLVMSPIRKERNELCallConv ? UNIFORM : SUBTLE;
}

// The driver may part the ways, so only what varies on each of them counts. A later turn's value is trusted until seen.
static unsigned axes_of_every_way(const struct survey *survey, LLVMValueRef choice) {
    unsigned axes = PLAIN & ~SUBTLE;
    for (int k = ir_is(choice, LLVMSelect); k < LLVMGetNumOperands(choice); k++) {
        LLVMValueRef value = LLVMGetOperand(choice, k);
        bool is_known = LLVMIsAInstruction(value) ? set_has(survey->variations, value) : !LLVMIsUndef(value);
        if (is_known) axes &= variation_of(survey, value);
    }
    return axes;
}

static unsigned derive_variation(const struct survey *survey, LLVMValueRef instruction) {
    const char *callee = ir_callee_name(instruction);
    if (strstr(callee, "Ballot") ||
        (survey->has_rows_of_lanes && ir_calls(instruction, LOCAL_ID) && !LLVMIsNull(LLVMGetOperand(instruction, 0))))
        return UNIFORM;
    if (axis_asked_by(instruction)) return axis_asked_by(instruction) | (PLAIN & ~survey->axes);
    if (strstr(callee, "InvocationId") || ir_is(instruction, LLVMAtomicRMW) || ir_is(instruction, LLVMAtomicCmpXchg))
        return PLAIN;
    if (ir_is(instruction, LLVMAlloca) || (*callee && !LLVMIsDeclaration(ir_callee(instruction)))) return SUBTLE;
    bool is_join = ir_is(instruction, LLVMPHI) && set_has(survey->joins, LLVMGetInstructionParent(instruction));
    unsigned variation = is_join ? SUBTLE : UNIFORM;
    ir_foreach_operand(k, instruction) variation |= variation_of(survey, LLVMGetOperand(instruction, k));
    if (!ir_is(instruction, LLVMPHI) && !ir_is(instruction, LLVMSelect)) return variation;
    return (variation & SUBTLE) | axes_of_every_way(survey, instruction);
}

// Any branch between a block's dominator and itself is taken to lead there by two ways. Gives whether anything changed.
static bool survey_again(const struct survey *survey, const Cfg *cfg) {
    const struct cfg_block *last_parting = NULL;
    bool changed = false;
    each(struct cfg_block *, block, cfg->blocks) {
        bool is_header = block->loop && block->loop->header == block;
        if (last_parting && block->predecessors->len > 1U + is_header && last_parting->order >= block->dominator->order)
            set_add(survey->joins, block->block);
        ir_foreach_instruction(instruction, block->block) {
            unsigned variation = derive_variation(survey, instruction);
            changed |= variation != variation_of(survey, instruction);
            map_put(survey->variations, instruction, GUINT_TO_POINTER(variation));
        }
        if (block->successors->len > 1 && variation_of(survey, LLVMGetBasicBlockTerminator(block->block)))
            last_parting = block;
    }
    return changed;
}

static bool needs_mixing(const struct survey *survey, LLVMValueRef choice, unsigned k) {
    LLVMValueRef value = LLVMGetOperand(choice, k);
    return (k || ir_is(choice, LLVMPHI)) && !LLVMIsUndef(value) && variation_of(survey, value) != PLAIN;
}

// The driver makes a branch only of a choice that it can move out of its loop. Mixing the others would hide the
// patterns of a loop of shuffles, which then took five times as long.
static bool may_become_a_branch(const struct survey *survey, const struct cfg_block *block, LLVMValueRef choice) {
    if (!ir_is(choice, LLVMSelect) || !block->loop) return false;
    LLVMValueRef test = LLVMGetOperand(choice, 0);
    if (ir_is(test, LLVMICmp))
        ir_foreach_operand(k, test) {
            LLVMValueRef side = LLVMGetOperand(test, k);
            if (ir_is(side, LLVMPHI) && LLVMGetInstructionParent(side) == block->loop->header->block) return false;
        }
    return variation_of(survey, test);
}

static bool is_at_risk(const struct survey *survey, const struct cfg_block *block, LLVMValueRef choice) {
    if (ir_is(choice, LLVMPHI) ? !set_has(survey->joins, block->block) : !may_become_a_branch(survey, block, choice))
        return false;
    unsigned count = 0;
    ir_foreach_operand(k, choice) count += needs_mixing(survey, choice, k);
    return count > 1;
}

// The values that are used outside their own loop, and all that they are made of, but none that plainly varies.
static GHashTable *find_loop_results(const struct survey *survey, const Cfg *cfg) {
    GHashTable *results = map_new();
    g_autoptr(GPtrArray) pending = list_new();
    each(struct cfg_block *, block, cfg->blocks)
        ir_foreach_instruction(value, block->block) {
            if (!block->loop || variation_of(survey, value) == PLAIN) continue;
            ir_foreach_user(user, value) {
                const struct cfg_block *place = cfg_find(cfg, LLVMGetInstructionParent(user));
                if (place && !cfg_loop_holds(block->loop, place) && set_add(results, value)) list_add(pending, value);
            }
        }
    each(LLVMValueRef, value, pending)
        ir_foreach_operand(k, value) {
            LLVMValueRef part = LLVMGetOperand(value, k);
            if (LLVMIsAInstruction(part) && variation_of(survey, part) != PLAIN && set_add(results, part))
                list_add(pending, part);
        }
    return results;
}

static const struct cfg_loop *outermost(const struct cfg_loop *loop) {
    while (loop->parent) loop = loop->parent;
    return loop;
}

static bool tests_what_varies(const struct survey *survey, LLVMValueRef instruction) {
    if (ir_is(instruction, LLVMSelect)) return variation_of(survey, LLVMGetOperand(instruction, 0));
    return ir_is(instruction, LLVMBr) && variation_of(survey, instruction);
}

// The driver moves invariant tests out of loops, and so makes joins of its own. What reaches those must seem to vary
// from its start.
static void add_loop_variables(const struct survey *survey, const Cfg *cfg, GPtrArray *choices) {
    g_autoptr(GHashTable) results = find_loop_results(survey, cfg);
    g_autoptr(GHashTable) nests_that_part = map_new();
    each(struct cfg_block *, block, cfg->blocks)
        ir_foreach_instruction(test, block->block)
            if (block->loop && tests_what_varies(survey, test)) set_add(nests_that_part, outermost(block->loop));
    each(struct cfg_loop *, loop, cfg->loops)
        ir_foreach_instruction(phi, loop->header->block)
            if (ir_is(phi, LLVMPHI) && set_has(results, phi) && set_has(nests_that_part, outermost(loop)))
                list_add(choices, phi);
}

static LLVMValueRef build_varying_zero(LLVMValueRef function) {
    LLVMValueRef zero = build_hidden_zero(function), ids = ir_i64(0);
    g_auto(LLVMBuilderRef) builder = ir_builder_before(LLVMGetNextInstruction(zero));
    for (int axis = 0; axis < 3; axis++)
        ids = BUILD(Or, call_pure(builder, LOCAL_ID, ir_int(64), IR_VALUES(ir_i32(axis))), ids);
    return BUILD(And, BUILD(Trunc, ids, ir_int(32)), zero);
}

struct zeros {
    LLVMValueRef first;
    unsigned count;
};

// Each zero seems to be another. The driver would move a common one out of the choice, and cancel two in a row.
static LLVMValueRef mixed(LLVMValueRef place, LLVMValueRef value, struct zeros *zeros) {
    g_auto(LLVMBuilderRef) builder = ir_builder_before(place);
    LLVMValueRef zero = BUILD(Mul, zeros->first, ir_i32(2 * ++zeros->count + 1));
    if (ir_has_kind(value, LLVMPointerTypeKind)) return ir_advance(builder, value, BUILD(ZExt, zero, ir_int(64)));
    if (LLVMTypeOf(value) == ir_int(1)) return BUILD(Xor, value, build_hidden_false(builder, zero));
    LLVMTypeRef bits = ir_int(8 * (unsigned)ir_size_of(ir_module_of(place), LLVMTypeOf(value)));
    LLVMValueRef word = BUILD(BitCast, value, bits);
    return BUILD(BitCast, BUILD(Xor, word, BUILD(IntCast2, zero, bits, false)), LLVMTypeOf(value));
}

// A phi has one value for each block, however many edges come from it.
static void mix_operands(const struct survey *survey, LLVMValueRef choice, struct zeros *zeros) {
    g_autoptr(GHashTable) by_block = map_new();
    ir_foreach_operand(k, choice) {
        if (!needs_mixing(survey, choice, k)) continue;
        LLVMValueRef value = LLVMGetOperand(choice, k);
        if (ir_is(choice, LLVMSelect)) {
            LLVMSetOperand(choice, k, mixed(choice, value, zeros));
            continue;
        }
        LLVMBasicBlockRef from = LLVMGetIncomingBlock(choice, k);
        if (!set_has(by_block, from)) map_put(by_block, from, mixed(LLVMGetBasicBlockTerminator(from), value, zeros));
        LLVMSetOperand(choice, k, map_get(by_block, from));
    }
}

void show_that_joins_vary(LLVMValueRef function) {
    g_autoptr(Cfg) cfg = cfg_new(function);
    g_autoptr(GHashTable) variations = map_new();
    g_autoptr(GHashTable) joins = map_new();
    struct survey survey = {variations, joins, ir_function_calls(function, SUB_GROUP_ID), ALONG_X};
    if (!survey.has_rows_of_lanes)
        ir_foreach_in_function(call, function) survey.axes |= axis_asked_by(call);
    while (survey_again(&survey, cfg)) {
    }
    g_autoptr(GPtrArray) choices = list_new();
    each(struct cfg_block *, block, cfg->blocks)
        ir_foreach_instruction(choice, block->block)
            if (is_at_risk(&survey, block, choice)) list_add(choices, choice);
    add_loop_variables(&survey, cfg, choices);
    if (!choices->len) return;
    struct zeros zeros = {build_varying_zero(function), 0};
    each(LLVMValueRef, choice, choices) mix_operands(&survey, choice, &zeros);
}
