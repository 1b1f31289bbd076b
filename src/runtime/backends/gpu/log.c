#include "log.h"

#include <stdlib.h>
#include <string.h>

#include "format.h"
#include "mailbox.h"

enum { LOG_MEBIBYTES = 32, LOG_BYTES = LOG_MEBIBYTES << 20, CAPACITY = LOG_BYTES - sizeof(uint64_t) };

struct log {
    const struct gpu *gpu;
    struct mailbox records;
    struct scratch counter;
    bool is_counting; // the counter has been zeroed since the log was emptied

    // These need logs_lock.
    size_t printed;
    bool is_cut_short;
    struct problem trouble; // the first since the log was emptied
    struct log *next;
};

static pthread_mutex_t logs_lock = PTHREAD_MUTEX_INITIALIZER;
static _Atomic(struct log *) logs;

static struct log *new_log(struct gpu *gpu, struct problem *problem) {
    struct log *log = calloc(1, sizeof *log);
    if (!log) {
        fail(problem, HD_ERROR_OUT_OF_MEMORY, "out of host memory");
        return NULL;
    }
    if (!reserve_scratch(gpu, &log->counter, HD_DEVICE, sizeof(uint64_t), problem) ||
        !reserve_mailbox(gpu, &log->records, LOG_BYTES, problem)) {
        drop_mailbox(&log->records);
        drop_scratch(&log->counter);
        free(log);
        return NULL;
    }
    memset(log->records.on_host.start, 0, LOG_BYTES);
    log->gpu = gpu;
    pthread_mutex_lock(&logs_lock);
    log->next = logs;
    logs = log;
    pthread_mutex_unlock(&logs_lock);
    return log;
}

void free_log(struct log *log) {
    pthread_mutex_lock(&logs_lock);
    struct log *before = logs;
    if (before == log) logs = log->next;
    else {
        while (before->next != log) before = before->next;
        before->next = log->next;
    }
    pthread_mutex_unlock(&logs_lock);
    drop_mailbox(&log->records);
    drop_scratch(&log->counter);
    free(log);
}

bool prepare_log(struct stream *stream, struct hd_gpu_log *for_kernels, struct problem *problem) {
    if (!stream->log) stream->log = new_log(stream->gpu, problem);
    struct log *log = stream->log;
    if (!log) return false;
    *for_kernels = (struct hd_gpu_log){(uint64_t *)log->counter.start, CAPACITY, end_for_kernels(&log->records)};
    if (!log->is_counting) log->is_counting = fill_bytes(stream, log->counter.start, 0, sizeof(uint64_t), problem);
    return log->is_counting;
}

static uint64_t record_bytes_at(const struct log *log, size_t offset) {
    return __atomic_load_n((const uint64_t *)(log->records.on_host.start + offset), __ATOMIC_ACQUIRE);
}

static bool print_next(struct log *log, uint64_t bytes, struct problem *problem) {
    const struct hd_print_record *record = (const struct hd_print_record *)(log->records.on_host.start + log->printed);
    log->is_cut_short = bytes > CAPACITY - log->printed || bytes % sizeof(uint64_t);
    if (bytes == HD_PRINT_OVERFLOW)
        return fail(problem, HD_ERROR_KERNEL,
                    "printf output was lost: a queue's kernels can leave %d MiB of formats and arguments between two "
                    "waits; print less, or call hd_wait more often",
                    LOG_MEBIBYTES);
    if (log->is_cut_short) return refuse_damaged_record(problem);
    log->printed += bytes;
    return print_record(stdout, record, problem);
}

// Needs logs_lock.
static void print_log(struct log *log) {
    if (log->is_cut_short || !record_bytes_at(log, log->printed)) return;
    struct problem problem;
    for (uint64_t bytes; !log->is_cut_short && (bytes = record_bytes_at(log, log->printed));)
        if (!print_next(log, bytes, &problem) && log->trouble.status == HD_OK) log->trouble = problem;
    (void)fflush(stdout);
}

void print_logs(void) {
    if (!logs) return;
    pthread_mutex_lock(&logs_lock);
    for (struct log *log = logs; log; log = log->next)
        if (log->gpu->state == GPU_RUNNING || log->gpu->state == GPU_FAULTED) print_log(log);
    pthread_mutex_unlock(&logs_lock);
}

static bool copy_and_wait(struct stream *stream, void *to, const void *from, size_t bytes, struct problem *problem) {
    struct gpu *gpu = stream->gpu;
    return copy_bytes(stream, to, from, bytes, problem) &&
           succeeded(gpu, gpu->driver->call.wait_for_stream(stream->handle), "finish its work", problem);
}

// Only the kernel knows how much there is to copy. No thread may read the records while they arrive.
bool fetch_log(struct stream *stream, struct problem *problem) {
    struct log *log = stream->log;
    const struct mailbox *records = &log->records;
    if (!records->twin.start) return true;
    uint64_t used = 0;
    if (!copy_and_wait(stream, &used, log->counter.start, sizeof used, problem)) return false;
    pthread_mutex_lock(&logs_lock);
    size_t start = log->printed, end = used < LOG_BYTES ? used : LOG_BYTES;
    bool is_here =
        log->is_cut_short || end <= start ||
        copy_and_wait(stream, records->on_host.start + start, records->twin.start + start, end - start, problem);
    if (is_here) print_log(log);
    pthread_mutex_unlock(&logs_lock);
    return is_here;
}

bool has_records(const struct stream *stream) { return stream->log && record_bytes_at(stream->log, 0); }

// The place of the one kernel that can have printed, if it is known.
static struct place printer_in(const struct history *history) {
    const struct hd_kernel *printer = NULL;
    for (uint64_t k = 0; k < kept_launches(history); k++) {
        const struct hd_kernel *kernel = history->launches[k].kernel;
        if (!(kernel->flags & HD_KERNEL_PRINTS)) continue;
        if (printer && printer != kernel) return NOWHERE;
        printer = kernel;
    }
    return printer && history->count <= KEPT_LAUNCHES ? (struct place){printer->file, (int)printer->line} : NOWHERE;
}

bool empty_log(struct stream *stream, struct problem *problem) {
    if (!has_records(stream)) return true;
    struct log *log = stream->log;
    pthread_mutex_lock(&logs_lock);
    print_log(log);
    bool is_whole = log->trouble.status == HD_OK;
    if (!is_whole) {
        *problem = log->trouble;
        problem->place = printer_in(&stream->history);
    }
    memset(log->records.on_host.start, 0, log->is_cut_short ? LOG_BYTES : log->printed);
    log->printed = 0;
    log->trouble.status = HD_OK;
    log->is_cut_short = log->is_counting = false;
    pthread_mutex_unlock(&logs_lock);
    return is_whole;
}
