// Takes an algorithm to the device that owns its ranges, and passes any other range through a buffer there.
#include <heddle/impl/work.h>
#include <limits.h>

#include "devices.h"
#include "profile/profile.h"
#include "queues.h"
#include "whereabouts.h"

enum {
    MOST_TEMPORARIES = 8,
    // Copying this much to a GPU takes many times as long as a launch.
    BUFFER_BYTES = 4 << 20,
    SHORT_PIECE_LENGTH = 1 << 30,
    // Each piece of a search costs a launch and a wait. On the CPU they grow quickly from the first size to the usual
    // one, and are later a fraction of what has been read. On a GPU they double what has been read.
    FIRST_SEARCH_BYTES = 4 << 10,
    CPU_SEARCH_BYTES = 512 << 10,
    CPU_SEARCH_FRACTION = 8,
    GPU_SEARCH_BYTES = 32 << 20,
};

struct __attribute__((may_alias)) state {
    hd_queue *own; // the thread's current queue; NULL before the first piece
    void *buffers[HD_IMPL_MOST_RANGES], *temporaries[MOST_TEMPORARIES];
    struct call outer_call;
    long buffer_length, appended;
    bool must_wait;
};
_Static_assert(sizeof(struct state) <= sizeof((struct hd_impl_work){0}.state), "the state fits its room");

#define EACH_RANGE(k, work) for (int k = 0; k < HD_IMPL_MOST_RANGES && (work)->ranges[k].element_bytes; k++)

static long least(long a, long b) { return a < b ? a : b; }
static struct state *state_of(struct hd_impl_work *work) { return (struct state *)work->state; }
static struct place place_of(const struct hd_impl_work *work) { return (struct place){work->file, work->line}; }

static bool check_range(const struct hd_impl_work *work, struct hd_impl_range range, struct whereabouts found,
                        struct problem *problem) {
    if (!work->n) return true;
    long n = range.access == HD_IMPL_TABULATES ? work->table_length : work->n;
    size_t bytes = hd_impl_array_bytes(range.element_bytes, range.access == HD_IMPL_APPENDS ? 0 : n);
    if (!range.start)
        return fail(problem, HD_ERROR_INVALID, "%s: the pointer is null, and the count is not 0", work->name);
    if (bytes > PTRDIFF_MAX)
        return fail(problem, HD_ERROR_INVALID, "%s: no memory can hold %ld elements; is the count right?", work->name,
                    n);
    if (!found.owner) return true;
    if (!found.live) fail(problem, HD_ERROR_INVALID, "%s: %p lies in freed memory", work->name, range.start);
    else if (found.offset <= found.bytes && bytes <= found.bytes - found.offset) return true;
    else
        fail(problem, HD_ERROR_INVALID,
             "%s: the range is out of bounds: %ld elements of %zu bytes at offset %td of an allocation of %zu",
             work->name, n, range.element_bytes, (ptrdiff_t)found.offset, found.bytes);
    return add_origin(found.made, problem);
}

static bool clash(struct hd_impl_range to, struct hd_impl_range from, size_t n) {
    uintptr_t ahead = (uintptr_t)to.start - (uintptr_t)from.start;
    if (to.access != HD_IMPL_WRITES || from.access != HD_IMPL_READS) return false;
    if (!ahead && to.element_bytes == from.element_bytes) return false;
    return ahead < n * from.element_bytes || -ahead < n * to.element_bytes;
}

// Also finds each range's owner, and the room for appending.
static bool check_ranges(struct hd_impl_work *work, hd_device **owners, struct problem *problem) {
    work->room = LONG_MAX;
    EACH_RANGE(k, work) {
        struct hd_impl_range range = work->ranges[k];
        struct whereabouts found = locate((uintptr_t)range.start);
        if (!check_range(work, range, found, problem)) return false;
        owners[k] = found.owner;
        size_t room = (found.bytes - found.offset) / range.element_bytes;
        if (found.owner && range.access == HD_IMPL_APPENDS && room < (size_t)work->room) work->room = (long)room;
    }
    EACH_RANGE(k, work)
        if (clash(work->ranges[0], work->ranges[k], (size_t)work->n))
            return fail(problem, HD_ERROR_INVALID,
                        "%s: the destination overlaps the source; they must be the same elements, or apart",
                        work->name);
    return true;
}

