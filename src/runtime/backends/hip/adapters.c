// The entry points that HIP has in another form. Its contexts are deprecated, so a device's number stands for one.
#include <stdio.h>
#include <string.h>

#include "hip.h"

struct hip_functions hip;

static struct driver_context *context_of(int ordinal) { return (struct driver_context *)(intptr_t)(ordinal + 1); }
static int ordinal_of(const struct driver_context *context) { return (int)(intptr_t)context - 1; }

// HIP's is 10,000,000 * major + 100,000 * minor + patch.
static driver_result version(int *number) {
    driver_result result = hip.hipDriverGetVersion(number);
    *number = *number / 10000000 * 1000 + *number / 100000 % 100 * 10;
    return result;
}

static driver_result result_name(driver_result result, const char **name) {
    *name = hip.hipGetErrorName(result);
    return 0;
}

static driver_result retain_context(struct driver_context **context, int ordinal) {
    *context = context_of(ordinal);
    return 0;
}

static driver_result get_context(struct driver_context **context) {
    int ordinal = 0;
    driver_result result = hip.hipGetDevice(&ordinal);
    *context = context_of(ordinal);
    return result;
}

static driver_result set_context(struct driver_context *context) { return hip.hipSetDevice(ordinal_of(context)); }

// The null stream and the per-thread one are those of the current device. So is the legacy one, but the runtime would
// follow its handle as a pointer.
static driver_result stream_context(struct driver_stream *stream, struct driver_context **context) {
    int ordinal = hip.hipGetStreamDeviceId((uintptr_t)stream == HIP_LEGACY_STREAM ? NULL : stream);
    *context = context_of(ordinal);
    return ordinal < 0 ? HIP_INVALID_HANDLE : 0;
}

static driver_result allocate(device_address *address, size_t bytes) {
    void *p = NULL;
    driver_result result = hip.hipMalloc(&p, bytes);
    *address = (device_address)p;
    return result;
}

static driver_result allocate_managed(device_address *address, size_t bytes, unsigned flags) {
    void *p = NULL;
    driver_result result = hip.hipMallocManaged(&p, bytes, flags);
    *address = (device_address)p;
    return result;
}

static driver_result release(device_address address) { return hip.hipFree((void *)address); }

// It is always asked for these three, in this order.
static driver_result pointer_attributes(unsigned count, unsigned *attributes, void **values, device_address address) {
    (void)count, (void)attributes;
    struct hip_pointer_facts facts = {0};
    driver_result result = hip.hipPointerGetAttributes(&facts, (void *)address);
    *(unsigned *)values[0] = facts.type;
    *(unsigned *)values[1] = (unsigned)facts.isManaged;
    *(int *)values[2] = facts.device;
    return result;
}

static driver_result copy(device_address to, device_address from, size_t bytes, struct driver_stream *stream) {
    return hip.hipMemcpyAsync((void *)to, (void *)from, bytes, HIP_ANY_DIRECTION, stream);
}

static driver_result copy_between(device_address to, struct driver_context *receiver, device_address from,
                                  struct driver_context *sender, size_t bytes, struct driver_stream *stream) {
    return hip.hipMemcpyPeerAsync((void *)to, ordinal_of(receiver), (void *)from, ordinal_of(sender), bytes, stream);
}

static driver_result fill(device_address to, unsigned char byte, size_t bytes, struct driver_stream *stream) {
    return hip.hipMemsetD8Async((void *)to, byte, bytes, stream);
}

driver_result ask_for_chip(int ordinal, char chip[CHIP_BYTES]) {
    struct hip_properties properties = {0};
    driver_result result = hip.hipGetDevicePropertiesR0600(&properties, ordinal);
    (void)snprintf(chip, CHIP_BYTES, "%.*s", (int)strcspn(properties.gcnArchName, ":"), properties.gcnArchName);
    return result;
}

const struct hd_hip_object *object_for_chip(const struct hd_hip_module *module, const char *chip) {
    for (uint64_t k = 0; k < module->object_count; k++)
        if (strcmp(module->objects[k].chip, chip) == 0) return &module->objects[k];
    return NULL;
}

static driver_result load_module(struct driver_module **module, const void *image, unsigned count, unsigned *options,
                                 void **values) {
    (void)count, (void)options, (void)values;
    int ordinal;
    char chip[CHIP_BYTES];
    driver_result result = hip.hipGetDevice(&ordinal);
    if (!result) result = ask_for_chip(ordinal, chip);
    if (result) return result;
    const struct hd_hip_object *object = object_for_chip(image, chip);
    return object ? hip.hipModuleLoadData(module, object->elf) : HIP_NO_BINARY;
}

// No kernel has to ask for its shared memory, so set_function_attribute is never called.
struct entry_points hip_entry_points(void) {
    struct entry_points call = hip.direct;
    call.version = version;
    call.result_name = result_name;
    call.retain_context = retain_context;
    call.get_context = get_context;
    call.set_context = set_context;
    call.stream_context = stream_context;
    call.allocate = allocate;
    call.allocate_managed = allocate_managed;
    call.release = release;
    call.pointer_attributes = pointer_attributes;
    call.copy = copy;
    call.copy_between = copy_between;
    call.fill = fill;
    call.load_module = load_module;
    return call;
}
