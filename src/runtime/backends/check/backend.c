// The check device: runs a program on one core, as the least forgiving GPU would.
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

#include "../../settings.h"
#include "../../whereabouts.h"
#include "../cpu/cgroup.h"
#include "claims.h"
#include "faults.h"
#include "run.h"
#include "submit.h"
#include "touches.h"
#include "variables.h"

// What every NVIDIA GPU gives a block without being asked for more.
enum { SHARED_BYTES = 48 << 10, DEFAULT_WARP_SIZE = 32 };

extern const struct backend check_backend;

hd_device check_device;
static atomic_bool is_open;

static bool read_warp_size(int *size, struct problem *problem) {
    struct word setting = read_setting("HEDDLE_CHECK_WARP");
    *size = DEFAULT_WARP_SIZE;
    if (!*setting.text || (parse_count(setting.text, HD_MAX_WARP_SIZE, size) && *size && !(*size & (*size - 1))))
        return true;
    return fail(problem, HD_ERROR_INVALID, "HEDDLE_CHECK_WARP is '%s'; the known values are 1, 2, 4, 8, 16, 32, 64",
                setting.text);
}

static hd_device *open_check(struct problem *problem) {
    if (!read_warp_size(&check_device.unpinned_warp_size, problem)) return NULL;
    set_unpinned_warp_size(check_device.unpinned_warp_size);
    double memory = (double)sysconf(_SC_PHYS_PAGES) * (double)page_size(), limit = read_cgroup_limits("").memory_bytes;
    check_device.backend = &check_backend;
    check_device.properties = (hd_device_properties){
        .name = "a strict GPU, acted out on one core",
        .max_block_threads = HD_MAX_BLOCK_THREADS,
        .shared_bytes = SHARED_BYTES,
        .compute_units = 1,
        .memory_bytes = (size_t)(limit < memory ? limit : memory),
        .details = "",
    };
    is_open = true;
    return &check_device;
}

static void enter(void) {
    lock_check_device();
    close_forgiven_pages();
}

// Gives its argument, for `return leave(...)`.
static bool leave(bool succeeded) {
    tidy_up();
    unlock_check_device();
    return succeeded;
}

static void after_fork(hd_device *own) {
    (void)own;
    forget_failures();
    disown_allocations();
}

// Both processes need the results of queued work, and only the parent its output and errors.
static void before_fork(void) {
    lock_check_device();
    run_all_ahead();
}

static void watch_for_forks(void) { pthread_atfork(before_fork, unlock_check_device, unlock_check_device); }

static void start(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, watch_for_forks);
}

static struct stream *default_stream(hd_device *own) {
    (void)own;
    return first_check_stream();
}

static struct stream *new_stream(hd_device *own, struct problem *problem) {
    (void)own;
    enter();
    struct stream *stream = open_check_stream();
    if (!leave(stream)) fail(problem, HD_ERROR_OUT_OF_MEMORY, "out of host memory");
    return stream;
}

static struct stream *wrap_stream(hd_device *own, void *native, struct problem *problem) {
    if (!native) return new_stream(own, problem);
    fail(problem, HD_ERROR_INVALID, "hd_queue_wrap: the check device has no streams, so the stream must be NULL");
    return NULL;
}

static void *native_stream(struct stream *stream) {
    (void)stream;
    return NULL;
}

static void free_stream(struct stream *stream) {
    enter();
    stream->is_used = false;
    leave(true);
}

static bool wait_for_stream(struct stream *stream, struct problem *problem) {
    (void)problem;
    enter();
    wait_for_all_of(stream);
    return leave(true);
}

static struct stamp *record(struct stream *stream, struct problem *problem) {
    struct stamp *stamp = malloc(sizeof *stamp);
    if (!stamp) fail(problem, HD_ERROR_OUT_OF_MEMORY, "out of host memory");
    enter();
    struct work *work = stamp ? new_work(WORK_RECORD, stream, NULL, 0, problem) : NULL;
    if (work) {
        *stamp = (struct stamp){.stream = stream, .number = work->number, .holders = 2};
        work->recorded = stamp;
        enqueue(work);
    }
    if (leave(work)) return stamp;
    free(stamp);
    return NULL;
}