// What the host can reach goes to a device, never the other way. Between two devices, the current one wins.
static int claim(const hd_device *owner, const hd_device *host, const hd_queue *own) {
    if (!owner) return 0;
    if (owner == host) return 1;
    return owner == own->device ? 3 : 2;
}

static void *allocate(struct hd_impl_work *work, size_t bytes) {
    void *memory = hd_impl_malloc(bytes, HD_DEVICE, work->file, work->line);
    if (memory || served_call.is_refused) return memory;
    struct problem problem;
    fail(&problem, HD_ERROR_OUT_OF_MEMORY, "%s: out of memory: it needs %zu more bytes on the %s device", work->name,
         bytes, served_call.queue->device->properties.backend);
    report(&problem, place_of(work));
    return NULL;
}

static long elements_in(const struct hd_impl_work *work, size_t bytes) {
    size_t widest = 1;
    EACH_RANGE(k, work)
        if (work->ranges[k].element_bytes > widest) widest = work->ranges[k].element_bytes;
    return widest >= bytes ? 1 : 1L << (63 - __builtin_clzl(bytes / widest));
}

static void add_buffer(struct hd_impl_work *work, int k, hd_device *owner) {
    struct state *state = state_of(work);
    long length = work->table_length;
    if (work->ranges[k].access != HD_IMPL_TABULATES)
        length = state->buffer_length =
            work->manner & HD_IMPL_AT_ONCE ? work->n : least(work->n, elements_in(work, BUFFER_BYTES));
    state->buffers[k] = allocate(work, (size_t)length * work->ranges[k].element_bytes);
    if (!owner) return;
    // The owner's work is in no order with the copies.
    wait_for(owner == state->own->device ? state->own : owner->default_queue, place_of(work));
    state->must_wait = true;
}

static bool begin(struct hd_impl_work *work) {
    struct state *state = state_of(work);
    struct problem problem;
    hd_queue *own = current_queue(place_of(work));
    if (!own) return false;
    hd_device *host = host_device(&problem), *device = NULL, *owners[HD_IMPL_MOST_RANGES];
    if (!check_ranges(work, owners, &problem)) {
        report(&problem, place_of(work));
        return false;
    }
    EACH_RANGE(k, work)
        if (claim(owners[k], host, own) > claim(device, host, own)) device = owners[k];

    state->own = own;
    hd_queue *queue = !device ? unordered_queue() : device == own->device ? own : device->default_queue;
    // Another device works in its default queue, and the host keeps that in the order of its own by waiting.
    bool is_elsewhere = device && device != own->device;
    // An answer comes after this thread's earlier work, which on the CPU is already done.
    bool follows_queue = !device && own->device != host && work->manner & HD_IMPL_ANSWERS;
    if (is_elsewhere || follows_queue) wait_for(own, place_of(work));
    state->must_wait = is_elsewhere;
    state->outer_call = served_call;
    served_call = (struct call){.place = place_of(work), .queue = queue};
    if (profile_is_on) profile_algorithm_begins(queue, work->name, place_of(work));
    work->is_on_cpu = queue->device == host;
    work->compute_units = queue->device->properties.compute_units;
    EACH_RANGE(k, work)
        if (work->n && !work->is_on_cpu && owners[k] != device && !served_call.is_refused)
            add_buffer(work, k, owners[k]);
    return true;
}

static char *place_in_range(struct hd_impl_work *work, int k) {
    struct hd_impl_range range = work->ranges[k];
    if (range.access == HD_IMPL_TABULATES) return (char *)range.start;
    long index = range.access == HD_IMPL_APPENDS ? state_of(work)->appended : work->first;
    return (char *)range.start + (size_t)index * range.element_bytes;
}

