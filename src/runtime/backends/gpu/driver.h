// A GPU vendor's driver, as a table. Nothing else in this folder knows which vendor it serves.
#pragma once

#include "../../backend.h"

typedef unsigned driver_result; // 0 is success
typedef unsigned long long device_address;

struct driver_context;
struct driver_event;
struct driver_function;
struct driver_module;
struct driver_stream;
struct gpu;

enum { CHIP_BYTES = 24 };

struct entry_points {
    driver_result (*initialise)(unsigned flags);
    driver_result (*version)(int *version);
    driver_result (*result_name)(driver_result result, const char **name);

    driver_result (*count_devices)(int *count);
    driver_result (*find_device)(int *device, int ordinal);
    driver_result (*device_name)(char *name, int room, int device);
    driver_result (*device_attribute)(int *value, unsigned attribute, int device);
    driver_result (*device_memory)(size_t *bytes, int device);

    driver_result (*retain_context)(struct driver_context **context, int device);
    driver_result (*get_context)(struct driver_context **context);
    driver_result (*set_context)(struct driver_context *context);
    driver_result (*wait_for_context)(void);

    driver_result (*new_stream)(struct driver_stream **stream, unsigned flags);
    driver_result (*free_stream)(struct driver_stream *stream);
    driver_result (*stream_context)(struct driver_stream *stream, struct driver_context **context);
    driver_result (*query_stream)(struct driver_stream *stream);
    driver_result (*wait_for_stream)(struct driver_stream *stream);
    driver_result (*hold_stream)(struct driver_stream *stream, struct driver_event *until, unsigned flags);

    driver_result (*new_event)(struct driver_event **event, unsigned flags);
    driver_result (*free_event)(struct driver_event *event);
    driver_result (*record_event)(struct driver_event *event, struct driver_stream *stream);
    driver_result (*query_event)(struct driver_event *event);
    driver_result (*wait_for_event)(struct driver_event *event);
    driver_result (*milliseconds)(float *time, struct driver_event *start, struct driver_event *end);

    driver_result (*allocate)(device_address *address, size_t bytes);
    driver_result (*allocate_managed)(device_address *address, size_t bytes, unsigned flags);
    driver_result (*allocate_pinned)(void **p, size_t bytes, unsigned flags);
    driver_result (*release)(device_address address);
    driver_result (*release_pinned)(void *p);
    driver_result (*pointer_attributes)(unsigned count, unsigned *attributes, void **values, device_address address);
    driver_result (*copy)(device_address to, device_address from, size_t bytes, struct driver_stream *stream);
    driver_result (*copy_between)(device_address to, struct driver_context *receiver, device_address from,
                                  struct driver_context *sender, size_t bytes, struct driver_stream *stream);
    driver_result (*fill)(device_address to, unsigned char byte, size_t bytes, struct driver_stream *stream);

    driver_result (*load_module)(struct driver_module **module, const void *image, unsigned count, unsigned *options,
                                 void **values);
    driver_result (*unload_module)(struct driver_module *module);
    driver_result (*find_function)(struct driver_function **function, struct driver_module *module, const char *name);
    driver_result (*function_attribute)(int *value, unsigned attribute, struct driver_function *function);
    driver_result (*set_function_attribute)(struct driver_function *function, unsigned attribute, int value);
    driver_result (*launch)(struct driver_function *function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                            unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared_bytes,
                            struct driver_stream *stream, void **parameters, void **extra);
};

// The values of the driver's enumerations.
struct driver_constants {
    struct {
        unsigned warp_size, max_block_threads, max_block_z, max_grid_x, max_grid_y, max_grid_z, multiprocessors;
        unsigned plain_shared_bytes, opt_in_shared_bytes, concurrent_managed_access, major, minor;
    } device;
    struct {
        unsigned max_block_threads, registers, local_bytes, max_dynamic_shared_bytes;
    } function;
    struct {
        unsigned memory_type, is_managed, ordinal;
    } pointer;
    unsigned host_memory, device_memory;                                // values of pointer.memory_type
    unsigned error_log, error_log_bytes;                                // options of load_module
    unsigned non_blocking, untimed, attach_global, portable_and_mapped; // flags
    uintptr_t legacy_stream, per_thread_stream;
};

enum result_kind {
    RESULT_REFUSED,
    RESULT_NO_CODE, // the device cannot run this kernel
    RESULT_NO_MEMORY,
    RESULT_NOT_READY,
    RESULT_SHUT_DOWN, // the driver's exit handler has run
    RESULT_FAULT,     // the context is lost for good
};

struct known_result {
    driver_result result;
    enum result_kind kind;
    const char *cause;
};

struct symbol {
    const char *name;
    size_t offset; // in the table of bind_driver
};

struct driver {
    const struct backend *backend;
    const char *target;        // the back end's name
    const char *name;          // as in "the CUDA driver"
    const char *library;       // for dlopen
    const char *older_library; // may be NULL; its name differs only in the version
    int state_word;            // of a kernel's, which this back end has to itself
    int least_version;         // 1000 * major + 10 * minor
    int least_major;           // of a GPU's compute capability
    struct driver_constants constants;
    const struct symbol *symbols;               // until one without a name
    const struct known_result *known_results;   // until one without a cause
    driver_result (*describe)(struct gpu *gpu); // may be NULL; adds to what the attributes say

    // The rest is filled in at run time.
    struct entry_points call;
    bool is_bound, is_started;
    struct problem trouble; // why not
    int version, gpu_count;
    struct gpu *gpus;
    atomic_bool is_in_process, is_forked;
    unsigned long long libraries_seen; // by the last search for it in the process; needs LOCK_MEMORY
};

// Opens the library and puts its entry points in `table`, which is `call` unless that is built on another. Once.
void bind_driver(struct driver *driver, void *table);
// Initialises a driver that bind_driver has seen to. Once, with no lock held.
void start_driver(struct driver *driver);
// Whether anyone has loaded the library. Cheap, and never loads it.
bool driver_is_in_process(struct driver *driver);

enum result_kind kind_of_result(const struct driver *driver, driver_result result);

// The cause in words, with the driver's name for it.
struct result_words {
    char text[256];
};
struct result_words result_in_words(const struct driver *driver, driver_result result);
