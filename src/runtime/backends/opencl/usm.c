// Unified shared memory, from cl_intel_unified_shared_memory. The driver keeps track of the allocations.
#include <string.h>

#include "memory.h"

static bool bind_functions(struct platform *platform) {
    bool has_all = true;
    void *function;
#define BIND(name, ...)                                                                                                \
    function = cl.clGetExtensionFunctionAddressForPlatform(platform->id, #name);                                       \
    memcpy((void *)&platform->usm.name, (void *)&function, sizeof function);                                           \
    has_all &= function != NULL;
    OPENCL_USM_FUNCTIONS(BIND)
#undef BIND
    return has_all;
}

// Unified memory is the driver's shared memory if the host may touch that while kernels run, and otherwise its host
// memory. But Arc A-series and Data Center GPUs have no atomics on that, so they get shared memory all the same.
static bool adopt(struct driver_context *device) {
    uint64_t host = ask_number(device->id, OPENCL_DEVICE_HOST_MEM_CAPABILITIES_INTEL, 8),
             shared = ask_number(device->id, OPENCL_DEVICE_SINGLE_DEVICE_SHARED_MEM_CAPABILITIES_INTEL, 8);
    if (!has_extension(device, "cl_intel_unified_shared_memory") || !host || !bind_functions(device->platform))
        return false;
    bool is_concurrent = shared & OPENCL_UNIFIED_SHARED_MEMORY_CONCURRENT_ACCESS_INTEL;
    device->moves_whole_allocations =
        !is_concurrent && shared & ~host & OPENCL_UNIFIED_SHARED_MEMORY_ATOMIC_ACCESS_INTEL;
    device->attributes[HAS_MANAGED_MEMORY] = is_concurrent || device->moves_whole_allocations;
    device->host_sharing = SHARES_AT_ONCE;
    if (!device->platform->first_with_usm) device->platform->first_with_usm = device;
    device->leader = device->platform->first_with_usm;
    return true;
}

static int32_t allocate(struct driver_context *device, hd_space space, size_t bytes, void **start) {
    static const uint64_t any_size[] = {INTEL_MEM_FLAGS, INTEL_MEM_ALLOW_UNRESTRICTED_SIZE, 0};
    const uint64_t *properties = device->is_intel_gpu && bytes > device->usual_allocation_limit ? any_size : NULL;
    const struct opencl_usm_functions *usm = &device->platform->usm;
    cl_context context = context_of(device);
    int32_t result = 0;
    if (space == HD_PINNED) *start = usm->clHostMemAllocINTEL(context, properties, bytes, 0, &result);
    else if (space == HD_DEVICE)
        *start = usm->clDeviceMemAllocINTEL(context, device->id, properties, bytes, 0, &result);
    else *start = usm->clSharedMemAllocINTEL(context, device->id, properties, bytes, 0, &result);
    return result;
}

static int32_t ask(const struct driver_context *device, const void *address, uint32_t question, size_t bytes,
                   void *answer) {
    return device->platform->usm.clGetMemAllocInfoINTEL(context_of(device), address, question, bytes, answer, NULL);
}

static int32_t release(struct driver_context *device, void *address) {
    void *start = NULL;
    int32_t result = ask(device, address, OPENCL_MEM_ALLOC_BASE_PTR_INTEL, sizeof start, (void *)&start);
    return result ? result : device->platform->usm.clMemBlockingFreeINTEL(context_of(device), start);
}

static hd_space recognise(const struct driver_context *device, const void *address) {
    uint32_t type = 0;
    cl_device_id owner = NULL;
    if (ask(device, address, OPENCL_MEM_ALLOC_TYPE_INTEL, sizeof type, &type) || type < OPENCL_MEM_TYPE_HOST_INTEL ||
        ask(device, address, OPENCL_MEM_ALLOC_DEVICE_INTEL, sizeof(cl_device_id), (void *)&owner) ||
        (owner && owner != device->id))
        return HD_HOST;
    if (type == OPENCL_MEM_TYPE_HOST_INTEL) return HD_PINNED;
    return type == OPENCL_MEM_TYPE_DEVICE_INTEL ? HD_DEVICE : HD_UNIFIED;
}

static int32_t copy(const struct driver_context *device, cl_command_queue queue, bool waits, void *to, const void *from,
                    size_t bytes) {
    return device->platform->usm.clEnqueueMemcpyINTEL(queue, waits, to, from, bytes, 0, NULL, NULL);
}

static int32_t fill(const struct driver_context *device, cl_command_queue queue, void *to, unsigned char byte,
                    size_t bytes) {
    return device->platform->usm.clEnqueueMemFillINTEL(queue, to, &byte, 1, bytes, 0, NULL, NULL);
}

static int32_t set_pointer(const struct driver_context *device, cl_kernel kernel, uint32_t parameter, const void *p) {
    return device->platform->usm.clSetKernelArgMemPointerINTEL(kernel, parameter, p);
}

static int32_t run(struct driver_context *device, cl_command_queue queue, cl_kernel kernel, uint64_t *declared,
                   const struct work_items *items) {
    static const uint32_t spaces[] = {OPENCL_KERNEL_EXEC_INFO_INDIRECT_HOST_ACCESS_INTEL,
                                      OPENCL_KERNEL_EXEC_INFO_INDIRECT_DEVICE_ACCESS_INTEL,
                                      OPENCL_KERNEL_EXEC_INFO_INDIRECT_SHARED_ACCESS_INTEL};
    (void)device;
    for (; *declared < sizeof spaces / sizeof *spaces; ++*declared) {
        int32_t result = cl.clSetKernelExecInfo(kernel, spaces[*declared], sizeof(uint32_t), &(uint32_t){true});
        if (result) return result;
    }
    return cl.clEnqueueNDRangeKernel(queue, kernel, 3, NULL, items->all, items->group, 0, NULL, NULL);
}

const struct memory_model unified_shared_memory = {
    "unified shared memory", adopt, allocate, release, recognise, copy, fill, set_pointer, run};
