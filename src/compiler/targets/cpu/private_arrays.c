#include "targets/cpu/private_arrays.h"

#include "ir/build.h"
#include "ir/edit.h"
#include "targets/cpu/shape_rules.h"

enum { VECTOR_ALIGNMENT = 64 };

struct array {
    LLVMValueRef alloca;
    GPtrArray *pointers; // the alloca, then each address computed from one before it
    GPtrArray *accesses; // loads, stores, and calls of memset and memcpy
    unsigned element_bytes, width;
    uint64_t offset; // in the frame
};

static bool is_bulk(LLVMValueRef instruction) {
    return (LLVMIsAMemSetInst(instruction) || LLVMIsAMemCpyInst(instruction)) &&
           LLVMIsNull(LLVMGetOperand(instruction, 3));
}

static bool has_one_size(struct array *array, LLVMValueRef access) {
    LLVMTypeRef type = LLVMTypeOf(ir_is(access, LLVMStore) ? LLVMGetOperand(access, 0) : access);
    uint64_t bytes = ir_size_of(ir_module_of(access), type);
    if (!array->element_bytes) array->element_bytes = (unsigned)bytes;
    return is_plain_access(access) && bytes == array->element_bytes && bytes <= 8 && !(bytes & (bytes - 1)) &&
           bytes <= LLVMGetAlignment(access) && bytes <= LLVMGetAlignment(array->alloca);
}

static bool find_accesses(struct array *array) {
    list_add(array->pointers, array->alloca);
    each(LLVMValueRef, pointer, array->pointers)
        ir_foreach_user(user, pointer) {
            bool is_element = ir_accessed_pointer(user) == pointer &&
                              (ir_is(user, LLVMLoad) || (ir_is(user, LLVMStore) && LLVMGetOperand(user, 0) != pointer));
            if (ir_is(user, LLVMGetElementPtr)) list_add(array->pointers, user);
            else if (is_element ? has_one_size(array, user) : is_bulk(user)) list_add_once(array->accesses, user);
            else if (!g_str_has_prefix(ir_callee_name(user), "llvm.lifetime.")) return false;
        }
    return array->element_bytes != 0;
}

static bool is_in(const struct array *array, LLVMValueRef pointer) { return ir_base_pointer(pointer) == array->alloca; }

static bool moves_whole_elements(const struct array *array, LLVMValueRef call) {
    int64_t bytes = 0;
    if (!ir_is_integer(LLVMGetOperand(call, 2), &bytes) || bytes <= 0 || bytes % array->element_bytes) return false;
    for (unsigned k = 0; k < 2; k++) {
        LLVMAttributeRef alignment = LLVMGetCallSiteEnumAttribute(call, k + 1, ir_attribute_kind("align"));
        if (is_in(array, LLVMGetOperand(call, k)) &&
            (alignment ? LLVMGetEnumAttributeValue(alignment) : 1) < array->element_bytes)
            return false;
    }
    return true;
}

static LLVMValueRef offset_in_array(LLVMBuilderRef builder, LLVMValueRef pointer) {
    if (LLVMIsAAllocaInst(pointer)) return ir_i64(0);
    LLVMValueRef before = offset_in_array(builder, LLVMGetOperand(pointer, 0));
    return LLVMBuildAdd(builder, before, ir_byte_offset(builder, pointer), "");
}

// The address that stands for `pointer` plus `extra` bytes.
static LLVMValueRef relocate(LLVMBuilderRef builder, const struct array *array, LLVMValueRef pointer,
                             LLVMValueRef extra) {
    if (!is_in(array, pointer)) return ir_advance(builder, pointer, extra);
    LLVMValueRef frame = LLVMGetParam(ir_current_function(builder), PARAMETER_FRAME);
    LLVMValueRef offset = LLVMBuildAdd(builder, offset_in_array(builder, pointer), extra, "");
    LLVMValueRef lane = ir_call_named(builder, CPU_LANE, ir_int(64), NULL, 0);
    LLVMValueRef row = ir_advance(builder, ir_offset(builder, frame, (int64_t)array->offset),
                                  LLVMBuildMul(builder, offset, ir_i64(array->width), ""));
    return ir_advance(builder, row, LLVMBuildMul(builder, lane, ir_i64(array->element_bytes), ""));
}

static void expand_bulk(const struct array *array, LLVMValueRef call) {
    LLVMBasicBlockRef rest = LLVMGetInstructionParent(call);
    g_auto(LLVMBuilderRef) builder = ir_open_before(call);
    LLVMTypeRef type = ir_int(8 * array->element_bytes);
    struct ir_counted_loop loop =
        ir_begin_loop(builder, ir_i64(LLVMConstIntGetSExtValue(LLVMGetOperand(call, 2)) / array->element_bytes));
    LLVMValueRef offset = LLVMBuildMul(builder, loop.index, ir_i64(array->element_bytes), ""),
                 source = LLVMGetOperand(call, 1), value;
    if (LLVMIsAMemSetInst(call))
        value = LLVMBuildMul(builder, LLVMBuildZExtOrBitCast(builder, source, type, ""),
                             ir_constant(type, 0x0101010101010101), "");
    else value = ir_load(builder, type, relocate(builder, array, source, offset), 1);
    ir_store(builder, value, relocate(builder, array, LLVMGetOperand(call, 0), offset), 1);
    ir_end_loop(builder, loop);
    LLVMBuildBr(builder, rest);
    LLVMInstructionEraseFromParent(call);
}

static void interleave(const struct array *array) {
    each(LLVMValueRef, access, array->accesses) {
        if (ir_is(access, LLVMCall)) {
            expand_bulk(array, access);
            continue;
        }
        g_auto(LLVMBuilderRef) builder = ir_builder_before(access);
        LLVMSetOperand(access, ir_is(access, LLVMStore),
                       relocate(builder, array, ir_accessed_pointer(access), ir_i64(0)));
        LLVMSetAlignment(access, array->element_bytes);
    }
    while (array->pointers->len) ir_replace(list_pop(array->pointers), LLVMGetPoison(ir_pointer()));
}

void interleave_private_arrays(LLVMValueRef function, unsigned width, uint64_t *frame_bytes) {
    g_autoptr(GPtrArray) allocas = list_new();
    ir_foreach_in_function(instruction, function)
        if (ir_is(instruction, LLVMAlloca)) list_add(allocas, instruction);
    each(LLVMValueRef, alloca, allocas) {
        g_autoptr(GPtrArray) pointers = list_new();
        g_autoptr(GPtrArray) accesses = list_new();
        struct array array = {alloca, pointers, accesses, 0, width, round_up(*frame_bytes, VECTOR_ALIGNMENT)};
        bool is_regular = find_accesses(&array);
        each(LLVMValueRef, access, accesses)
            is_regular = is_regular && (!ir_is(access, LLVMCall) || moves_whole_elements(&array, access));
        if (!is_regular) continue;
        *frame_bytes = array.offset + round_up(ir_alloca_bytes(alloca), array.element_bytes) * width;
        interleave(&array);
    }
}
