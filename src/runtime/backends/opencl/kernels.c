// A module holds an object's constants. Each of its entry points is compiled when it is first asked for.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "../gpu/exit.h"
#include "memory.h"

struct driver_function {
    const struct hd_opencl_entry *entry;
    cl_kernel kernel;
    bool exchanges, runs_alone;
    uint64_t declared;    // for the model of memory
    pthread_mutex_t lock; // a kernel's arguments are part of it until it is queued
};

struct driver_module {
    const struct hd_opencl_module *image;
    device_address constants;
    struct driver_function functions[];
};

static driver_result upload_constants(struct driver_module *module) {
    const struct hd_opencl_module *image = module->image;
    if (!image->constant_bytes) return 0;
    char *bytes = malloc(image->constant_bytes);
    if (!bytes) return (driver_result)OPENCL_OUT_OF_HOST_MEMORY;
    driver_result result = opencl_allocate(&module->constants, image->constant_bytes);
    memcpy(bytes, image->constants, image->constant_bytes);
    for (uint64_t k = 0, address; k < image->address_count; k++) {
        memcpy(&address, bytes + image->addresses[k], sizeof address);
        address += module->constants;
        memcpy(bytes + image->addresses[k], &address, sizeof address);
    }
    if (!result) result = copy_at_once(current_device, (void *)module->constants, bytes, image->constant_bytes);
    free(bytes);
    return result;
}

driver_result opencl_load_module(struct driver_module **module, const void *image, unsigned count, unsigned *options,
                                 void **values) {
    (void)count, (void)options, (void)values;
    const struct hd_opencl_module *own = image;
    *module = calloc(1, sizeof **module + own->entry_count * sizeof(struct driver_function));
    if (!*module) return (driver_result)OPENCL_OUT_OF_HOST_MEMORY;
    (*module)->image = own;
    driver_result result = upload_constants(*module);
    if (result) opencl_unload_module(*module);
    return result;
}

driver_result opencl_unload_module(struct driver_module *module) {
    for (uint64_t k = 0; k < module->image->entry_count; k++)
        if (module->functions[k].kernel) cl.clReleaseKernel(module->functions[k].kernel);
    if (module->constants) opencl_release(module->constants);
    free(module);
    return 0;
}

// To be freed; NULL if there is no memory.
static char *build_log(cl_program program) {
    size_t bytes = 0;
    cl.clGetProgramBuildInfo(program, current_device->id, OPENCL_PROGRAM_BUILD_LOG, 0, NULL, &bytes);
    char *log = calloc(1, bytes + 1);
    if (log) cl.clGetProgramBuildInfo(program, current_device->id, OPENCL_PROGRAM_BUILD_LOG, bytes, log, NULL);
    return log;
}

// Intel's CPU runtime may fail to make vectors, as of a loop that might not end. It then runs each work-item as if it
// were a whole sub-group, unless it was asked for no vectors from the start.
static bool has_lost_warps(const struct hd_opencl_entry *entry, cl_program program) {
    if (!current_device->is_cpu || !(entry->flags & HD_OPENCL_HAS_WARPS)) return false;
    char *log = build_log(program);
    bool is_scalar = !log || strstr(log, "was not vectorized");
    free(log);
    return is_scalar;
}

static driver_result explain_failure(cl_program program, int32_t result) {
    char *log = build_log(program);
    const char *error = log ? strcasestr(log, "error") : NULL;
    if (log && *log) explain((driver_result)result, "%s", error ? error : log);
    free(log);
    return (driver_result)result;
}

static bool specialise(cl_program program, enum hd_opencl_specialisation constant) {
    return !cl.clSetProgramSpecializationConstant(program, constant, sizeof(uint32_t), &(uint32_t){1});
}

// Intel's CPU runtime takes eight times as long for a shuffle of 32 lanes as for the same through local memory.
static driver_result compile(struct driver_function *function, uint64_t vector_lanes) {
    const struct hd_opencl_entry *entry = function->entry;
    const struct driver_context *device = current_device;
    int32_t result = 0;
    size_t bytes = entry->spirv_bytes;
    uint32_t *copy = copy_with_vector_lanes(device, entry, vector_lanes, &bytes);
    cl_program program = cl.clCreateProgramWithIL(context_of(device), copy ? copy : entry->spirv, bytes, &result);
    free(copy);
    if (result) return (driver_result)result;
    function->exchanges = device->is_cpu && entry->flags & HD_OPENCL_SHUFFLES && entry->lanes == HD_OPENCL_LANES &&
                          specialise(program, HD_OPENCL_SHUFFLE_IN_MEMORY);
    function->runs_alone =
        device->is_cpu && entry->flags & HD_OPENCL_MAY_RUN_ALONE && specialise(program, HD_OPENCL_RUN_ALONE);
    if (device->is_cpu && entry->flags & HD_OPENCL_HAS_HIDDEN_ZERO) specialise(program, HD_OPENCL_HIDE_ZERO);

    char options[128];
    (void)snprintf(options, sizeof options, "-cl-std=CL3.0%s%s",
                   device->rounds_correctly ? " -cl-fp32-correctly-rounded-divide-sqrt" : "",
                   device->is_intel_gpu ? " -cl-intel-greater-than-4GB-buffer-required" : "");
    result = cl.clBuildProgram(program, 1, &device->id, options, NULL, NULL);
    bool is_wrong = !result && vector_lanes != 1 && has_lost_warps(entry, program);
    if (result) explain_failure(program, result);
    else if (!is_wrong) function->kernel = cl.clCreateKernel(program, entry->name, &result);
    cl.clReleaseProgram(program);
    // The driver's compiler adds exit handlers as it meets new work.
    finish_before_driver_exits();
    return is_wrong ? compile(function, 1) : (driver_result)result;
}

