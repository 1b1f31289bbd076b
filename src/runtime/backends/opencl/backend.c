// The opencl device: any driver that the OpenCL loader finds, in the table that ../gpu works through.
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "../../whereabouts.h"
#include "../gpu/operations.h"
#include "../gpu/stream.h"
#include "memory.h"

#define SYMBOL(function, ...) {#function, offsetof(struct opencl_functions, function)},
#define RESULT(name, value, kind, cause) {(driver_result)(value), RESULT_##kind, cause},
#define NAME(name, value, kind, cause)                                                                                 \
    case value: return "CL_" #name;
#define OWN(function) .function = opencl_##function

extern const struct backend opencl_backend;
struct opencl_functions cl;

static const struct symbol symbols[] = {OPENCL_FUNCTIONS(SYMBOL){0}};
static const struct known_result results[] = {
    {OPENCL_NOT_READY, RESULT_NOT_READY, "the work is not done"},
    {OPENCL_SHUT_DOWN, RESULT_SHUT_DOWN, "the driver has shut down"},
    {OPENCL_LACKS, RESULT_NO_CODE, "the device lacks something that it needs"},
    {OPENCL_UNFIT_QUEUE, RESULT_REFUSED, "a command queue must run in order, and time its events"},
    OPENCL_RESULTS(RESULT){0},
};

static driver_result describe(struct gpu *gpu) {
    const struct driver_context *device = &opencl_devices[gpu->handle];
    gpu->device.must_be_named = device->is_cpu;
    gpu->device.unpinned_warp_size = HD_OPENCL_LANES;
    gpu->device.moves_whole_regions = device->moves_whole_allocations;
    if (device->host_sharing == SHARES_NOTHING) gpu->device.lack_for_sharing = "fine-grained shared virtual memory";
    gpu->mailboxes_have_twins = device->host_sharing != SHARES_AT_ONCE;
    gpu->family = (int)(device->leader - opencl_devices);
    (void)snprintf(gpu->details, sizeof gpu->details, "platform: %.44s\ndriver: %.32s\nmemory model: %.24s\n%s",
                   device->platform->name, device->driver_version, device->memory->name,
                   device->is_cpu ? "a CPU, so never the default\n" : "");
    return 0;
}

static struct driver driver = {
    .backend = &opencl_backend,
    .target = "opencl",
    .name = "OpenCL",
    .library = "libOpenCL.so.1",
    .state_word = 3,
    .constants = {.device = {.warp_size = WARP_SIZE,
                             .max_block_threads = BLOCK_THREADS,
                             .max_block_z = BLOCK_Z,
                             .max_grid_x = GRID,
                             .max_grid_y = GRID,
                             .max_grid_z = GRID,
                             .multiprocessors = UNITS,
                             .plain_shared_bytes = SHARED_BYTES,
                             .opt_in_shared_bytes = SHARED_BYTES,
                             .concurrent_managed_access = HAS_MANAGED_MEMORY,
                             .major = NO_ATTRIBUTE,
                             .minor = NO_ATTRIBUTE},
                  .host_memory = HD_PINNED,
                  .device_memory = HD_DEVICE,
                  .legacy_stream = DEFAULT_QUEUE},
    .symbols = symbols,
    .known_results = results,
    .describe = describe,
    // clang-format off
    .call = {OWN(result_name), OWN(count_devices), OWN(find_device), OWN(device_name), OWN(device_attribute),
             OWN(device_memory), OWN(retain_context), OWN(get_context), OWN(set_context), OWN(wait_for_context),
             OWN(new_stream), OWN(free_stream), OWN(stream_context), OWN(query_stream), OWN(wait_for_stream),
             OWN(hold_stream), OWN(new_event), OWN(free_event), OWN(record_event), OWN(query_event),
             OWN(wait_for_event), OWN(milliseconds), OWN(allocate), OWN(allocate_managed), OWN(allocate_pinned),
             OWN(release), OWN(release_pinned), OWN(pointer_attributes), OWN(copy), OWN(copy_between), OWN(fill),
             OWN(load_module), OWN(unload_module), OWN(find_function), OWN(function_attribute), OWN(launch)},
    // clang-format on
};

