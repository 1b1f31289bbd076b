// Allocating and freeing. A free is only said to maybe wait for pending work, so here it never does.
#include "allocation.h"
#include "device.h"
#include "stream.h"

static CUresult allocate_for_caller(CUdeviceptr *address, enum memory_kind kind, size_t bytes) {
    if (!address || !bytes) return CUDA_ERROR_INVALID_VALUE;
    const struct allocation *allocation = allocate(current_context(), kind, bytes);
    return allocation ? ANSWER(address, start_of(allocation)) : CUDA_ERROR_OUT_OF_MEMORY;
}

static CUresult allocate_pinned(void **pointer, size_t bytes) {
    CUdeviceptr address;
    if (!pointer) return CUDA_ERROR_INVALID_VALUE;
    TRY(allocate_for_caller(&address, PINNED_MEMORY, bytes));
    return ANSWER(pointer, (void *)address);
}

// `kinds` has a bit for each that the caller can free.
static CUresult free_at(CUdeviceptr address, unsigned kinds, CUresult refusal) {
    struct allocation *allocation = allocation_at(address);
    if (!allocation || start_of(allocation) != address || !(kinds >> allocation->kind & 1)) return refusal;
    TRY(context_status(allocation->context));
    free_allocation(allocation);
    return CUDA_SUCCESS;
}

CUresult cuMemAlloc_v2(CUdeviceptr *address, size_t bytes) {
    ENTER(NEEDS_CONTEXT);
    return allocate_for_caller(address, DEVICE_MEMORY, bytes);
}

CUresult cuMemAllocManaged(CUdeviceptr *address, size_t bytes, unsigned flags) {
    ENTER(NEEDS_CONTEXT);
    if (flags != CU_MEM_ATTACH_GLOBAL && flags != CU_MEM_ATTACH_HOST) return CUDA_ERROR_INVALID_VALUE;
    bool is_only_for_host = flags == CU_MEM_ATTACH_HOST && !settings.has_concurrent_managed;
    return allocate_for_caller(address, is_only_for_host ? HOST_MANAGED_MEMORY : MANAGED_MEMORY, bytes);
}

CUresult cuMemFree_v2(CUdeviceptr address) {
    ENTER(NEEDS_CONTEXT);
    unsigned kinds = 1 << DEVICE_MEMORY | 1 << MANAGED_MEMORY | 1 << HOST_MANAGED_MEMORY;
    return address ? free_at(address, kinds, CUDA_ERROR_INVALID_VALUE) : CUDA_SUCCESS;
}

CUresult cuMemAllocHost_v2(void **pointer, size_t bytes) {
    ENTER(NEEDS_CONTEXT);
    return allocate_pinned(pointer, bytes);
}

CUresult cuMemHostAlloc(void **pointer, size_t bytes, unsigned flags) {
    ENTER(NEEDS_CONTEXT);
    if (flags & ~(CU_MEMHOSTALLOC_PORTABLE | CU_MEMHOSTALLOC_DEVICEMAP)) return CUDA_ERROR_INVALID_VALUE;
    return allocate_pinned(pointer, bytes);
}

CUresult cuMemFreeHost(void *pointer) {
    ENTER(NEEDS_CONTEXT);
    return pointer ? free_at((CUdeviceptr)pointer, 1 << PINNED_MEMORY, CUDA_ERROR_INVALID_VALUE) : CUDA_SUCCESS;
}

CUresult cuMemHostRegister_v2(void *pointer, size_t bytes, unsigned flags) {
    ENTER(NEEDS_CONTEXT);
    if (!pointer || !bytes || bytes > UINTPTR_MAX - (uintptr_t)pointer) return CUDA_ERROR_INVALID_VALUE;
    if (flags & ~(CU_MEMHOSTREGISTER_PORTABLE | CU_MEMHOSTREGISTER_DEVICEMAP)) return CUDA_ERROR_INVALID_VALUE;
    const struct allocation *other = allocation_in((CUdeviceptr)pointer, bytes);
    if (other)
        return other->kind == REGISTERED_MEMORY ? CUDA_ERROR_HOST_MEMORY_ALREADY_REGISTERED : CUDA_ERROR_INVALID_VALUE;
    register_memory(current_context(), pointer, bytes);
    return CUDA_SUCCESS;
}

CUresult cuMemHostUnregister(void *pointer) {
    ENTER(NEEDS_CONTEXT);
    return free_at((CUdeviceptr)pointer, 1 << REGISTERED_MEMORY, CUDA_ERROR_HOST_MEMORY_NOT_REGISTERED);
}

CUresult cuMemGetInfo_v2(size_t *available, size_t *total) {
    ENTER(NEEDS_CONTEXT);
    TRY(ANSWER(available, free_bytes(current_context()->device)));
    return ANSWER(total, settings.memory_bytes);
}
