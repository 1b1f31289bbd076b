// The hip device: AMD's runtime in the table that ../gpu works through.
#include <stdio.h>

#include "../gpu/gpu.h"
#include "../gpu/operations.h"
#include "hip.h"

#define ENTRY_POINT(field, function) {#function, offsetof(struct hip_functions, direct.field)},
#define SYMBOL(function, ...) {#function, offsetof(struct hip_functions, function)},
#define CONSTANT(field, name, value) .field = (value),
#define RESULT(name, value, kind, cause) {value, RESULT_##kind, cause},

// A dispatch counts threads, not blocks, in 32 bits along each axis.
enum { MOST_BLOCKS = UINT32_MAX / HD_MAX_BLOCK_THREADS };

extern const struct backend hip_backend;
static driver_result describe(struct gpu *gpu);

static const struct symbol symbols[] = {HIP_ENTRY_POINTS(ENTRY_POINT) HIP_FUNCTIONS(SYMBOL){0}};
static const struct known_result results[] = {HIP_RESULTS(RESULT){0}};

static struct driver driver = {
    .backend = &hip_backend,
    .target = "hip",
    .name = "HIP",
    .library = "libamdhip64.so.7",
    .older_library = "libamdhip64.so.6",
    .state_word = 4,
    .least_version = 6000,
    .constants = {HIP_CONSTANTS(CONSTANT)},
    .symbols = symbols,
    .known_results = results,
    .describe = describe,
};

static pthread_once_t bound = PTHREAD_ONCE_INIT, started = PTHREAD_ONCE_INIT;

static void bind_hip(void) {
    bind_driver(&driver, &hip);
    driver.call = hip_entry_points();
}

static void start_hip(void) { start_driver(&driver); }

static void start(void) {
    pthread_once(&bound, bind_hip);
    pthread_once(&started, start_hip);
}

static driver_result describe(struct gpu *gpu) {
    driver_result result = ask_for_chip(gpu->ordinal, gpu->chip);
    gpu->device.chip = gpu->chip;
    (void)snprintf(gpu->details, sizeof gpu->details, "target: hip:%s\ndriver: HIP %d.%d, its device %d\n", gpu->chip,
                   driver.version / 1000, driver.version % 1000 / 10, gpu->ordinal);
    for (int axis = 0; axis < 3; axis++)
        if (gpu->max_grid[axis] > MOST_BLOCKS) gpu->max_grid[axis] = MOST_BLOCKS;
    // A chip whose waves have 32 lanes also runs code for 64.
    gpu->device.unpinned_warp_size = gpu->device.least_warp_size = gpu->device.properties.warp_size;
    return result;
}

static hd_device *open_hip(struct problem *problem) { return gpu_open(&driver, problem); }

static bool can_run(const hd_device *device, const void *code) {
    return object_for_chip(((const struct hd_gpu_code *)code)->module, device->chip) != NULL;
}

static void forget(const struct hd_module *module) { gpu_forget(&driver, module); }

// Nobody can have memory from a runtime that is not loaded.
static hd_space recognise(uintptr_t address, int *index) {
    if (!driver_is_in_process(&driver)) return HD_HOST;
    pthread_once(&bound, bind_hip);
    return gpu_recognise(&driver, address, index);
}

const struct backend hip_backend = {
    GPU_OPERATIONS, .start = start, .open = open_hip, .can_run = can_run, .forget = forget, .recognise = recognise,
};
