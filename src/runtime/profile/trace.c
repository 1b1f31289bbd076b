#include "trace.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

#include "../ranks.h"
#include "timing.h"

// The format's unit is the microsecond. Whole numbers are the same in every locale.
#define TIME "%" PRId64 ".%03d"
#define TIME_OF(nanoseconds) (nanoseconds) / 1000, (int)((nanoseconds) % 1000)

enum {
    MOST_EVENTS = 2000000,     // some 300 MB, so that a long run does not fill the disk
    FIRST_QUEUE_ROW = 1 << 22, // above any thread's ID
};

static enum { NO_TRACE, NOT_OPEN, WRITING, FAILED } state;
static struct problem failure;
static uint64_t event_count;
static int process, row_count;
static _Thread_local int thread;

// Traces of ranks on several nodes can be joined, because each has its rank in place of a process ID.
static bool open_trace(bool is_child) {
    state = FAILED;
    if (!open_trace_file(is_child, &failure)) return false;
    struct rank rank = read_rank();
    char name[256];
    process = rank.count > 1 && !is_child ? rank.number + 1 : getpid();
    (void)snprintf(name, sizeof name, rank.count > 1 ? "%.200s, rank %d" : "%.200s", program_invocation_short_name,
                   rank.number);
    put_json("\n{\"ph\":\"M\",\"pid\":%d,\"tid\":0,\"name\":\"process_name\",\"args\":{\"name\":", process);
    put_json_string(name);
    put_json("}}");
    if (write_events(true, &failure)) state = WRITING;
    return state == WRITING;
}

bool start_trace(const char *setting, size_t length, bool is_child, struct problem *problem) {
    if (name_trace_file(setting, length, &failure) && open_trace(is_child)) return true;
    *problem = failure;
    return false;
}

// Leaves the event open at its name.
static bool begin_event(char phase, int row) {
    if (state == NOT_OPEN) open_trace(true);
    if (state != WRITING || ++event_count > MOST_EVENTS) return false;
    if (!thread) thread = gettid();
    put_json(",\n{\"ph\":\"%c\",\"pid\":%d,\"tid\":%d,\"name\":", phase, process,
             row == THREADS_OWN_ROW ? thread : row);
    return true;
}

// Closes its arguments too.
static void end_event(void) {
    put_json("}}");
    if (!write_events(false, &failure)) state = FAILED;
}

int new_trace_row(const hd_device *device, int queue_number) {
    int row = FIRST_QUEUE_ROW + row_count++;
    if (!begin_event('M', row)) return row;
    put_json("\"thread_name\",\"args\":{\"name\":\"%s:%d queue %d\"", device->properties.backend,
             device->properties.index, queue_number);
    end_event();
    return row;
}

void trace_span(const struct entry *entry, int row, int64_t start, int64_t end, size_t bytes) {
    static const char *const categories[ENTRY_KIND_COUNT] = {"kernel", "copy", "wait", "region"};
    const struct entry_key *key = &entry->key;
    if (!begin_event('X', row)) return;
    put_json_string(entry->label);
    put_json(",\"cat\":\"%s\",\"ts\":" TIME ",\"dur\":" TIME ",\"args\":{", categories[key->kind], TIME_OF(start),
             TIME_OF(end - start));
    if (key->device) {
        put_json("\"device\":\"%s:%d\"", key->device->properties.backend, key->device->properties.index);
        if (bytes) put_json(",\"bytes\":%zu", bytes);
    }
    end_event();
}

void trace_memory(const hd_device *device, const char *space, size_t bytes) {
    if (!begin_event('C', THREADS_OWN_ROW)) return;
    int64_t now = profile_clock();
    put_json("\"%s:%d %s memory\",\"ts\":" TIME ",\"args\":{\"bytes\":%zu", device->properties.backend,
             device->properties.index, space, TIME_OF(now), bytes);
    end_event();
}

void finish_trace(void) {
    if (state == WRITING && !write_events(true, &failure)) state = FAILED;
    if (state == FAILED) (void)fprintf(stderr, "heddle: %s; the trace is incomplete\n", failure.message);
    else if (event_count > MOST_EVENTS)
        (void)fprintf(stderr, "heddle: the trace is in %s; it has the first %d of %" PRIu64 " events\n",
                      trace_file_path(), MOST_EVENTS, event_count);
    else if (state == WRITING) (void)fprintf(stderr, "heddle: the trace is in %s\n", trace_file_path());
    close_trace_file();
}

void leave_trace_to_parent(void) {
    if (state == NO_TRACE) return;
    close_trace_file();
    state = NOT_OPEN;
    event_count = 0;
    thread = 0;
}
