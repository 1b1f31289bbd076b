// The entry points of copies and fills.
#include "allocation.h"
#include "schedule.h"
#include "transfer.h"

CUresult cuMemcpy(CUdeviceptr to, CUdeviceptr from, size_t bytes) {
    ENTER(NEEDS_CONTEXT);
    return copy(to, ANY_SIDE, from, ANY_SIDE, bytes, NULL, SYNCHRONOUS);
}

CUresult cuMemcpyAsync(CUdeviceptr to, CUdeviceptr from, size_t bytes, CUstream stream) {
    ENTER(NEEDS_CONTEXT);
    return copy(to, ANY_SIDE, from, ANY_SIDE, bytes, stream, ASYNCHRONOUS);
}

CUresult cuMemcpyHtoD_v2(CUdeviceptr to, const void *from, size_t bytes) {
    ENTER(NEEDS_CONTEXT);
    return copy(to, DEVICE_SIDE, (CUdeviceptr)from, HOST_SIDE, bytes, NULL, SYNCHRONOUS);
}

CUresult cuMemcpyHtoDAsync_v2(CUdeviceptr to, const void *from, size_t bytes, CUstream stream) {
    ENTER(NEEDS_CONTEXT);
    return copy(to, DEVICE_SIDE, (CUdeviceptr)from, HOST_SIDE, bytes, stream, ASYNCHRONOUS);
}

CUresult cuMemcpyDtoH_v2(void *to, CUdeviceptr from, size_t bytes) {
    ENTER(NEEDS_CONTEXT);
    return copy((CUdeviceptr)to, HOST_SIDE, from, DEVICE_SIDE, bytes, NULL, SYNCHRONOUS);
}

CUresult cuMemcpyDtoHAsync_v2(void *to, CUdeviceptr from, size_t bytes, CUstream stream) {
    ENTER(NEEDS_CONTEXT);
    return copy((CUdeviceptr)to, HOST_SIDE, from, DEVICE_SIDE, bytes, stream, ASYNCHRONOUS);
}

CUresult cuMemcpyDtoD_v2(CUdeviceptr to, CUdeviceptr from, size_t bytes) {
    ENTER(NEEDS_CONTEXT);
    return copy(to, DEVICE_SIDE, from, DEVICE_SIDE, bytes, NULL, SYNCHRONOUS);
}

static CUresult check_owner(CUdeviceptr address, CUcontext handle) {
    const struct context *context = (struct context *)handle;
    TRY(context_status(context));
    const struct allocation *allocation = allocation_at(address);
    return allocation && allocation->kind == DEVICE_MEMORY && allocation->context != context ? CUDA_ERROR_INVALID_VALUE
                                                                                             : CUDA_SUCCESS;
}

CUresult cuMemcpyPeerAsync(CUdeviceptr to, CUcontext to_context, CUdeviceptr from, CUcontext from_context, size_t bytes,
                           CUstream stream) {
    ENTER(NEEDS_CONTEXT);
    TRY(check_owner(to, to_context));
    TRY(check_owner(from, from_context));
    return copy(to, DEVICE_SIDE, from, DEVICE_SIDE, bytes, stream, ASYNCHRONOUS);
}

CUresult cuMemsetD8_v2(CUdeviceptr to, unsigned char value, size_t count) {
    ENTER(NEEDS_CONTEXT);
    return fill(to, value, sizeof value, count, NULL, SYNCHRONOUS);
}

CUresult cuMemsetD8Async(CUdeviceptr to, unsigned char value, size_t count, CUstream stream) {
    ENTER(NEEDS_CONTEXT);
    return fill(to, value, sizeof value, count, stream, ASYNCHRONOUS);
}

CUresult cuMemsetD32_v2(CUdeviceptr to, unsigned value, size_t count) {
    ENTER(NEEDS_CONTEXT);
    return fill(to, value, sizeof value, count, NULL, SYNCHRONOUS);
}

CUresult cuMemsetD32Async(CUdeviceptr to, unsigned value, size_t count, CUstream stream) {
    ENTER(NEEDS_CONTEXT);
    return fill(to, value, sizeof value, count, stream, ASYNCHRONOUS);
}
