// Lists the devices, which makes no context.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "memory.h"

enum { MOST_PLATFORMS = 16, LEAST_SHARED_BYTES = 16 << 10 };

struct driver_context opencl_devices[MOST_DEVICES];
int opencl_device_count;
static struct platform platforms[MOST_PLATFORMS];

uint64_t ask_number(cl_device_id device, uint32_t question, size_t bytes) {
    uint64_t number = 0;
    return cl.clGetDeviceInfo(device, question, bytes, &number, NULL) ? 0 : number;
}

// For a feature that OpenCL 3 made optional. An older device does not know the question, and has all of it.
static uint64_t ask_option(cl_device_id device, uint32_t question, size_t bytes) {
    uint64_t bits = 0;
    return cl.clGetDeviceInfo(device, question, bytes, &bits, NULL) ? UINT64_MAX : bits;
}

// Zeros follow it, so it is empty if the device does not know the question. Gives NULL only if memory is short.
static void *ask_list(cl_device_id device, uint32_t question) {
    size_t bytes = 0;
    if (cl.clGetDeviceInfo(device, question, 0, NULL, &bytes)) bytes = 0;
    void *list = calloc(1, bytes + 3 * sizeof(size_t));
    if (list && bytes) cl.clGetDeviceInfo(device, question, bytes, list, NULL);
    return list;
}

static void ask_text(cl_device_id device, uint32_t question, char *text, size_t room) {
    char *whole = ask_list(device, question);
    (void)snprintf(text, room, "%s", whole ? whole : "");
    free(whole);
}

static bool lists_word(const char *list, const char *word) {
    for (const char *at = list; at && (at = strstr(at, word)); at++)
        if ((at == list || at[-1] == ' ') && (at[strlen(word)] == ' ' || !at[strlen(word)])) return true;
    return false;
}

bool has_extension(const struct driver_context *device, const char *name) {
    return lists_word(device->extensions, name);
}

static int least(uint64_t a, int b) { return a < (uint64_t)b ? (int)a : b; }

static void measure(struct driver_context *device) {
    cl_device_id id = device->id;
    size_t *sizes = ask_list(id, OPENCL_DEVICE_SUB_GROUP_SIZES_INTEL),
           *extents = ask_list(id, OPENCL_DEVICE_MAX_WORK_ITEM_SIZES);
    // PoCL's list starts with 0.
    for (const size_t *size = sizes; size && (*size || size == sizes); size++)
        if (!(*size & (*size - 1))) device->sub_group_sizes |= *size;
    int *attributes = device->attributes;
    int threads = least(ask_number(id, OPENCL_DEVICE_MAX_WORK_GROUP_SIZE, sizeof(size_t)), HD_MAX_BLOCK_THREADS);
    attributes[WARP_SIZE] = HD_OPENCL_LANES;
    attributes[BLOCK_THREADS] =
        least(extents ? extents[0] : 0, least(extents ? extents[1] : 0, threads)) / HD_GPU_STRIP * HD_GPU_STRIP;
    attributes[BLOCK_Z] = least(extents ? extents[2] : 0, threads);
    attributes[GRID] = HD_OPENCL_MOST_GROUPS;
    attributes[UNITS] = (int)ask_number(id, OPENCL_DEVICE_MAX_COMPUTE_UNITS, 4);
    attributes[SHARED_BYTES] = least(ask_number(id, OPENCL_DEVICE_LOCAL_MEM_SIZE, 8), 1 << 30) - EXCHANGE_BYTES;
    device->memory_bytes = ask_number(id, OPENCL_DEVICE_GLOBAL_MEM_SIZE, 8);
    device->usual_allocation_limit = ask_number(id, OPENCL_DEVICE_MAX_MEM_ALLOC_SIZE, 8);
    device->is_cpu = ask_number(id, OPENCL_DEVICE_TYPE, 8) & OPENCL_DEVICE_TYPE_CPU;
    device->has_generic_pointers = ask_option(id, OPENCL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT, 4);
    device->rounds_correctly =
        ask_number(id, OPENCL_DEVICE_SINGLE_FP_CONFIG, 8) & OPENCL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT;
    device->is_pocl_cpu = device->is_cpu && strcmp(device->platform->name, "Portable Computing Language") == 0;
    device->is_intel_gpu = strcmp(device->platform->name, "Intel(R) OpenCL Graphics") == 0 ||
                           strcmp(device->platform->name, "Intel(R) OpenCL HD Graphics") == 0;
    free(sizes);
    free(extents);
}

