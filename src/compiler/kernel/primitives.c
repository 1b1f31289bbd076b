#include "kernel/primitives.h"

const struct primitive primitives[] = {
    {PRIMITIVE_THREAD_IDX, 0},
    {PRIMITIVE_BLOCK_IDX, 0},
    {PRIMITIVE_BLOCK_DIM, 0},
    {PRIMITIVE_GRID_DIM, 0},
    {PRIMITIVE_WARP_SIZE, 0},
    {PRIMITIVE_LANE, 0},
    {PRIMITIVE_WARP_IDX, 0},
    {PRIMITIVE_SHARED_MEMORY, 0},
    {PRIMITIVE_BLOCKS_MAY_WAIT, 0},
    {PRIMITIVE_BALLOT, PRIMITIVE_CROSSES_LANES},
    {PRIMITIVE_SHUFFLE32, PRIMITIVE_CROSSES_LANES},
    {PRIMITIVE_SHUFFLE64, PRIMITIVE_CROSSES_LANES},
    {"hd_impl_folds_words", PRIMITIVE_IS_OPTIONAL},
    {PRIMITIVE_FOLD_WORD, PRIMITIVE_CROSSES_LANES | PRIMITIVE_IS_OPTIONAL},
    {PRIMITIVE_WARP_SYNC, PRIMITIVE_CROSSES_LANES | PRIMITIVE_ORDERS_MEMORY},
    {PRIMITIVE_BARRIER, PRIMITIVE_CROSSES_WARPS | PRIMITIVE_ORDERS_MEMORY},
    {PRIMITIVE_FAIL_IF, PRIMITIVE_MAY_NOT_RETURN},
    {PRIMITIVE_REFUSE_INDEX_IF, PRIMITIVE_MAY_NOT_RETURN},
    {NULL, 0},
};

const struct primitive *find_primitive(const char *name) {
    if (!g_str_has_prefix(name, "hd_impl_")) return NULL;
    for (const struct primitive *primitive = primitives; primitive->name; primitive++)
        if (g_str_equal(primitive->name, name)) return primitive;
    return NULL;
}

bool calls_primitive_with(LLVMValueRef instruction, unsigned flags) {
    const struct primitive *primitive = find_primitive(ir_callee_name(instruction));
    return primitive && primitive->flags & flags;
}

bool function_calls_primitive_with(LLVMValueRef function, unsigned flags) {
    ir_foreach_in_function(instruction, function)
        if (calls_primitive_with(instruction, flags)) return true;
    return false;
}

void describe_convergent(LLVMValueRef function, enum ir_memory memory) {
    ir_add_attributes(function, LLVMAttributeFunctionIndex, "convergent nomerge nounwind willreturn nofree");
    ir_set_memory(function, memory);
}

void describe_primitives(LLVMModuleRef module) {
    for (const struct primitive *primitive = primitives; primitive->name; primitive++) {
        LLVMValueRef function = LLVMGetNamedFunction(module, primitive->name);
        if (!function) continue;
        if (primitive->flags & PRIMITIVE_CONVERGENT)
            describe_convergent(function,
                                primitive->flags & PRIMITIVE_ORDERS_MEMORY ? IR_MEMORY_ANY : IR_MEMORY_HIDDEN);
        else ir_set_memory(function, primitive->flags & PRIMITIVE_MAY_NOT_RETURN ? IR_MEMORY_HIDDEN : IR_MEMORY_NONE);
    }
}
