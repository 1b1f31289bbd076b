#include "targets/cpu/packed_sums.h"

#include "ir/build.h"
#include "ir/edit.h"
#include "targets/cpu/shape_rules.h"

// Operands of an fma.
enum { FACTORS = 2, ADDEND = 2 };

// An address as base + index * scale + offset. The index may be NULL.
struct address {
    LLVMValueRef base, index;
    int64_t scale, offset;
};

static struct address address_of(LLVMValueRef load) {
    LLVMModuleRef module = ir_module_of(load);
    struct address address = {.base = LLVMGetOperand(load, 0)};
    for (int64_t step; ir_is(address.base, LLVMGetElementPtr); address.base = LLVMGetOperand(address.base, 0)) {
        if (ir_constant_offset(module, address.base, &step)) {
            address.offset += step;
            continue;
        }
        LLVMValueRef index = LLVMGetOperand(address.base, 1);
        if (address.index || LLVMGetNumOperands(address.base) != 2 || LLVMTypeOf(index) != ir_int(64)) break;
        address.index = index;
        address.scale = (int64_t)ir_size_of(module, LLVMGetGEPSourceElementType(address.base));
        bool adds = ir_is(index, LLVMAdd) || (ir_is(index, LLVMOr) && LLVMGetIsDisjoint(index));
        if (!adds || !ir_is_integer(LLVMGetOperand(index, 1), &step)) continue;
        address.index = LLVMGetOperand(index, 0);
        address.offset += step * address.scale;
    }
    return address;
}

// Whether that factor of each step is loaded, in the loop, from the element after the one before.
static bool are_neighbours(const LLVMValueRef *steps, unsigned count, unsigned factor) {
    struct address first = {0};
    for (unsigned k = 0; k < count; k++) {
        LLVMValueRef load = LLVMGetOperand(steps[k], factor);
        if (!ir_is(load, LLVMLoad) || LLVMGetInstructionParent(load) != LLVMGetInstructionParent(steps[k]))
            return false;
        struct address address = address_of(load);
        if (!k) first = address;
        if (address.base != first.base || address.index != first.index || address.scale != first.scale ||
            address.offset != first.offset + k * (int64_t)ir_accessed_bytes(load))
            return false;
    }
    return true;
}

// Whether this is `sum = fma(a, b, sum)` in a loop of one block, where nothing else looks at the sum.
static bool is_step(LLVMValueRef instruction) {
    if (!ir_calls(instruction, "llvm.fma.f64") && !ir_calls(instruction, "llvm.fma.f32")) return false;
    LLVMBasicBlockRef loop = LLVMGetInstructionParent(instruction);
    LLVMValueRef sum = LLVMGetOperand(instruction, ADDEND);
    if (!ir_is(sum, LLVMPHI) || LLVMGetInstructionParent(sum) != loop || LLVMCountIncoming(sum) != 2 ||
        LLVMGetNextUse(LLVMGetFirstUse(sum)))
        return false;
    ir_foreach_user(user, instruction)
        if (user != sum && LLVMGetInstructionParent(user) == loop) return false;
    unsigned back = LLVMGetIncomingBlock(sum, 1) == loop;
    return LLVMGetIncomingBlock(sum, back) == loop && LLVMGetIncomingBlock(sum, !back) != loop &&
           LLVMGetIncomingValue(sum, back) == instruction;
}

static LLVMValueRef pack_factors(LLVMBuilderRef builder, const LLVMValueRef *steps, unsigned count, unsigned factor) {
    LLVMValueRef first = LLVMGetOperand(steps[0], factor);
    LLVMTypeRef type = LLVMVectorType(LLVMTypeOf(first), count);
    if (are_neighbours(steps, count, factor))
        return ir_load(builder, type, LLVMGetOperand(first, 0), LLVMGetAlignment(first));
    LLVMValueRef packed = LLVMGetPoison(type);
    for (unsigned k = 0; k < count; k++)
        packed = LLVMBuildInsertElement(builder, packed, LLVMGetOperand(steps[k], factor), ir_i32(k), "");
    return packed;
}

