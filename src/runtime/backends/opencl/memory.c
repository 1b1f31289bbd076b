// Allocations, copies and fills, in either model of memory.
#include "memory.h"

#include <stdlib.h>
#include <sys/mman.h>

// A CPU's memory is the process's own, and a dot product of large arrays ran a tenth faster in these.
static void ask_for_huge_pages(device_address start, size_t bytes) {
    enum { HUGE_PAGE = 2 << 20 };
    device_address first = (start + HUGE_PAGE - 1) & -(device_address)HUGE_PAGE;
    device_address end = (start + bytes) & -(device_address)HUGE_PAGE;
    if (first < end) madvise((void *)first, end - first, MADV_HUGEPAGE);
}

// Each allocation has room to spare, so that it can be aligned further than the driver does.
static driver_result allocate(hd_space space, size_t bytes, device_address *address) {
    void *start = NULL;
    int32_t result = current_device->memory->allocate(current_device, space, bytes + HD_MAX_ALIGNMENT, &start);
    *address = result ? 0 : ((device_address)start + HD_MAX_ALIGNMENT - 1) & -(device_address)HD_MAX_ALIGNMENT;
    if (!result && current_device->is_cpu) ask_for_huge_pages(*address, bytes);
    return (driver_result)result;
}

driver_result opencl_allocate(device_address *address, size_t bytes) { return allocate(HD_DEVICE, bytes, address); }

driver_result opencl_allocate_managed(device_address *address, size_t bytes, unsigned flags) {
    (void)flags;
    return allocate(HD_UNIFIED, bytes, address);
}

// If the device shares nothing with the host, only the runtime asks for it, as one end of its copies.
driver_result opencl_allocate_pinned(void **p, size_t bytes, unsigned flags) {
    (void)flags;
    if (current_device->host_sharing == SHARES_NOTHING)
        return posix_memalign(p, HD_MAX_ALIGNMENT, bytes) ? (driver_result)OPENCL_OUT_OF_HOST_MEMORY : 0;
    device_address address;
    driver_result result = allocate(HD_PINNED, bytes, &address);
    *p = (void *)address;
    return result;
}

driver_result opencl_release(device_address address) {
    return (driver_result)current_device->memory->release(current_device, (void *)address);
}

driver_result opencl_release_pinned(void *p) {
    if (current_device->host_sharing != SHARES_NOTHING) return opencl_release((device_address)p);
    free(p);
    return 0;
}

// Answers the one question that ../gpu asks: the space, whether it is managed, and the device.
driver_result opencl_pointer_attributes(unsigned count, unsigned *attributes, void **values, device_address address) {
    (void)count, (void)attributes;
    for (int k = 0; k < opencl_device_count; k++) {
        const struct driver_context *device = &opencl_devices[k];
        hd_space space = context_of(device) ? device->memory->recognise(device, (void *)address) : HD_HOST;
        if (space == HD_HOST) continue;
        *(unsigned *)values[0] = space;
        *(unsigned *)values[1] = space == HD_UNIFIED;
        *(int *)values[2] = k;
        break;
    }
    return 0;
}

driver_result opencl_copy(device_address to, device_address from, size_t bytes, struct driver_stream *stream) {
    cl_command_queue queue = queue_of(stream);
    return submit_to(queue,
                     current_device->memory->copy(current_device, queue, false, (void *)to, (void *)from, bytes));
}

driver_result opencl_fill(device_address to, unsigned char byte, size_t bytes, struct driver_stream *stream) {
    cl_command_queue queue = queue_of(stream);
    return submit_to(queue, current_device->memory->fill(current_device, queue, (void *)to, byte, bytes));
}

driver_result copy_at_once(const struct driver_context *device, void *to, const void *from, size_t bytes) {
    int32_t result = 0;
    cl_command_queue queue = cl.clCreateCommandQueueWithProperties(context_of(device), device->id, NULL, &result);
    if (result) return (driver_result)result;
    result = device->memory->copy(device, queue, true, to, from, bytes);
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
