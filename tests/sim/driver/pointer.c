// Questions about an address.
#include "allocation.h"

// Gives 0 for one that is not simulated.
static size_t attribute_bytes(CUpointer_attribute attribute) {
    switch (attribute) {
    case CU_POINTER_ATTRIBUTE_MEMORY_TYPE:
    case CU_POINTER_ATTRIBUTE_IS_MANAGED:
    case CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL: return sizeof(uint32_t);
    case CU_POINTER_ATTRIBUTE_CONTEXT:
    case CU_POINTER_ATTRIBUTE_DEVICE_POINTER:
    case CU_POINTER_ATTRIBUTE_HOST_POINTER:
    case CU_POINTER_ATTRIBUTE_BUFFER_ID:
    case CU_POINTER_ATTRIBUTE_RANGE_START_ADDR:
    case CU_POINTER_ATTRIBUTE_RANGE_SIZE: return sizeof(uint64_t);
    default: return 0;
    }
}

// Leaves `value` alone if it fails.
static CUresult attribute_of(CUdeviceptr address, CUpointer_attribute attribute, uint64_t *value) {
    const struct allocation *allocation = allocation_at(address);
    if (!allocation) return CUDA_ERROR_INVALID_VALUE;
    switch (attribute) {
    case CU_POINTER_ATTRIBUTE_CONTEXT: return ANSWER(value, (uintptr_t)allocation->context);
    case CU_POINTER_ATTRIBUTE_MEMORY_TYPE:
        return ANSWER(value, is_on_host(allocation) ? CU_MEMORYTYPE_HOST : CU_MEMORYTYPE_DEVICE);
    case CU_POINTER_ATTRIBUTE_DEVICE_POINTER:
        TRY(context_status(current_context()));
        return can_reach(current_context(), allocation) ? ANSWER(value, address) : CUDA_ERROR_INVALID_VALUE;
    case CU_POINTER_ATTRIBUTE_HOST_POINTER:
        return is_on_host(allocation) || is_managed(allocation) ? ANSWER(value, address) : CUDA_ERROR_INVALID_VALUE;
    case CU_POINTER_ATTRIBUTE_BUFFER_ID: return ANSWER(value, allocation->id);
    case CU_POINTER_ATTRIBUTE_IS_MANAGED: return ANSWER(value, is_managed(allocation));
    case CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL: return ANSWER(value, allocation->context->device);
    case CU_POINTER_ATTRIBUTE_RANGE_START_ADDR: return ANSWER(value, start_of(allocation));
    case CU_POINTER_ATTRIBUTE_RANGE_SIZE: return ANSWER(value, allocation->mapping.bytes);
    default: return CUDA_ERROR_INVALID_VALUE;
    }
}

static CUresult store(void *data, CUpointer_attribute attribute, uint64_t value) {
    size_t bytes = attribute_bytes(attribute);
    if (!data || !bytes) return CUDA_ERROR_INVALID_VALUE;
    uint32_t narrow = (uint32_t)value;
    memcpy(data, bytes == sizeof narrow ? (void *)&narrow : &value, bytes);
    return CUDA_SUCCESS;
}

// These calls need no context, but nothing promises that they work in one that has had a fault.
static CUresult current_fault(void) { return current_context() ? current_context()->fault : CUDA_SUCCESS; }

CUresult cuPointerGetAttribute(void *data, CUpointer_attribute attribute, CUdeviceptr address) {
    ENTER(NEEDS_INIT);
    TRY(current_fault());
    uint64_t value;
    TRY(attribute_of(address, attribute, &value));
    return store(data, attribute, value);
}

CUresult cuPointerGetAttributes(unsigned count, CUpointer_attribute *attributes, void **data, CUdeviceptr address) {
    ENTER(NEEDS_INIT);
    TRY(current_fault());
    if (!count || !attributes || !data) return CUDA_ERROR_INVALID_VALUE;
    for (unsigned k = 0; k < count; k++) {
        uint64_t value = 0;
        (void)attribute_of(address, attributes[k], &value);
        TRY(store(data[k], attributes[k], value));
    }
    return CUDA_SUCCESS;
}

CUresult cuMemGetAddressRange_v2(CUdeviceptr *start, size_t *bytes, CUdeviceptr address) {
    ENTER(NEEDS_CONTEXT);
    const struct allocation *allocation = allocation_at(address);
    if (!allocation || !can_reach(current_context(), allocation)) return CUDA_ERROR_NOT_FOUND;
    if (start) *start = start_of(allocation);
    if (bytes) *bytes = allocation->mapping.bytes;
    return CUDA_SUCCESS;
}