static bool await(struct stream *stream, struct stamp *stamp, struct problem *problem) {
    enter();
    if (!stream) {
        wait_through(stamp->stream, stamp->number);
        return leave(true);
    }
    struct work *work = new_work(WORK_AWAIT, stream, NULL, 0, problem);
    if (work) work->awaited = *stamp, enqueue(work);
    return leave(work);
}

static double seconds(const struct stamp *start, const struct stamp *end) {
    return (double)(end->time - start->time) / 1e9;
}

static void free_stamp(struct stamp *stamp) { let_go_of_stamp(stamp); }

static enum progress progress(const struct stamp *stamp) { return stamp->holders == 1 ? STAMP_PASSED : STAMP_QUEUED; }

static bool launch_kernel(struct stream *stream, const struct launch *launch, struct problem *problem) {
    enter();
    return leave(submit_kernel(stream, launch, problem));
}

static bool copy(struct stream *stream, void *to, const void *from, size_t bytes, struct problem *problem) {
    enter();
    return leave(submit_transfer(stream, to, from, 0, bytes, problem));
}

static bool fill(struct stream *stream, void *p, int byte, size_t bytes, struct problem *problem) {
    enter();
    return leave(submit_transfer(stream, p, NULL, byte, bytes, problem));
}

static void *hand_out(hd_space space, size_t bytes, struct place place) {
    size_t memory = check_device.properties.memory_bytes;
    enter();
    struct allocation *allocation = new_allocation(space, bytes, memory, place);
    if (!allocation && bytes_awaiting_release()) {
        run_all_ahead();
        allocation = new_allocation(space, bytes, memory, place);
    }
    watch_for_faults();
    void *p = allocation ? (void *)allocation->start : NULL;
    leave(true);
    return p;
}

static bool take_back(void *p, struct place place, struct problem *problem) {
    enter();
    struct allocation *allocation = allocation_near((uintptr_t)p);
    if (!allocation) return leave(fail(problem, HD_ERROR_INVALID, "hd_free: %p was already freed, long ago", p));
    if (allocation->freed_before)
        return leave(fail(problem, HD_ERROR_INVALID, "hd_free: %p was already freed: it is in %s", p,
                          describe_allocation(allocation, true).text));
    if ((uintptr_t)p != allocation->start)
        return leave(fail(problem, HD_ERROR_INVALID, "hd_free: %p is %td bytes past the start of %s", p,
                          (ptrdiff_t)((uintptr_t)p - allocation->start), describe_allocation(allocation, false).text));
    ptrdiff_t overrun = host_can_reach(allocation) ? (expose(allocation), find_overrun(allocation)) : -1;
    if (overrun >= 0)
        fail(problem, HD_ERROR_INVALID, "hd_free: host code has written out of bounds, at offset %td of %s", overrun,
             describe_allocation(allocation, false).text);
    free_allocation(allocation, next_work_number(), place);
    drop_claims(allocation);
    return leave(overrun < 0);
}

static bool find(uintptr_t address, struct whereabouts *found) {
    if (!in_arena(address)) return false;
    lock_check_device();
    const struct allocation *allocation = allocation_near(address);
    *found = (struct whereabouts){.owner = &check_device};
    if (allocation)
        *found = (struct whereabouts){
            &check_device,     allocation->space, !allocation->freed_before, address - allocation->start,
            allocation->bytes, allocation->made};
    unlock_check_device();
    return true;
}

// After an error has begun to end the process, the work behind it would only add more. And a signal handler
// may call exit() in the middle of a kernel.
static bool can_finish(void) { return is_open && !error_ends_process() && !holds_check_device(); }

static void finish(void) {
    if (!can_finish()) return;
    enter();
    for (struct stream *stream = first_check_stream(); stream; stream = stream->next)
        wait_through(stream, next_work_number() - 1);
    forget_constants();
    leave(true);
}

__attribute__((destructor(101))) static void finish_and_warn(void) {
    if (!can_finish()) return;
    finish();
    enter();
    warn_of_leaks();
    leave(true);
}

static const struct own_allocator allocator = {hand_out, take_back, find};

const struct backend check_backend = {
    .open = open_check,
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
    .progress = progress,
    .launch = launch_kernel,
    .copy = copy,
    .fill = fill,
    .start = start,
    .allocator = &allocator,
    .finish = finish,
};