static _Thread_local struct {
    driver_result result;
    char words[200];
} explained;

driver_result explain(driver_result result, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(explained.words, sizeof explained.words, format, arguments);
    va_end(arguments);
    return explained.result = result;
}

static const char *name_of(driver_result result) {
    switch ((int32_t)result) {
        OPENCL_RESULTS(NAME)
    default: explain(result, "OpenCL error %d", (int)result); return explained.words;
    }
}

driver_result opencl_result_name(driver_result result, const char **name) {
    *name = result == explained.result ? explained.words : name_of(result);
    explained.result = 0;
    return 0;
}

static void start_opencl(void) {
    bind_driver(&driver, &cl);
    driver.is_started = driver.is_bound && find_opencl_devices(&driver.trouble);
    driver.is_in_process = driver.is_started;
}

static void start(void) {
    static pthread_once_t started = PTHREAD_ONCE_INIT;
    pthread_once(&started, start_opencl);
}

static hd_device *open_opencl(struct problem *problem) { return gpu_open(&driver, problem); }

static void forget(const struct hd_module *module) { gpu_forget(&driver, module); }

// Others' memory is of use only if it comes from Heddle's context.
static hd_space recognise(uintptr_t address, int *index) {
    struct visit visit;
    for (struct gpu *gpu = NULL; driver.is_in_process && (gpu = next_gpu(&driver, gpu));) {
        if (!enter_running_gpu(gpu, &visit)) continue;
        leave_gpu(&visit);
        return gpu_recognise(&driver, address, index);
    }
    return HD_HOST;
}

// The default queue is made with the context.
static void *native_stream(struct stream *stream) {
    struct problem problem;
    void *native = gpu_native_stream(stream);
    if ((uintptr_t)native > DEFAULT_QUEUE) return native;
    return gpu_prepare(&stream->gpu->device, &problem) ? stream->gpu->context->default_queue : NULL;
}

static struct stream *wrap_stream(hd_device *device, void *native, struct problem *problem) {
    struct stream *stream = gpu_wrap_stream(device, native, problem);
    if (!stream || !native || !hold_queue(stream->gpu->context, native)) return stream;
    gpu_free_stream(stream);
    fail(problem, HD_ERROR_OUT_OF_MEMORY, "out of host memory");
    return NULL;
}

static void free_stream(struct stream *stream) {
    struct visit visit;
    if (!stream->is_owned && enter_running_gpu(stream->gpu, &visit)) {
        drop_queue(stream->gpu->context, stream->native);
        leave_gpu(&visit);
    }
    gpu_free_stream(stream);
}

// The contract lets a kernel follow any pointer into unified or pinned memory, but only a CPU reaches another family's.
static bool reaches_its_memory(const struct gpu *gpu, const struct launch *launch, struct problem *problem) {
    const struct hd_gpu_code *code = launch->code;
    if (driver.gpu_count == 1 || opencl_devices[gpu->handle].is_cpu) return true;
    for (uint64_t k = 0; k < code->pointer_count; k++) {
        uintptr_t address;
        memcpy(&address, (const char *)launch->arguments + code->pointers[k].offset, sizeof address);
        struct whereabouts found = locate_in_pools(address);
        if (found.live && found.space != HD_DEVICE && found.owner->backend == &opencl_backend &&
            gpu_of(found.owner)->family != gpu->family)
            return fail(problem, HD_ERROR_INVALID,
                        "'%s' points at memory of opencl:%d, which opencl:%d cannot reach; allocate it while a queue "
                        "of this device is current, or copy it with hd_copy",
                        code->pointers[k].variable, found.owner->properties.index, gpu->device.properties.index);
    }
    return true;
}

static bool launch_kernel(struct stream *stream, const struct launch *launch, struct problem *problem) {
    return reaches_its_memory(stream->gpu, launch, problem) && gpu_launch(stream, launch, problem);
}

const struct backend opencl_backend = {
    GPU_COMMON_OPERATIONS,      .start = start,   .open = open_opencl,    .native_stream = native_stream,
    .wrap_stream = wrap_stream, .forget = forget, .recognise = recognise, .free_stream = free_stream,
    .launch = launch_kernel,
};
