// Shared virtual memory, from OpenCL 2.0. A kernel may follow pointers only into the allocations that were declared to
// it, so they are listed here. Each device has a context of its own, since the driver would move them all to whichever
// device ran last.
//
// Device memory is coarse-grained, and never mapped. Pinned memory is fine-grained, and serves as unified memory too.
#include <stdlib.h>

#include "memory.h"

static struct allocations {
    pthread_mutex_t lock; // also held from a declaration until its kernel is queued
    void **starts;
    size_t count, capacity;
    uint64_t changes;
} lists[MOST_DEVICES];

static struct allocations *allocations_of(const struct driver_context *device) {
    return &lists[device - opencl_devices];
}

static bool adopt(struct driver_context *device) {
    uint64_t has = ask_number(device->id, OPENCL_DEVICE_SVM_CAPABILITIES, 8);
    if (!(has & OPENCL_DEVICE_SVM_COARSE_GRAIN_BUFFER)) return false;
    if (!(has & OPENCL_DEVICE_SVM_FINE_GRAIN_BUFFER)) device->host_sharing = SHARES_NOTHING;
    else device->host_sharing = has & OPENCL_DEVICE_SVM_ATOMICS ? SHARES_AT_ONCE : SHARES_AT_WAITS;
    device->leader = device;
    *allocations_of(device) = (struct allocations){.lock = PTHREAD_MUTEX_INITIALIZER};
    return true;
}

static bool add_start(struct allocations *list, void *start) {
    if (list->count == list->capacity) {
        void **grown = (void **)realloc((void *)list->starts, (2 * list->capacity + 64) * sizeof *grown);
        if (!grown) return false;
        list->starts = grown;
        list->capacity = 2 * list->capacity + 64;
    }
    list->starts[list->count++] = start;
    list->changes++;
    return true;
}

// The address lies in the allocation that starts nearest below it.
static void *remove_start(struct allocations *list, const void *address) {
    void **nearest = list->starts;
    for (void **at = list->starts; at < list->starts + list->count; at++)
        if ((uintptr_t)address - (uintptr_t)*at < (uintptr_t)address - (uintptr_t)*nearest) nearest = at;
    void *start = *nearest;
    *nearest = list->starts[--list->count];
    list->changes++;
    return start;
}

static int32_t allocate(struct driver_context *device, hd_space space, size_t bytes, void **start) {
    uint64_t flags = OPENCL_MEM_READ_WRITE;
    if (space != HD_DEVICE) flags |= OPENCL_MEM_SVM_FINE_GRAIN_BUFFER;
    if (space != HD_DEVICE && device->host_sharing == SHARES_AT_ONCE) flags |= OPENCL_MEM_SVM_ATOMICS;
    *start = cl.clSVMAlloc(context_of(device), flags, bytes, 0);
    if (!*start) return OPENCL_MEM_OBJECT_ALLOCATION_FAILURE;
    struct allocations *list = allocations_of(device);
    pthread_mutex_lock(&list->lock);
    bool is_listed = add_start(list, *start);
    pthread_mutex_unlock(&list->lock);
    if (!is_listed) cl.clSVMFree(context_of(device), *start);
    return is_listed ? 0 : OPENCL_OUT_OF_HOST_MEMORY;
}

// clSVMFree does not wait, and the allocation was declared to every kernel that is queued.
static int32_t release(struct driver_context *device, void *address) {
    struct allocations *list = allocations_of(device);
    pthread_mutex_lock(&list->lock);
    void *start = remove_start(list, address);
    pthread_mutex_unlock(&list->lock);
    int32_t result = finish_queues(device);
    cl.clSVMFree(context_of(device), start);
    return result;
}

// OpenCL cannot be asked.
static hd_space recognise(const struct driver_context *device, const void *address) {
    (void)device, (void)address;
    return HD_HOST;
}

static int32_t copy(const struct driver_context *device, cl_command_queue queue, bool waits, void *to, const void *from,
                    size_t bytes) {
    (void)device;
    return cl.clEnqueueSVMMemcpy(queue, waits, to, from, bytes, 0, NULL, NULL);
}

static int32_t fill(const struct driver_context *device, cl_command_queue queue, void *to, unsigned char byte,
                    size_t bytes) {
    (void)device;
    return cl.clEnqueueSVMMemFill(queue, to, &byte, 1, bytes, 0, NULL, NULL);
}

static int32_t set_pointer(const struct driver_context *device, cl_kernel kernel, uint32_t parameter, const void *p) {
    (void)device;
    return cl.clSetKernelArgSVMPointer(kernel, parameter, p);
}

// The list is never empty here, because every kernel has a channel.
static int32_t run(struct driver_context *device, cl_command_queue queue, cl_kernel kernel, uint64_t *declared,
                   const struct work_items *items) {
    struct allocations *list = allocations_of(device);
    int32_t result = 0;
    pthread_mutex_lock(&list->lock);
    if (*declared != list->changes)
        result = cl.clSetKernelExecInfo(kernel, OPENCL_KERNEL_EXEC_INFO_SVM_PTRS, list->count * sizeof *list->starts,
                                        (const void *)list->starts);
    if (!result) {
        *declared = list->changes;
        result = cl.clEnqueueNDRangeKernel(queue, kernel, 3, NULL, items->all, items->group, 0, NULL, NULL);
    }
    pthread_mutex_unlock(&list->lock);
    return result;
}

const struct memory_model shared_virtual_memory = {
    "shared virtual memory", adopt, allocate, release, recognise, copy, fill, set_pointer, run};