// ../gpu holds a lock.
driver_result opencl_find_function(struct driver_function **function, struct driver_module *module, const char *name) {
    const struct hd_opencl_entry *entry = module->image->entries;
    while (strcmp(entry->name, name) != 0) entry++;
    struct driver_function *found = *function = &module->functions[entry - module->image->entries];
    if (found->kernel) return 0;
    const char *lack = what_is_lacking(current_device, entry);
    if (lack) return explain(OPENCL_LACKS, "%s", lack);
    *found = (struct driver_function){.entry = entry, .lock = PTHREAD_MUTEX_INITIALIZER};
    driver_result result = compile(found, entry->vector_lanes);
    if (!result)
        result = (driver_result)current_device->memory->set_pointer(current_device, found->kernel, HD_OPENCL_CONSTANTS,
                                                                    (void *)module->constants);
    if (result && found->kernel) cl.clReleaseKernel(found->kernel);
    if (result) found->kernel = NULL;
    return result;
}

// OpenCL does not tell a kernel's registers.
driver_result opencl_function_attribute(int *value, unsigned attribute, struct driver_function *function) {
    (void)attribute, (void)function;
    return *value = 0, OPENCL_LACKS;
}

static int32_t set_record(const struct driver_function *function, const void *record) {
    const struct hd_opencl_entry *entry = function->entry;
    if (entry->flags & HD_OPENCL_ARGUMENTS_IN_BUFFER)
        return current_device->memory->set_pointer(current_device, function->kernel, HD_OPENCL_ARGUMENTS,
                                                   *(void *const *)record);
    if (!entry->argument_bytes) return 0;
    uint64_t words[HD_OPENCL_PARAMETER_BYTES / sizeof(uint64_t)],
        count = (entry->argument_bytes - 1) / sizeof *words + 1;
    words[count - 1] = 0;
    memcpy(words, record, entry->argument_bytes);
    return cl.clSetKernelArg(function->kernel, HD_OPENCL_ARGUMENTS, count * sizeof *words, words);
}

// Local memory cannot be empty.
driver_result opencl_launch(struct driver_function *function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                            unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared_bytes,
                            struct driver_stream *stream, void **parameters, void **extra) {
    (void)extra;
    struct work_items items = {.group = {block_x, block_y, block_z}};
    size_t *block = items.group, grid[] = {grid_x, grid_y, grid_z};
    if (function->runs_alone) block[0] = 1;
    else if (function->entry->flags & HD_OPENCL_KEEPS_SHAPE)
        memcpy(block, ((const struct hd_gpu_call *)parameters[0])->block, sizeof items.group);
    else if (function->entry->flags & HD_OPENCL_STACKS_WARPS)
        block[0] = function->entry->lanes, block[1] = block_x / block[0];
    else if (current_device->is_cpu) merge_blocks(current_device, block, grid);
    for (int axis = 0; axis < 3; axis++) items.all[axis] = block[axis] * grid[axis];
    size_t shared = function->entry->own_shared_bytes + shared_bytes, exchanged = function->exchanges ? block_x : 0;
    if (!has_stack_for(current_device, function->entry, block[0] * block[1] * block[2]))
        return explain(OPENCL_LACKS, "a stack for the arrays of all the block's threads; raise ulimit -s");
    cl_kernel kernel = function->kernel;
    pthread_mutex_lock(&function->lock);
    int32_t result = cl.clSetKernelArg(kernel, HD_OPENCL_SHARED, shared ? shared : 1, NULL);
    if (!result) result = cl.clSetKernelArg(kernel, HD_OPENCL_EXCHANGE, (exchanged + 1) * sizeof(uint32_t), NULL);
    if (!result) result = cl.clSetKernelArg(kernel, HD_OPENCL_CALL, function->entry->call_bytes, parameters[0]);
    if (!result) result = set_record(function, parameters[1]);
    if (!result)
        result = current_device->memory->run(current_device, queue_of(stream), kernel, &function->declared, &items);
    pthread_mutex_unlock(&function->lock);
    return submit_to(queue_of(stream), result);
}
