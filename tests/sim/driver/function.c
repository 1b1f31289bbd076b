// A kernel's attributes. It takes as many registers as its directives let it, as an assembler is free to.
#include "device.h"
#include "handle.h"
#include "module.h"

CUresult find_function(CUfunction handle, struct function **function) {
    *function = object_of(FUNCTION_HANDLE, handle);
    return *function && (*function)->module->context == current_context() ? CUDA_SUCCESS : CUDA_ERROR_INVALID_HANDLE;
}

unsigned max_threads_of(const struct ptx_entry *entry) {
    const uint32_t *bound = entry->required_threads[0] ? entry->required_threads : entry->max_threads;
    if (bound[0]) return MIN((uint64_t)bound[0] * MAX(bound[1], 1) * MAX(bound[2], 1), MAX_BLOCK_THREADS);
    // Registers are given out in eights, to whole warps.
    unsigned registers = ((entry->max_registers ? entry->max_registers : MAX_THREAD_REGISTERS) + 7) / 8 * 8;
    return MIN(BLOCK_REGISTERS / registers / 32 * 32, MAX_BLOCK_THREADS);
}

static int registers_of(const struct ptx_entry *entry) {
    unsigned most = entry->max_registers ? entry->max_registers : MAX_THREAD_REGISTERS;
    return (int)MIN(BLOCK_REGISTERS / max_threads_of(entry) / 8 * 8, most);
}

CUresult cuFuncGetAttribute(int *value, CUfunction_attribute attribute, CUfunction handle) {
    ENTER(NEEDS_CONTEXT);
    struct function *function;
    TRY(find_function(handle, &function));
    const struct ptx_entry *entry = function->entry;
    switch (attribute) {
    case CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK: return ANSWER(value, max_threads_of(entry));
    case CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES: return ANSWER(value, entry->shared_bytes);
    case CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES: return ANSWER(value, entry->local_bytes);
    case CU_FUNC_ATTRIBUTE_NUM_REGS: return ANSWER(value, registers_of(entry));
    case CU_FUNC_ATTRIBUTE_PTX_VERSION: return ANSWER(value, entry->target);
    case CU_FUNC_ATTRIBUTE_BINARY_VERSION: return ANSWER(value, settings.capability);
    case CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES: return ANSWER(value, function->max_dynamic_shared_bytes);
    default: return CUDA_ERROR_INVALID_VALUE;
    }
}

CUresult cuFuncSetAttribute(CUfunction handle, CUfunction_attribute attribute, int value) {
    ENTER(NEEDS_CONTEXT);
    struct function *function;
    TRY(find_function(handle, &function));
    if (attribute == CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT)
        return value >= -1 && value <= 100 ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
    if (attribute != CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES || value < 0 ||
        value > max_shared_bytes() - (int)function->entry->shared_bytes)
        return CUDA_ERROR_INVALID_VALUE;
    function->max_dynamic_shared_bytes = value;
    return CUDA_SUCCESS;
}
