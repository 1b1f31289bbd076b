// What intel/compute-runtime says of an Arc A-series GPU, in its release 22.43, with 1 MiB in place of its limit of
// 4 GiB on an allocation. disguise.c takes its doubles.
#include <string.h>

#include "disguise.h"

enum { USUAL_LIMIT = 1 << 20, MEM_FLAGS = 0x10001, ALLOW_UNRESTRICTED_SIZE = 1 << 23 };

static __typeof__(&clDeviceMemAllocINTEL) real_on_device;
static __typeof__(&clHostMemAllocINTEL) real_on_host;

void describe_arc(cl_device_info question, void *answer) {
    cl_bitfield plain = CL_UNIFIED_SHARED_MEMORY_ACCESS_INTEL, *number = answer;
    switch (question) {
    case CL_DEVICE_IL_VERSION: memcpy(answer, "SPIR-V_1.2 ", sizeof "SPIR-V_1.2 "); break;
    case CL_DEVICE_MAX_MEM_ALLOC_SIZE: *number = USUAL_LIMIT; break;
    case CL_DEVICE_HOST_MEM_CAPABILITIES_INTEL: *number = plain; break;
    case CL_DEVICE_SINGLE_DEVICE_SHARED_MEM_CAPABILITIES_INTEL:
        *number = plain | CL_UNIFIED_SHARED_MEMORY_ATOMIC_ACCESS_INTEL;
        break;
    default: break;
    }
}

static cl_int describe_platform(cl_platform_id platform, cl_platform_info question, size_t room, void *answer,
                                size_t *bytes) {
    static const char name[] = "Intel(R) OpenCL HD Graphics";
    if (question != CL_PLATFORM_NAME) return real->clGetPlatformInfo(platform, question, room, answer, bytes);
    if (answer) snprintf(answer, room, "%s", name);
    if (bytes) *bytes = sizeof name;
    return CL_SUCCESS;
}

static bool is_allowed(const cl_mem_properties_intel *properties, size_t bytes, cl_int *result) {
    *result = CL_INVALID_BUFFER_SIZE;
    return bytes <= USUAL_LIMIT ||
           (properties && properties[0] == MEM_FLAGS && properties[1] & ALLOW_UNRESTRICTED_SIZE);
}

static void *allocate_on_device(cl_context context, cl_device_id device, const cl_mem_properties_intel *properties,
                                size_t bytes, cl_uint alignment, cl_int *result) {
    return is_allowed(properties, bytes, result) ? real_on_device(context, device, NULL, bytes, alignment, result)
                                                 : NULL;
}

static void *allocate_on_host(cl_context context, const cl_mem_properties_intel *properties, size_t bytes,
                              cl_uint alignment, cl_int *result) {
    return is_allowed(properties, bytes, result) ? real_on_host(context, NULL, bytes, alignment, result) : NULL;
}

static void *find_function(cl_platform_id platform, const char *name) {
    void *function = real->clGetExtensionFunctionAddressForPlatform(platform, name);
    if (strcmp(name, "clDeviceMemAllocINTEL") == 0) {
        real_on_device = (__typeof__(real_on_device))function;
        return (void *)allocate_on_device;
    }
    if (strcmp(name, "clHostMemAllocINTEL") != 0) return function;
    real_on_host = (__typeof__(real_on_host))function;
    return (void *)allocate_on_host;
}

// The real driver does not know the option.
static cl_int build(cl_program program, cl_uint count, const cl_device_id *devices, const char *options,
                    void (*notify)(cl_program, void *), void *data) {
    const char *large = strstr(options, " -cl-intel-greater-than-4GB-buffer-required");
    require(large, "a kernel is built for large allocations");
    char others[256];
    snprintf(others, sizeof others, "%.*s", (int)(large - options), options);
    return real->clBuildProgram(program, count, devices, others, notify, data);
}

void act_as_arc(cl_icd_dispatch *layer) {
    layer->clGetPlatformInfo = describe_platform;
    layer->clGetExtensionFunctionAddressForPlatform = find_function;
    layer->clBuildProgram = build;
}
