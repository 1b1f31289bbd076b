// Shared memory belongs to the one system thread that runs the block, and has a margin at each end. So where masked
// accesses are slow or missing, a vector reads all its lanes' elements, and writes back those of the lanes that are
// off.
#include "targets/cpu/widener.h"

bool is_in_shared_memory(const struct widener *widener, LLVMValueRef pointer) {
    return LLVMCountParams(widener->function) > PARAMETER_SHARED && widener->options->has_frame &&
           map_get(widener->scalars, ir_base_pointer(pointer)) == LLVMGetParam(widener->function, PARAMETER_SHARED);
}

// A group that is off may point anywhere.
bool needs_no_mask(const struct widener *widener, LLVMValueRef pointer) {
    return !widener->options->isa->has_mask_registers &&
           piece_count(widener, shape_of(widener->shapes, pointer)) == 1 && is_in_shared_memory(widener, pointer);
}

void store_blended(LLVMBuilderRef builder, LLVMValueRef values, LLVMValueRef pointer, LLVMValueRef mask,
                   unsigned alignment) {
    LLVMValueRef others = ir_load(builder, LLVMTypeOf(values), pointer, alignment);
    ir_store(builder, LLVMBuildSelect(builder, mask, values, others, ""), pointer, alignment);
}
