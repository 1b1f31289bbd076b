// Unified shared memory: its addresses are the same on both sides, and a kernel may follow any of them.
#include <stdlib.h>

#include "opencl.h"

// A driver need align no further than its largest type, so each allocation has room to spare.
static size_t with_room(size_t bytes) {
    return bytes > SIZE_MAX - HD_MAX_ALIGNMENT ? SIZE_MAX : bytes + HD_MAX_ALIGNMENT;
}

static device_address align(device_address address) {
    return (address + HD_MAX_ALIGNMENT - 1) & -(device_address)HD_MAX_ALIGNMENT;
}

driver_result opencl_allocate(device_address *address, size_t bytes) {
    const struct platform *platform = current_device->platform;
    int32_t result = 0;
    *address = (device_address)platform->memory.clDeviceMemAllocINTEL(platform->context, current_device->id, NULL,
                                                                      with_room(bytes), 0, &result);
    *address = align(*address);
    return (driver_result)result;
}

driver_result opencl_allocate_managed(device_address *address, size_t bytes, unsigned flags) {
    (void)flags;
    const struct platform *platform = current_device->platform;
    int32_t result = 0;
    *address = (device_address)platform->memory.clSharedMemAllocINTEL(platform->context, current_device->id, NULL,
                                                                      with_room(bytes), 0, &result);
    *address = align(*address);
    return (driver_result)result;
}

driver_result opencl_allocate_pinned(void **p, size_t bytes, unsigned flags) {
    (void)flags;
    const struct platform *platform = current_device->platform;
    int32_t result = 0;
    *p = platform->memory.clHostMemAllocINTEL(platform->context, NULL, with_room(bytes), 0, &result);
    *p = (void *)align((device_address)*p);
    return (driver_result)result;
}

driver_result opencl_release_pinned(void *p) {
    const struct platform *platform = current_device->platform;
    void *start = NULL;
    int32_t result = platform->memory.clGetMemAllocInfoINTEL(platform->context, p, OPENCL_MEM_ALLOC_BASE_PTR_INTEL,
                                                             sizeof start, (void *)&start, NULL);
    return (driver_result)(result ? result : platform->memory.clMemBlockingFreeINTEL(platform->context, start));
}

driver_result opencl_release(device_address address) { return opencl_release_pinned((void *)address); }

// Answers the one question that ../gpu asks: the type, whether it is managed, and the device.
driver_result opencl_pointer_attributes(unsigned count, unsigned *attributes, void **values, device_address address) {
    (void)count, (void)attributes;
    for (int k = 0; k < opencl_device_count; k++) {
        const struct platform *platform = opencl_devices[k].platform;
        __typeof__(platform->memory.clGetMemAllocInfoINTEL) ask = platform->memory.clGetMemAllocInfoINTEL;
        uint32_t type = 0;
        cl_device_id owner = NULL;
        if (!platform->context ||
            ask(platform->context, (void *)address, OPENCL_MEM_ALLOC_TYPE_INTEL, sizeof type, &type, NULL) ||
            type < OPENCL_MEM_TYPE_HOST_INTEL ||
            ask(platform->context, (void *)address, OPENCL_MEM_ALLOC_DEVICE_INTEL, sizeof(cl_device_id), (void *)&owner,
                NULL) ||
            (owner && owner != opencl_devices[k].id))
            continue;
        *(unsigned *)values[0] = type;
        *(unsigned *)values[1] = type == OPENCL_MEM_TYPE_SHARED_INTEL;
        *(int *)values[2] = k;
        break;
    }
    return 0;
}

driver_result opencl_copy(device_address to, device_address from, size_t bytes, struct driver_stream *stream) {
    cl_command_queue queue = queue_of(stream);
    return submit_to(queue, current_device->platform->memory.clEnqueueMemcpyINTEL(queue, false, (void *)to,
                                                                                  (void *)from, bytes, 0, NULL, NULL));
}

driver_result opencl_fill(device_address to, unsigned char byte, size_t bytes, struct driver_stream *stream) {
    cl_command_queue queue = queue_of(stream);
    return submit_to(queue, current_device->platform->memory.clEnqueueMemFillINTEL(queue, (void *)to, &byte, 1, bytes,
                                                                                   0, NULL, NULL));
}

driver_result copy_at_once(const struct driver_context *device, void *to, const void *from, size_t bytes) {
    int32_t result = 0;
    cl_command_queue queue =
        cl.clCreateCommandQueueWithProperties(device->platform->context, device->id, NULL, &result);
    if (result) return (driver_result)result;
    result = device->platform->memory.clEnqueueMemcpyINTEL(queue, true, to, from, bytes, 0, NULL, NULL);
    cl.clReleaseCommandQueue(queue);
    return (driver_result)result;
}

// A device need not reach another's memory, so the bytes go through the host's.
driver_result opencl_copy_between(device_address to, struct driver_context *receiver, device_address from,
                                  struct driver_context *sender, size_t bytes, struct driver_stream *stream) {
    void *between = malloc(bytes);
    driver_result result = between ? opencl_wait_for_stream(stream) : (driver_result)OPENCL_OUT_OF_HOST_MEMORY;
    if (!result) result = copy_at_once(sender, between, (void *)from, bytes);
    if (!result) result = copy_at_once(receiver, (void *)to, between, bytes);
    free(between);
    return result;
}
