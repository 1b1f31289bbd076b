// The cuda device: NVIDIA's driver in the table that ../gpu works through.
#include <pthread.h>

#include "../gpu/operations.h"
#include "declarations.h"

#define SYMBOL(field, function, version) {#function version, offsetof(struct entry_points, field)},
#define CONSTANT(field, name, value) .field = (value),
#define RESULT(name, value, kind, cause) {value, RESULT_##kind, cause},

extern const struct backend cuda_backend;

static const struct symbol symbols[] = {CUDA_ENTRY_POINTS(SYMBOL){0}};
static const struct known_result results[] = {CUDA_RESULTS(RESULT){0}};

static struct driver driver = {
    .backend = &cuda_backend,
    .target = "cuda",
    .name = "CUDA",
    .library = "libcuda.so.1",
    .state_word = 1,
    .least_version = 10000,
    .least_major = 7,
    .constants = {CUDA_CONSTANTS(CONSTANT)},
    .symbols = symbols,
    .known_results = results,
};

static pthread_once_t bound = PTHREAD_ONCE_INIT, started = PTHREAD_ONCE_INIT;

static void bind_cuda(void) { bind_driver(&driver, &driver.call); }
static void start_cuda(void) { start_driver(&driver); }

static void start(void) {
    pthread_once(&bound, bind_cuda);
    pthread_once(&started, start_cuda);
}

static hd_device *open_cuda(struct problem *problem) { return gpu_open(&driver, problem); }
static void forget(const struct hd_module *module) { gpu_forget(&driver, module); }

// Nobody can have memory from a driver that is not loaded.
static hd_space recognise(uintptr_t address, int *index) {
    if (!driver_is_in_process(&driver)) return HD_HOST;
    pthread_once(&bound, bind_cuda);
    return gpu_recognise(&driver, address, index);
}

const struct backend cuda_backend = {
    GPU_OPERATIONS, .start = start, .open = open_cuda, .forget = forget, .recognise = recognise,
};
