#include "work.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "../../queues.h"
#include "claims.h"
#include "run.h"

enum { MOST_QUEUED = 1024, MOST_HELD_BYTES = 64 << 20 };

static struct stream default_stream = {.is_used = true};
static uint64_t latest_number;
static size_t queued_count, queued_bytes;

// For a failure that has no room for its own words.
static struct problem out_of_memory = {HD_ERROR_OUT_OF_MEMORY, {"", 0}, "out of host memory"};

struct stream *first_check_stream(void) { return &default_stream; }

struct stream *open_check_stream(void) {
    struct stream *stream = &default_stream;
    while (stream->is_used && stream->next) stream = stream->next;
    if (stream->is_used) stream = stream->next = calloc(1, sizeof *stream);
    if (stream) stream->is_used = true;
    return stream;
}

uint64_t next_work_number(void) { return latest_number + 1; }

static int64_t time_now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * 1000000000 + time.tv_nsec;
}

struct work *new_work(enum work_kind kind, struct stream *stream, const void *data, size_t bytes,
                      struct problem *problem) {
    struct work *work;
    if (posix_memalign((void **)&work, _Alignof(struct work), sizeof *work + bytes)) {
        *problem = out_of_memory;
        return NULL;
    }
    *work = (struct work){
        .kind = kind, .stream = stream, .number = ++latest_number, .submitted = time_now(), .data_bytes = bytes};
    if (bytes) memcpy(work->data, data, bytes);
    return work;
}

static void append(struct work_list *list, struct work *work) {
    work->next = NULL;
    *(list->first ? &list->last->next : &list->first) = work;
    list->last = work;
}

void enqueue(struct work *work) {
    append(&work->stream->queued, work);
    queued_count++;
    queued_bytes += work->data_bytes;
}

static void dequeue(struct work_list *list) {
    const struct work *work = list->first;
    list->first = work->next;
    if (work->has_run) return;
    queued_count--;
    queued_bytes -= work->data_bytes;
}

char *real_address(const char *p) {
    struct allocation *allocation = allocation_near((uintptr_t)p);
    return allocation ? expose(allocation) + ((uintptr_t)p - allocation->start) : (char *)p;
}

void let_go_of_stamp(struct stamp *stamp) {
    if (!--stamp->holders) free(stamp);
}

static int64_t later(int64_t a, int64_t b) { return a > b ? a : b; }

static void pass_stamp(struct stamp *stamp, const struct stream *stream) {
    if (!stamp) return;
    stamp->time = stream->time;
    let_go_of_stamp(stamp);
}

static bool perform(struct work *work, struct problem *problem) {
    struct stream *stream = work->stream;
    int64_t start = time_now();
    int users_errno = errno;
    bool succeeded = true;
    stream->time = later(stream->time, work->submitted);
    pass_stamp(work->start, stream);
    switch (work->kind) {
    case WORK_KERNEL: succeeded = run_checked_kernel(work, problem); break;
    case WORK_COPY:
        memmove(real_address(work->transfer.to), real_address(work->transfer.from), work->transfer.bytes);
        break;
    case WORK_FILL: memset(real_address(work->transfer.to), work->transfer.byte, work->transfer.bytes); break;
    case WORK_AWAIT: stream->time = later(stream->time, work->awaited.stream->time); break;
    case WORK_RECORD: pass_stamp(work->recorded, stream); break;
    }
    stream->time += time_now() - start;
    pass_stamp(work->end, stream);
    stream->run_through = work->number;
    work->has_run = true;
    errno = users_errno;
    return succeeded;
}

static void perform_and_keep_failure(struct work *work) {
    struct problem problem;
    if (perform(work, &problem)) return;
    work->failure = malloc(sizeof problem);
    if (work->failure) *work->failure = problem;
    else work->failure = &out_of_memory;
}

static void drop_failure(struct work *work) {
    if (work->failure != &out_of_memory) free(work->failure);
    work->failure = NULL;
}

static void run_ahead_through(struct stream *stream, uint64_t number) {
    for (struct work *work; (work = stream->queued.first) && work->number <= number;) {
        if (work->kind == WORK_AWAIT) run_ahead_through(work->awaited.stream, work->awaited.number);
        dequeue(&stream->queued);
        work->is_ahead = true;
        perform_and_keep_failure(work);
        if (work->failure || work->kind == WORK_AWAIT) append(&stream->unseen, work);
        else free(work);
    }
}

static void release_unused_memory(void) {
    uint64_t oldest = next_work_number();
    for (const struct stream *stream = &default_stream; stream; stream = stream->next)
        if (stream->queued.first && stream->queued.first->number < oldest) oldest = stream->queued.first->number;
    review_claims();
    release_allocations(oldest);
}

void run_ahead(struct stream *stream) {
    run_ahead_through(stream, latest_number);
    release_unused_memory();
}

void run_all_ahead(void) {
    for (struct stream *stream = &default_stream; stream; stream = stream->next) run_ahead(stream);
}

void tidy_up(void) {
    release_unused_memory();
    if (queued_count > MOST_QUEUED || queued_bytes + bytes_awaiting_release() > MOST_HELD_BYTES) run_all_ahead();
}

// Stops after the first work that has failed, and gives its stream; or NULL.
static struct stream *collect(struct stream *stream, uint64_t number, struct problem *problem) {
    for (;;) {
        struct work_list *list = stream->unseen.first ? &stream->unseen : &stream->queued;
        struct work *work = list->first;
        if (!work || work->number > number) break;
        struct stream *failed =
            work->kind == WORK_AWAIT ? collect(work->awaited.stream, work->awaited.number, problem) : NULL;
        if (failed) return failed;
        dequeue(list);
        bool succeeded = work->has_run ? !work->failure : perform(work, problem);
        if (work->failure) *problem = *work->failure;
        drop_failure(work);
        if (stream->waited_through < work->number) stream->waited_through = work->number;
        free(work);
        if (!succeeded) return stream;
    }
    if (stream->waited_through < number) stream->waited_through = number;
    return NULL;
}

static void collect_and_report(struct stream *stream, uint64_t number, const struct stream *callers_own) {
    for (struct problem problem;;) {
        const struct stream *failed = collect(stream, number, &problem);
        release_unused_memory();
        if (!failed) return;
        unlock_check_device();
        report_for_queue(&problem, failed == callers_own ? NULL : queue_with_stream(&check_device, failed));
        lock_check_device();
    }
}

void wait_through(struct stream *stream, uint64_t number) { collect_and_report(stream, number, NULL); }

void wait_for_all_of(struct stream *stream) {
    do collect_and_report(stream, latest_number, stream);
    while (stream->queued.first || stream->unseen.first);
}

bool run_at_once(struct work *work, struct problem *problem) {
    bool succeeded = perform(work, problem);
    free(work);
    review_claims();
    return succeeded;
}

void forget_failures(void) {
    for (struct stream *stream = &default_stream; stream; stream = stream->next)
        for (struct work *work = stream->unseen.first; work; work = work->next) drop_failure(work);
}