static void refuse_overflow(struct hd_impl_work *work) {
    struct problem problem;
    long before = state_of(work)->appended;
    fail(&problem, HD_ERROR_INVALID,
         "%s: the destination is out of bounds: it needs at least %ld elements, and its allocation has room for %ld",
         work->name, before + work->appended, before + work->room);
    report(&problem, place_of(work));
}

static void finish_piece(struct hd_impl_work *work) {
    struct state *state = state_of(work);
    if (work->appended > work->room) refuse_overflow(work);
    EACH_RANGE(k, work) {
        struct hd_impl_range range = work->ranges[k];
        long count = range.access == HD_IMPL_APPENDS ? work->appended : work->count;
        if (range.access == HD_IMPL_TABULATES) count = work->first + work->count == work->n ? work->table_length : 0;
        if (state->buffers[k] && range.access != HD_IMPL_READS)
            hd_impl_memcpy(place_in_range(work, k), state->buffers[k], (size_t)count * range.element_bytes, work->file,
                           work->line);
    }
    state->appended += work->appended;
    work->room -= work->appended;
    work->appended = 0;
    work->first += work->count;
}

static long search_length(const struct hd_impl_work *work) {
    if (!work->is_on_cpu) return work->first ? work->first : elements_in(work, GPU_SEARCH_BYTES);
    long usual = elements_in(work, CPU_SEARCH_BYTES);
    if (work->first < usual) return work->first ? 3 * work->first : elements_in(work, FIRST_SEARCH_BYTES);
    return (work->first / CPU_SEARCH_FRACTION / usual + 1) * usual;
}

static long piece_length(struct hd_impl_work *work) {
    long length = work->n - work->first, buffer_length = state_of(work)->buffer_length;
    bool searches = work->manner == HD_IMPL_SEARCHES;
    if (searches) length = least(length, search_length(work));
    if (searches || work->manner & HD_IMPL_SHORT_PIECES) length = least(length, SHORT_PIECE_LENGTH);
    return buffer_length ? least(length, buffer_length) : length;
}

static void prepare_piece(struct hd_impl_work *work) {
    work->count = piece_length(work);
    EACH_RANGE(k, work) {
        void *buffer = state_of(work)->buffers[k];
        work->at[k] = buffer ? buffer : place_in_range(work, k);
        if (buffer && work->ranges[k].access & HD_IMPL_READS)
            hd_impl_memcpy(buffer, place_in_range(work, k), (size_t)work->count * work->ranges[k].element_bytes,
                           work->file, work->line);
    }
}

static void end(struct hd_impl_work *work) {
    struct state *state = state_of(work);
    if (state->must_wait || (work->manner & HD_IMPL_ANSWERS && !served_call.has_waited))
        wait_for(served_call.queue, place_of(work));
    for (int k = 0; k < HD_IMPL_MOST_RANGES; k++) hd_impl_free(state->buffers[k], work->file, work->line);
    for (int k = 0; k < MOST_TEMPORARIES; k++) hd_impl_free(state->temporaries[k], work->file, work->line);
    if (profile_is_on) profile_algorithm_ends();
    served_call = state->outer_call;
}

bool hd_impl_next_piece(struct hd_impl_work *work) {
    struct state *state = state_of(work);
    if (!state->own && !begin(work)) return false;
    if (work->count && !served_call.is_refused) finish_piece(work);
    bool goes_on = work->first < work->n && !work->is_done && !served_call.is_refused;
    if (goes_on) prepare_piece(work);
    else end(work);
    return goes_on;
}

void *hd_impl_temporary(struct hd_impl_work *work, size_t bytes) {
    struct state *state = state_of(work);
    for (int k = 0; k < MOST_TEMPORARIES && !served_call.is_refused; k++)
        if (!state->temporaries[k]) return state->temporaries[k] = allocate(work, bytes);
    if (!served_call.is_refused) hd_impl_invalid("an algorithm asked for too many temporaries", work->file, work->line);
    return NULL;
}

bool hd_impl_share_device(const void *a, const void *b) {
    struct problem problem;
    hd_device *host = host_device(&problem), *first = locate((uintptr_t)a).owner, *second = locate((uintptr_t)b).owner;
    return (first ? first : host) == (second ? second : host);
}
