// What a back end supplies. The rest of the runtime has checked every argument before it calls one of these.
#pragma once

#include <stdatomic.h>

#include <heddle/memory.h>

#include "descriptors.h"
#include "problem.h"

// A back end's own queue and event.
struct stream;
struct stamp;

// The back end fills in the fields up to the gap, and may embed this in a larger struct.
struct hd_device {
    const struct backend *backend;
    hd_device_properties properties;
    int unpinned_warp_size; // unless 0, it runs any size, and `properties` follows the one that the program pinned
    int least_warp_size;    // a smaller one is not followed
    const char *chip;       // NULL, or the ARCH of its target, as in hip:ARCH
    bool allocates_slowly;  // so its pool keeps more
    bool must_be_named;     // it is never the default
    // Unless NULL, the device has no unified or pinned memory for the program, because it lacks this.
    const char *lack_for_sharing;
    // Unified memory goes to and from the device by whole regions, so a region holds only one block.
    bool moves_whole_regions;

    hd_device *next; // among the open devices
    hd_queue *default_queue;
    hd_queue *queues; // all that were ever made for it
    struct pool *pool;
};

struct hd_queue {
    hd_device *device;
    struct stream *stream;
    _Atomic hd_status status; // the first error since the last wait
    atomic_bool freed;        // a freed queue is kept for reuse, so that a stale handle is an error and not a crash
    hd_queue *next;
    struct track *track; // the profiler's
};

// A checked launch that is not empty.
struct launch {
    const struct hd_kernel *kernel;
    const void *code; // of this back end's image
    const void *arguments;
    void *result;
    size_t result_bytes;
    bool result_stays; // `result` is memory of this device, and nothing waits for it
    struct hd_cpu_space space;
    int64_t count;       // of iterations or blocks
    size_t shared_bytes; // the kernel's and the launch's together
};

struct whereabouts;

enum progress { STAMP_QUEUED, STAMP_PASSED, STAMP_LOST };

// What a back end supplies to make each allocation itself. Each is called with no lock held.
struct own_allocator {
    void *(*allocate)(hd_space space, size_t bytes, struct place place);
    // For an address that `find` knows.
    bool (*free)(void *p, struct place place, struct problem *problem);
    // Gives whether the address is the back end's.
    bool (*find)(uintptr_t address, struct whereabouts *found);
};

// A function that gives false or NULL has filled in `problem`, if it takes one.
struct backend {
    // Work may outlast its call, so an error can first come to light in `wait`.
    bool defers_work;

    // Finds the devices, once. Gives the first of a list linked by `next`.
    hd_device *(*open)(struct problem *problem);
    // Runs in the child of a fork, where every other thread is gone.
    void (*after_fork)(hd_device *device);

    struct stream *(*default_stream)(hd_device *device);
    struct stream *(*new_stream)(hd_device *device, struct problem *problem);
    struct stream *(*wrap_stream)(hd_device *device, void *native, struct problem *problem);
    void *(*native_stream)(struct stream *stream);
    void (*free_stream)(struct stream *stream);
    bool (*wait)(struct stream *stream, struct problem *problem);

    struct stamp *(*record)(struct stream *stream, struct problem *problem);
    // Holds back the stream's later work, or the host if `stream` is NULL, until the stamp has passed.
    bool (*await)(struct stream *stream, struct stamp *stamp, struct problem *problem);
    // Both stamps have passed.
    double (*seconds)(const struct stamp *start, const struct stamp *end);
    void (*free_stamp)(struct stamp *stamp);

    // Waits if the kernel has a result that does not stay.
    bool (*launch)(struct stream *stream, const struct launch *launch, struct problem *problem);
    bool (*copy)(struct stream *stream, void *to, const void *from, size_t bytes, struct problem *problem);
    bool (*fill)(struct stream *stream, void *p, int byte, size_t bytes, struct problem *problem);

    // Memory for the pool, aligned to 256.
    void *(*allocate)(hd_device *device, hd_space space, size_t bytes);
    void (*release)(hd_device *device, hd_space space, void *p, size_t bytes);
    // A number that stands for all the work now in any of the device's queues. It grows with each call.
    uint64_t (*mark_work)(hd_device *device);
    // The highest mark whose work is done. With `wait`, first waits for the work of every mark so far.
    uint64_t (*finished_work)(hd_device *device, bool wait);

    // The rest may be NULL.

    // Needed if work may outlast its call, and such a back end follows profile/timing.h too. Neither this, `seconds`
    // nor `free_stamp` waits, takes a lock or brings an error to light.
    enum progress (*progress)(const struct stamp *stamp);
    // Takes the place of the pool, and of the four functions that serve it.
    const struct own_allocator *allocator;
    // Takes the place of `defers_work`: runs all queues' work with no lock held, and reports its errors itself.
    void (*finish)(void);
    // Comes before `open`, perhaps many times, with no lock held: a vendor's driver may fork or load libraries.
    void (*start)(void);
    // Whether this back end's image of a kernel has code for the device's chip.
    bool (*can_run)(const hd_device *device, const void *code);
    // Comes before the pool is asked for memory, with no lock held. Fails if the device cannot be used at all.
    bool (*prepare)(hd_device *device, struct problem *problem);
    // Takes the place of `wait` at exit and before code is unloaded, when a wrapped stream may be gone.
    bool (*settle)(struct stream *stream, struct problem *problem);
    // Marks the end of a wrapped stream's work, and never touches that stream again: `wait` is then for the stamp,
    // which outlives `stream`. Gives NULL for a stream of its own, or after a failure.
    struct stamp *(*leave_stream)(struct stream *stream);
    // Drops what it knows of an object's kernels, whose work is done. The back end need not be open.
    void (*forget)(const struct hd_module *module);
    // The space of memory that others allocated, and the index of its device. The back end need not be open.
    hd_space (*recognise)(uintptr_t address, int *index);
};

// A name that HEDDLE_DEVICE knows.
struct backend_entry {
    const char *name;
    const struct backend *backend; // NULL if this build lacks it
    bool automatic;                // chosen without being named, if the program has code for it
};

// The host's back end, then the others in order of preference, then an entry without a name.
extern const struct backend_entry backend_table[];
enum { HOST_BACKEND = 0, MAX_BACKENDS = 8 };

// A stream of the host's back end whose work waits behind nothing.
struct stream *host_unordered_stream(void);