// Some drivers list only their latest version.
static bool takes_spirv(const struct driver_context *device) {
    static const char stem[] = "SPIR-V_1.";
    char versions[512];
    ask_text(device->id, OPENCL_DEVICE_IL_VERSION, versions, sizeof versions);
    for (const char *at = versions; (at = strstr(at, stem)); at++)
        if (strtol(at + strlen(stem), NULL, 10) >= 2) return true;
    return false;
}

// A reduction's blocks hand their results on through such atomics.
static bool orders_across_device(const struct driver_context *device) {
    const uint64_t needed = OPENCL_DEVICE_ATOMIC_ORDER_ACQ_REL | OPENCL_DEVICE_ATOMIC_SCOPE_DEVICE;
    return (ask_option(device->id, OPENCL_DEVICE_ATOMIC_MEMORY_CAPABILITIES, 8) &
            ask_option(device->id, OPENCL_DEVICE_ATOMIC_FENCE_CAPABILITIES, 8) & needed) == needed;
}

// Gives what no kernel can do without and the device lacks, or else NULL, and then it has a model of memory.
static const char *equip(struct driver_context *device) {
    if (!takes_spirv(device)) return "SPIR-V 1.2";
    if (device->attributes[BLOCK_THREADS] < HD_GPU_FOR_THREADS) return "work-groups of 256 work-items";
    if (device->attributes[SHARED_BYTES] < LEAST_SHARED_BYTES) return "20 KiB of local memory";
    if (!orders_across_device(device)) return "atomics and fences that acquire and release across the device";
    if (unified_shared_memory.adopt(device)) device->memory = &unified_shared_memory;
    else if (shared_virtual_memory.adopt(device)) device->memory = &shared_virtual_memory;
    return device->memory ? NULL : "both shared virtual memory and cl_intel_unified_shared_memory";
}

static void add_devices(struct platform *platform, uint64_t types, struct problem *problem) {
    cl_device_id ids[MOST_DEVICES];
    uint32_t count = 0;
    if (cl.clGetDeviceIDs(platform->id, types, MOST_DEVICES, ids, &count)) return;
    for (uint32_t k = 0; k < count && k < MOST_DEVICES && opencl_device_count < MOST_DEVICES; k++) {
        struct driver_context *device = &opencl_devices[opencl_device_count];
        *device = (struct driver_context){platform, ids[k], .extensions = ask_list(ids[k], OPENCL_DEVICE_EXTENSIONS)};
        ask_text(ids[k], OPENCL_DEVICE_NAME, device->name, sizeof device->name);
        ask_text(ids[k], OPENCL_DRIVER_VERSION, device->driver_version, sizeof device->driver_version);
        measure(device);
        const char *lack = equip(device);
        if (lack) append_to_problem(problem, "; '%s' of %s lacks %s", device->name, platform->name, lack);
        if (lack) free(device->extensions);
        else opencl_device_count++;
    }
}

bool find_opencl_devices(struct problem *problem) {
    cl_platform_id ids[MOST_PLATFORMS];
    uint32_t count = 0;
    if (cl.clGetPlatformIDs(MOST_PLATFORMS, ids, &count) || !count)
        return fail(problem, HD_ERROR_NO_DEVICE, "the OpenCL loader finds no driver; install the one for your device");
    if (count > MOST_PLATFORMS) count = MOST_PLATFORMS;
    fail(problem, HD_ERROR_NO_DEVICE, "OpenCL has no device that Heddle can use");
    for (uint32_t k = 0; k < count; k++) {
        platforms[k].id = ids[k];
        cl.clGetPlatformInfo(ids[k], OPENCL_PLATFORM_NAME, sizeof platforms[k].name - 1, platforms[k].name, NULL);
        add_devices(&platforms[k], OPENCL_DEVICE_TYPE_GPU | OPENCL_DEVICE_TYPE_ACCELERATOR, problem);
    }
    for (uint32_t k = 0; k < count; k++) add_devices(&platforms[k], OPENCL_DEVICE_TYPE_CPU, problem);
    return opencl_device_count;
}

driver_result opencl_count_devices(int *count) { return *count = opencl_device_count, 0; }
driver_result opencl_find_device(int *device, int ordinal) { return *device = ordinal, 0; }
driver_result opencl_device_memory(size_t *bytes, int device) {
    return *bytes = opencl_devices[device].memory_bytes, 0;
}

driver_result opencl_device_name(char *name, int room, int device) {
    (void)snprintf(name, (size_t)room, "%s", opencl_devices[device].name);
    return 0;
}

driver_result opencl_device_attribute(int *value, unsigned attribute, int device) {
    *value = attribute < NO_ATTRIBUTE ? opencl_devices[device].attributes[attribute] : 0;
    return 0;
}
