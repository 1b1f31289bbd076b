// Launches, copies, waits and algorithms, as the host makes them.
#include <stdio.h>

#include "../whereabouts.h"
#include "named_regions.h"
#include "nvtx.h"
#include "peaks.h"
#include "profile.h"
#include "spans.h"
#include "state.h"

// A launch that is slower than this to reach its queue was compiling or allocating, and the host is said to wait.
enum { LONG_SETUP = 1000 * 1000 };

_Thread_local struct timing *wanted_timing;

// The outermost one that this thread is in. On a device that works in the calling thread it is timed whole, because
// it may do some of its work without a kernel.
static _Thread_local struct {
    int depth;
    struct entry *entry;
    bool is_timed_whole;
    int64_t start;
} algorithm;

struct submission {
    hd_queue *queue;
    struct work_done work;
    int64_t start;
    struct timing timing, *outer_timing;
};

static bool queues_work(const hd_queue *queue) { return queue->device->backend->progress; }

// NULL once the profile is finished.
static struct entry *count_call(struct entry_key key, size_t bytes) {
    if (!enter_profile()) return NULL;
    struct entry *entry = find_entry(key);
    entry->calls++;
    entry->bytes += bytes;
    leave_profile();
    return entry;
}

static void note_wait(const hd_device *device, const char *name, struct place place, int64_t start, int64_t end) {
    if (!profile_measures || algorithm.is_timed_whole || !enter_profile()) return;
    add_host_span(find_entry((struct entry_key){ENTRY_WAIT, name, place, device, NULL}), start, end);
    leave_profile();
}

// With no key, the work is the algorithm's.
static void begin(struct submission *submission, hd_queue *queue, const struct entry_key *key, size_t bytes) {
    struct entry *entry = algorithm.is_timed_whole ? NULL : key ? count_call(*key, bytes) : algorithm.entry;
    if (entry && entry != algorithm.entry) push_nvtx_range(entry->label);
    int64_t now = profile_clock();
    *submission = (struct submission){queue, {entry, current_region(), bytes}, now, {.ready = now}, wanted_timing};
    wanted_timing = entry && profile_measures ? &submission->timing : NULL;
}

// Gives the time.
static int64_t end(struct submission *submission) {
    int64_t now = profile_clock();
    wanted_timing = submission->outer_timing;
    if (!submission->work.entry) return now;
    if (submission->work.entry != algorithm.entry) pop_nvtx_range();
    if (!profile_measures || !enter_profile()) return now;
    if (queues_work(submission->queue)) add_queued_work(submission->work, submission->queue, submission->timing);
    else add_finished_work(submission->work, submission->queue, submission->start, now);
    leave_profile();
    return now;
}

bool profile_launch(hd_queue *queue, const struct launch *launch, struct problem *problem) {
    const struct hd_kernel *kernel = launch->kernel;
    struct entry_key key = {ENTRY_KERNEL, kernel->function, {kernel->file, (int)kernel->line}, queue->device, NULL};
    struct submission submission;
    begin(&submission, queue, algorithm.entry ? NULL : &key, 0);
    bool is_launched = queue->device->backend->launch(queue->stream, launch, problem);
    int64_t now = end(&submission), ready = submission.timing.ready;

    struct place place = algorithm.entry ? algorithm.entry->key.place : key.place;
    if (ready - submission.start > LONG_SETUP) note_wait(queue->device, "setting up", place, submission.start, ready);
    if (queues_work(queue) && !launch->result_stays &&
        (kernel->kind == HD_KERNEL_EVAL || kernel->flags & HD_KERNEL_REDUCES))
        note_wait(queue->device, "result", place, ready, now);
    return is_launched;
}

bool profile_transfer(hd_queue *queue, void *to, const void *from, int byte, size_t bytes, struct problem *problem) {
    const struct backend *backend = queue->device->backend;
    hd_space target = locate((uintptr_t)to).space, source = from ? locate((uintptr_t)from).space : target;
    bool touches_host = target == HD_HOST || source == HD_HOST;
    char name[32];
    (void)snprintf(name, sizeof name, "%s%s%s", from ? space_names[source] : "fill", from ? " to " : " ",
                   space_names[target]);
    struct entry_key key = {ENTRY_COPY, name, served_call.place, queue->device, NULL};
    struct submission submission;
    begin(&submission, queue, algorithm.entry && !touches_host ? NULL : &key, bytes);
    bool is_done = from ? backend->copy(queue->stream, to, from, bytes, problem)
                        : backend->fill(queue->stream, to, byte, bytes, problem);
    int64_t now = end(&submission);
    if (queues_work(queue) && touches_host)
        note_wait(queue->device, from ? "hd_memcpy" : "hd_memset", key.place, submission.start, now);
    return is_done;
}

// Times are collected before a wait, while the device still has work.
bool profile_wait(hd_queue *queue, const char *function, struct place place, struct problem *problem) {
    collect_times();
    int64_t start = profile_clock();
    bool is_done = queue->device->backend->wait(queue->stream, problem);
    note_wait(queue->device, algorithm.entry ? algorithm.entry->key.name : function, place, start, profile_clock());
    return is_done;
}

bool profile_await(hd_device *device, struct stamp *stamp, const char *function, struct place place,
                   struct problem *problem) {
    collect_times();
    int64_t start = profile_clock();
    bool has_passed = device->backend->await(NULL, stamp, problem);
    note_wait(device, function, place, start, profile_clock());
    return has_passed;
}

void profile_algorithm_begins(hd_queue *queue, const char *name, struct place place) {
    if (algorithm.depth++) return;
    algorithm.entry = count_call((struct entry_key){ENTRY_KERNEL, name, place, queue->device, NULL}, 0);
    if (!algorithm.entry) return;
    push_nvtx_range(algorithm.entry->label);
    algorithm.is_timed_whole = !queues_work(queue);
    algorithm.start = profile_clock();
}

void profile_algorithm_ends(void) {
    if (--algorithm.depth || !algorithm.entry) return;
    int64_t now = profile_clock();
    pop_nvtx_range();
    if (algorithm.is_timed_whole && profile_measures && enter_profile()) {
        add_finished_work((struct work_done){algorithm.entry, current_region(), 0}, NULL, algorithm.start, now);
        leave_profile();
    }
    algorithm.entry = NULL;
    algorithm.is_timed_whole = false;
}
