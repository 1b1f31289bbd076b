// The cpu device. Its work is done when the call that submits it returns.
#include <stdio.h>
#include <stdlib.h>

#include "cache.h"
#include "cgroup.h"
#include "cores.h"
#include "isa.h"
#include "kernel_job.h"
#include "pages.h"
#include "stream.h"
#include "workers.h"

enum { SHARED_BYTES = 256 << 10, UNPINNED_WARP_SIZE = 32 };

// Recording waits for the queue, so a stamp has always passed.
struct stamp {
    int64_t time;
};

extern const struct backend cpu_backend;

static enum hd_cpu_isa isa;

static hd_device *open_cpu(struct problem *problem) {
    static hd_device device;
    static char name[64], details[256];
    struct cgroup_limits limits = read_cgroup_limits("");
    struct thread_choice choice;
    if (!choose_isa(&isa, problem) || !choose_threads(limits.cpus, &choice, problem)) return NULL;
    configure_team(choice.threads, choice.cores);
    measure_cache(choice.threads < choice.cores ? choice.threads : choice.cores);

    double memory = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
    name_processor(name, sizeof name);
    (void)snprintf(details, sizeof details, "instruction set: %s (%s)\nthreads: %d (%s)\n", isa_names[isa],
                   isa == supported_isa() ? "the best that this processor has" : "capped by HEDDLE_CPU_ISA",
                   choice.threads, choice.reason);
    device.backend = &cpu_backend;
    device.unpinned_warp_size = UNPINNED_WARP_SIZE;
    device.properties = (hd_device_properties){
        .name = name,
        .max_block_threads = HD_MAX_BLOCK_THREADS,
        .shared_bytes = SHARED_BYTES,
        .compute_units = choice.threads,
        .memory_bytes = (size_t)(limits.memory_bytes < memory ? limits.memory_bytes : memory),
        .details = details,
    };
    return &device;
}

static void after_fork(hd_device *device) {
    forget_workers();
    forget_other_callers();
    for (hd_queue *queue = device->queues; queue; queue = queue->next)
        if (queue->stream) queue->stream->tickets = 0;
}

static struct stream *default_stream(hd_device *device) {
    (void)device;
    static OWN_LINE struct stream stream;
    return &stream;
}

static struct stream *new_stream(hd_device *device, struct problem *problem) {
    (void)device;
    struct stream *stream = calloc(1, sizeof *stream);
    if (!stream) fail(problem, HD_ERROR_OUT_OF_MEMORY, "out of host memory");
    return stream;
}

static struct stream *wrap_stream(hd_device *device, void *native, struct problem *problem) {
    if (!native) return new_stream(device, problem);
    fail(problem, HD_ERROR_INVALID, "hd_queue_wrap: the cpu device has no streams, so the stream must be NULL");
    return NULL;
}

static void *native_stream(struct stream *stream) {
    (void)stream;
    return NULL;
}

static void free_stream(struct stream *stream) { free(stream); }

static bool wait_for_stream(struct stream *stream, struct problem *problem) {
    (void)problem;
    drain_stream(stream);
    return true;
}

static struct stamp *record(struct stream *stream, struct problem *problem) {
    struct stamp *stamp = malloc(sizeof *stamp);
    drain_stream(stream);
    if (stamp) stamp->time = nanoseconds();
    else fail(problem, HD_ERROR_OUT_OF_MEMORY, "out of host memory");
    return stamp;
}

static bool await(struct stream *stream, struct stamp *stamp, struct problem *problem) {
    (void)stream, (void)stamp, (void)problem;
    return true;
}

static double seconds(const struct stamp *start, const struct stamp *end) {
    return (double)(end->time - start->time) / 1e9;
}

static void free_stamp(struct stamp *stamp) { free(stamp); }

static bool launch_kernel(struct stream *stream, const struct launch *launch, struct problem *problem) {
    return run_kernel(stream, launch, isa, problem);
}

const struct backend cpu_backend = {
    .open = open_cpu,
    .after_fork = after_fork,
    .default_stream = default_stream,
    .new_stream = new_stream,
    .wrap_stream = wrap_stream,
    .native_stream = native_stream,
    .free_stream = free_stream,
    .wait = wait_for_stream,
    .record = record,
    .await = await,
    .seconds = seconds,
    .free_stamp = free_stamp,
    .launch = launch_kernel,
    .copy = cpu_copy,
    .fill = cpu_fill,
    .allocate = cpu_allocate,
    .release = cpu_release,
    .mark_work = cpu_mark_work,
    .finished_work = cpu_finished_work,
};
