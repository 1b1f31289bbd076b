// Lists the GPUs, which makes no context.
#include <stdio.h>
#include <stdlib.h>

#include "../../devices.h"
#include "operations.h"
#include "stream.h"

struct capability {
    int major, minor;
};

static driver_result describe_gpu(struct gpu *gpu, struct capability *capability) {
    const struct driver *driver = gpu->driver;
    const __typeof__(driver->constants.device) *names = &driver->constants.device;
    hd_device_properties *properties = &gpu->device.properties;
    int shared_bytes = 0;
    const struct {
        unsigned attribute;
        int *value;
    } queries[] = {
        {names->major, &capability->major},
        {names->minor, &capability->minor},
        {names->warp_size, &properties->warp_size},
        {names->max_block_threads, &properties->max_block_threads},
        {names->multiprocessors, &properties->compute_units},
        {names->max_block_z, &gpu->max_block_z},
        {names->max_grid_x, &gpu->max_grid[0]},
        {names->max_grid_y, &gpu->max_grid[1]},
        {names->max_grid_z, &gpu->max_grid[2]},
        {names->plain_shared_bytes, &gpu->plain_shared_bytes},
        {names->opt_in_shared_bytes, &shared_bytes},
        {names->concurrent_managed_access, &gpu->concurrent_managed_access},
    };
    driver_result result = driver->call.find_device(&gpu->handle, gpu->ordinal);
    if (!result) result = driver->call.device_name(gpu->name, sizeof gpu->name - 1, gpu->handle);
    if (!result) result = driver->call.device_memory(&properties->memory_bytes, gpu->handle);
    for (size_t k = 0; !result && k < sizeof queries / sizeof *queries; k++)
        result = driver->call.device_attribute(queries[k].value, queries[k].attribute, gpu->handle);

    if (shared_bytes < gpu->plain_shared_bytes) shared_bytes = gpu->plain_shared_bytes;
    properties->shared_bytes = (size_t)shared_bytes - HD_GPU_OWN_SHARED_BYTES;
    properties->name = gpu->name;
    properties->details = gpu->details;
    (void)snprintf(gpu->details, sizeof gpu->details, "compute capability: %d.%d\ndriver: %s %d.%d, its device %d\n",
                   capability->major, capability->minor, driver->name, driver->version / 1000,
                   driver->version % 1000 / 10, gpu->ordinal);
    return result || !driver->describe ? result : driver->describe(gpu);
}

static bool open_gpu(struct driver *driver, int ordinal, struct gpu *gpu, struct problem *problem) {
    *gpu = (struct gpu){.device = {.backend = driver->backend, .allocates_slowly = true},
                        .driver = driver,
                        .ordinal = ordinal,
                        .lock = PTHREAD_MUTEX_INITIALIZER};
    struct capability capability = {0};
    driver_result result = describe_gpu(gpu, &capability);
    if (result)
        return fail(problem, HD_ERROR_NO_DEVICE, "the %s driver could not describe its device %d: %s", driver->name,
                    ordinal, result_in_words(driver, result).text);
    if (capability.major < driver->least_major)
        return fail(problem, HD_ERROR_NO_DEVICE, "the %s has compute capability %d.%d, and Heddle needs %d.0 or more",
                    gpu->name, capability.major, capability.minor, driver->least_major);
    gpu->default_stream = add_stream(gpu, (void *)driver->constants.legacy_stream, problem);
    return gpu->default_stream != NULL;
}

// A GPU that cannot be used is left out.
hd_device *gpu_open(struct driver *driver, struct problem *problem) {
    *problem = driver->trouble;
    if (!driver->is_started) return NULL;
    int count = 0;
    if (driver->call.count_devices(&count) || count <= 0) {
        fail(problem, HD_ERROR_NO_DEVICE, "the %s driver finds no GPU", driver->name);
        return NULL;
    }
    driver->gpus = calloc((size_t)count, sizeof *driver->gpus);
    if (!driver->gpus) fail(problem, HD_ERROR_OUT_OF_MEMORY, "out of host memory");
    for (int ordinal = 0; driver->gpus && ordinal < count; ordinal++) {
        struct gpu *gpu = &driver->gpus[driver->gpu_count];
        if (open_gpu(driver, ordinal, gpu, problem) && driver->gpu_count++) gpu[-1].device.next = &gpu->device;
    }
    return driver->gpu_count ? &driver->gpus->device : NULL;
}

struct gpu *next_gpu(const struct driver *driver, const struct gpu *previous) {
    hd_device *device = previous ? previous->device.next : first_open_device();
    while (device && device->backend != driver->backend) device = device->next;
    return gpu_of(device);
}

// A driver that has started does not survive a fork, whether or not it has made a context.
void gpu_after_fork(hd_device *device) {
    gpu_of(device)->driver->is_forked = true;
    gpu_of(device)->state = GPU_FORKED;
}
