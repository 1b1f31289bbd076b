// OpenCL in the shape of the table that ../gpu works through. Each function here that gives a driver_result is the
// entry point of that name.
#pragma once

#include <pthread.h>

#include "../../../abi/opencl.h"
#include "../gpu/driver.h"
#include "declarations.h"

extern struct opencl_functions cl;

// Results beside OpenCL's own, which are negative.
enum { OPENCL_NOT_READY = 1, OPENCL_SHUT_DOWN, OPENCL_LACKS, OPENCL_UNFIT_QUEUE };
// The values of struct driver_constants.
enum attribute { WARP_SIZE, BLOCK_THREADS, BLOCK_Z, GRID, UNITS, SHARED_BYTES, HAS_MANAGED_MEMORY, NO_ATTRIBUTE };
enum { DEFAULT_QUEUE = 1, EXCHANGE_BYTES = 4 * HD_MAX_BLOCK_THREADS + 4, MOST_DEVICES = 64 };

// When the host sees what a kernel writes to pinned memory.
enum host_sharing { SHARES_NOTHING, SHARES_AT_WAITS, SHARES_AT_ONCE };

struct platform {
    cl_platform_id id;
    char name[128];
    struct opencl_usm_functions usm;
    struct driver_context *first_with_usm;
};

// One device.
struct driver_context {
    struct platform *platform;
    cl_device_id id;
    char name[128], driver_version[64], *extensions;
    bool is_cpu, has_generic_pointers, rounds_correctly;
    bool is_pocl_cpu;       // it has faults of which no query tells
    bool is_intel_gpu;      // it lifts its limit on an allocation if asked to
    size_t sub_group_sizes; // a sum of powers of two
    int attributes[NO_ATTRIBUTE];
    uint64_t memory_bytes, usual_allocation_limit;

    const struct memory_model *memory;
    enum host_sharing host_sharing;
    bool moves_whole_allocations; // of unified memory, when a kernel starts and when the host touches one
    // Devices with one leader share its context, and so their events, and their unified and pinned memory.
    struct driver_context *leader;
    _Atomic(cl_context) context;

    cl_command_queue default_queue;
    struct known_queue *queues; // all that are in use; needs the lock in queues.c
};

// Those that Heddle can use, with GPUs first.
extern struct driver_context opencl_devices[MOST_DEVICES];
extern int opencl_device_count;
// That of the visit which this thread is making.
extern _Thread_local struct driver_context *current_device;

// NULL until a device with the same leader is used.
static inline cl_context context_of(const struct driver_context *device) { return device->leader->context; }

// Fills in the devices. If there is none, says why and gives false.
bool find_opencl_devices(struct problem *problem);
// Gives 0 if the device does not know the question.
uint64_t ask_number(cl_device_id device, uint32_t question, size_t bytes);
bool has_extension(const struct driver_context *device, const char *name);
// The first thing that the entry point needs and the device lacks, or NULL.
const char *what_is_lacking(const struct driver_context *device, const struct hd_opencl_entry *entry);
bool has_stack_for(const struct driver_context *device, const struct hd_opencl_entry *entry, size_t threads);
// The entry point's SPIR-V with a number of `vector_lanes` as an execution mode, to be freed; NULL if the device has no
// use for it.
uint32_t *copy_with_vector_lanes(const struct driver_context *device, const struct hd_opencl_entry *entry,
                                 uint64_t lanes, size_t *bytes);
// Takes the blocks of an hd_for without a reduction, and makes them fewer and larger.
void merge_blocks(const struct driver_context *device, size_t block[3], size_t grid[3]);
// Gives `result`, and leaves words that stand for its name in this thread's next message.
__attribute__((format(printf, 2, 3))) driver_result explain(driver_result result, const char *format, ...);

driver_result opencl_result_name(driver_result result, const char **name);
driver_result opencl_count_devices(int *count);
driver_result opencl_find_device(int *device, int ordinal);
driver_result opencl_device_name(char *name, int room, int device);
driver_result opencl_device_attribute(int *value, unsigned attribute, int device);
driver_result opencl_device_memory(size_t *bytes, int device);

driver_result opencl_retain_context(struct driver_context **context, int device);
driver_result opencl_get_context(struct driver_context **context);
driver_result opencl_set_context(struct driver_context *context);
driver_result opencl_wait_for_context(void);

cl_command_queue queue_of(struct driver_stream *stream);
// Takes what the call that queued some work gave, and has the device start on it.
driver_result submit_to(cl_command_queue queue, int32_t result);
// Counts a queue among the device's, and keeps it alive, until it is dropped as often.
driver_result hold_queue(struct driver_context *device, cl_command_queue queue);
void drop_queue(struct driver_context *device, cl_command_queue queue);
int32_t finish_queues(const struct driver_context *device);

driver_result opencl_new_stream(struct driver_stream **stream, unsigned flags);
driver_result opencl_free_stream(struct driver_stream *stream);
driver_result opencl_stream_context(struct driver_stream *stream, struct driver_context **context);
driver_result opencl_query_stream(struct driver_stream *stream);
driver_result opencl_wait_for_stream(struct driver_stream *stream);
driver_result opencl_hold_stream(struct driver_stream *stream, struct driver_event *until, unsigned flags);

driver_result opencl_new_event(struct driver_event **event, unsigned flags);
driver_result opencl_free_event(struct driver_event *event);
driver_result opencl_record_event(struct driver_event *event, struct driver_stream *stream);
driver_result opencl_query_event(struct driver_event *event);
driver_result opencl_wait_for_event(struct driver_event *event);
driver_result opencl_milliseconds(float *time, struct driver_event *start, struct driver_event *end);

driver_result opencl_allocate(device_address *address, size_t bytes);
driver_result opencl_allocate_managed(device_address *address, size_t bytes, unsigned flags);
driver_result opencl_allocate_pinned(void **p, size_t bytes, unsigned flags);
driver_result opencl_release(device_address address);
driver_result opencl_release_pinned(void *p);
driver_result opencl_pointer_attributes(unsigned count, unsigned *attributes, void **values, device_address address);
driver_result opencl_copy(device_address to, device_address from, size_t bytes, struct driver_stream *stream);
driver_result opencl_copy_between(device_address to, struct driver_context *receiver, device_address from,
                                  struct driver_context *sender, size_t bytes, struct driver_stream *stream);
driver_result opencl_fill(device_address to, unsigned char byte, size_t bytes, struct driver_stream *stream);

driver_result opencl_load_module(struct driver_module **module, const void *image, unsigned count, unsigned *options,
                                 void **values);
driver_result opencl_unload_module(struct driver_module *module);
driver_result opencl_find_function(struct driver_function **function, struct driver_module *module, const char *name);
driver_result opencl_function_attribute(int *value, unsigned attribute, struct driver_function *function);
driver_result opencl_launch(struct driver_function *function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                            unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared_bytes,
                            struct driver_stream *stream, void **parameters, void **extra);