static void pack(const LLVMValueRef *steps, unsigned count) {
    LLVMBasicBlockRef loop = LLVMGetInstructionParent(steps[0]);
    LLVMValueRef first_sum = LLVMGetOperand(steps[0], ADDEND);
    LLVMBasicBlockRef before = LLVMGetIncomingBlock(first_sum, LLVMGetIncomingBlock(first_sum, 0) == loop);
    LLVMTypeRef type = LLVMVectorType(LLVMTypeOf(first_sum), count);

    g_auto(LLVMBuilderRef) ahead = ir_builder_before(LLVMGetBasicBlockTerminator(before));
    LLVMValueRef start = LLVMGetPoison(type);
    for (unsigned k = 0; k < count; k++) {
        LLVMValueRef sum = LLVMGetOperand(steps[k], ADDEND);
        LLVMValueRef own_start = LLVMGetIncomingValue(sum, LLVMGetIncomingBlock(sum, 0) == loop);
        start = LLVMBuildInsertElement(ahead, start, own_start, ir_i32(k), "");
    }
    g_auto(LLVMBuilderRef) top = ir_builder_before(first_sum);
    g_auto(LLVMBuilderRef) builder = ir_builder_before(steps[count - 1]);
    LLVMValueRef sums = LLVMBuildPhi(top, type, "sums"), factors[FACTORS];
    for (unsigned factor = 0; factor < FACTORS; factor++) factors[factor] = pack_factors(builder, steps, count, factor);
    LLVMValueRef next = ir_call_intrinsic(builder, "llvm.fma", IR_TYPES(type), IR_VALUES(factors[0], factors[1], sums));
    ir_add_incoming(sums, start, before);
    ir_add_incoming(sums, next, loop);

    for (unsigned k = 0; k < count; k++) {
        LLVMValueRef sum = LLVMGetOperand(steps[k], ADDEND);
        ir_replace(steps[k], LLVMBuildExtractElement(builder, next, ir_i32(k), ""));
        LLVMInstructionEraseFromParent(sum);
    }
}

// Loads move down to the last step, so the loop must not write.
static GPtrArray *steps_in(LLVMBasicBlockRef block) {
    GPtrArray *steps = list_new();
    bool only_reads = true;
    ir_foreach_instruction(instruction, block) {
        if (is_step(instruction)) list_add(steps, instruction);
        else if (ir_is(instruction, LLVMLoad)) only_reads &= is_plain_access(instruction);
        else if (ir_is(instruction, LLVMCall)) only_reads &= ir_is_pure_call(instruction);
        else only_reads &= !ir_accessed_pointer(instruction) && !ir_is(instruction, LLVMFence);
    }
    if (!only_reads) g_ptr_array_set_size(steps, 0);
    return steps;
}

// How many of the first steps can share a register. It is a power of two.
static unsigned count_packable(const LLVMValueRef *steps, unsigned left, unsigned register_bytes) {
    unsigned count = register_bytes / (unsigned)ir_size_of(ir_module_of(steps[0]), LLVMTypeOf(steps[0]));
    for (; count > 1; count /= 2) {
        bool are_alike = count <= left;
        for (unsigned k = 1; are_alike && k < count; k++) are_alike = LLVMTypeOf(steps[k]) == LLVMTypeOf(steps[0]);
        if (are_alike && (are_neighbours(steps, count, 0) || are_neighbours(steps, count, 1))) break;
    }
    return count;
}

bool pack_sums(LLVMValueRef function, unsigned register_bytes) {
    bool has_packed = false;
    ir_foreach_block(block, function) {
        g_autoptr(GPtrArray) steps = steps_in(block);
        for (unsigned first = 0, count; first < steps->len; first += count) {
            const LLVMValueRef *rest = (const LLVMValueRef *)steps->pdata + first;
            count = count_packable(rest, steps->len - first, register_bytes);
            if (count > 1) pack(rest, count);
            has_packed |= count > 1;
        }
    }
    return has_packed;
}
