#include "code.h"

#include <stdlib.h>
#include <string.h>

#include "../../modules.h"
#include "exit.h"
#include "operations.h"

struct loaded_module {
    struct gpu *gpu;
    const void *image;
    struct driver_module *handle;
    struct loaded_module *next;
};

// A kernel's state word points at one of these for each form on each GPU.
struct loaded_function {
    _Atomic(struct driver_function *) handle;
    atomic_bool has_opted_in; // to more shared memory than the plain limit
};

static pthread_mutex_t modules_lock = PTHREAD_MUTEX_INITIALIZER;
static struct loaded_module *modules;

static struct loaded_function *functions_of(const struct hd_kernel *kernel, const struct driver *driver) {
    return (struct loaded_function *)__atomic_load_n(&kernel->state[driver->state_word], __ATOMIC_ACQUIRE);
}

static bool compile_module(struct gpu *gpu, const void *image, struct driver_module **handle, struct problem *problem) {
    const struct driver *driver = gpu->driver;
    char log[1024] = "";
    unsigned options[] = {driver->constants.error_log, driver->constants.error_log_bytes};
    driver_result result =
        driver->call.load_module(handle, image, 2, options, (void *[]){log, (void *)(sizeof log - 1)});
    if (!result) return true;
    refuse(gpu, result, "load this kernel's code", problem);
    if (kind_of_result(driver, result) != RESULT_REFUSED) return false;
    problem->status = HD_ERROR_NO_CODE;
    if (*log) append_to_problem(problem, "; its compiler said: %s", log);
    return false;
}

// Any stream may use the module next, so this waits.
static bool initialise_module(struct gpu *gpu, struct driver_module *module, const char *name,
                              struct problem *problem) {
    const struct entry_points *call = &gpu->driver->call;
    struct driver_function *function;
    driver_result result = call->find_function(&function, module, name);
    if (!result) result = call->launch(function, 1, 1, 1, 1, 1, 1, 0, NULL, NULL, NULL);
    if (!result) result = call->wait_for_stream(NULL);
    if (result) call->unload_module(module);
    return succeeded(gpu, result, "set up this kernel's constants", problem);
}

static struct loaded_module *module_for(struct gpu *gpu, const struct hd_gpu_code *code, struct problem *problem) {
    const void *image = code->module;
    for (struct loaded_module *module = modules; module; module = module->next)
        if (module->gpu == gpu && module->image == image) return module;
    struct loaded_module *module = malloc(sizeof *module);
    if (!module) fail(problem, HD_ERROR_OUT_OF_MEMORY, "out of host memory");
    else if (compile_module(gpu, image, &module->handle, problem) &&
             (!code->initialiser || initialise_module(gpu, module->handle, code->initialiser, problem))) {
        // The driver's compiler is a library that it loads now, with exit handlers of its own.
        if (!modules) finish_before_driver_exits();
        *module = (struct loaded_module){gpu, image, module->handle, modules};
        return modules = module;
    }
    free(module);
    return NULL;
}

static bool load_function(struct gpu *gpu, const struct launch *launch, size_t place, const char *name,
                          struct problem *problem) {
    const struct driver *driver = gpu->driver;
    const struct hd_gpu_code *code = launch->code;
    struct loaded_function *functions = functions_of(launch->kernel, driver);
    if (!functions) functions = calloc(HD_GPU_FORMS * (size_t)driver->gpu_count, sizeof *functions);
    if (!functions) return fail(problem, HD_ERROR_OUT_OF_MEMORY, "out of host memory");
    __atomic_store_n(&launch->kernel->state[driver->state_word], (uintptr_t)functions, __ATOMIC_RELEASE);

    const struct loaded_module *module = module_for(gpu, code, problem);
    struct driver_function *handle;
    if (!module ||
        !succeeded(gpu, driver->call.find_function(&handle, module->handle, name), "load this kernel", problem))
        return false;
    functions[place].handle = handle;
    return true;
}

struct driver_function *function_for(struct gpu *gpu, const struct launch *launch, enum hd_gpu_form form,
                                     struct problem *problem) {
    const struct driver *driver = gpu->driver;
    const struct hd_gpu_code *code = launch->code;
    size_t place = HD_GPU_FORMS * (size_t)gpu->device.properties.index + form;
    struct loaded_function *functions = functions_of(launch->kernel, driver);
    if (!functions || !functions[place].handle) {
        pthread_mutex_lock(&modules_lock);
        bool is_loaded = load_function(gpu, launch, place, code->entries[form].name, problem);
        pthread_mutex_unlock(&modules_lock);
        if (!is_loaded) return NULL;
        functions = functions_of(launch->kernel, driver);
    }
    struct loaded_function *function = &functions[place];
    size_t most = launch->shared_bytes - launch->kernel->collective_bytes + HD_GPU_OWN_SHARED_BYTES;
    if (most > (size_t)gpu->plain_shared_bytes && !function->has_opted_in) {
        driver_result result =
            driver->call.set_function_attribute(function->handle, driver->constants.function.max_dynamic_shared_bytes,
                                                (int)gpu->device.properties.shared_bytes + HD_MAX_COLLECTIVE_BYTES);
        if (!succeeded(gpu, result, "give this kernel its shared memory", problem)) return NULL;
        function->has_opted_in = true;
    }
    return function->handle;
}

// Another object may be loaded at the same address.
static void unload_image(const void *image) {
    for (struct loaded_module **link = &modules, *module; (module = *link);) {
        if (module->image != image) {
            link = &module->next;
            continue;
        }
        *link = module->next;
        struct visit visit;
        if (!process_is_exiting() && enter_running_gpu(module->gpu, &visit)) {
            module->gpu->driver->call.unload_module(module->handle);
            leave_gpu(&visit);
        }
        free(module);
    }
}

// At exit other threads may still be launching, so a kernel keeps its functions.
void gpu_forget(const struct driver *driver, const struct hd_module *module) {
    for (uint64_t k = 0; k < module->kernel_count && !driver->is_forked; k++) {
        const struct hd_kernel *kernel = module->kernels[k];
        struct loaded_function *functions = functions_of(kernel, driver);
        if (!functions) continue;
        pthread_mutex_lock(&modules_lock);
        unload_image(((const struct hd_gpu_code *)code_for(kernel, driver->target))->module);
        pthread_mutex_unlock(&modules_lock);
        if (process_is_exiting()) continue;
        kernel->state[driver->state_word] = 0;
        free(functions);
    }
}
