// Barriers and warp syncs are followed exactly. For fences and atomics, a warp has one time in place of a vector clock:
// it is ordered after all that was published up to the latest atomic write that it has read. That never misses an
// order, and may see one where two unrelated atomics follow fences.
#include "order.h"

#include "mistakes.h"
#include "run.h"

// What a fence covers: the accesses of the thread, of its warp and of its block before these times.
struct fence {
    uint64_t thread, warp, block;
};

// The first atomic write after a fence.
struct publication {
    uint64_t time, unit_start, rank;
    struct fence fence;
};

struct thread_order {
    struct fence fence;
    bool is_published;
    uint64_t synced;   // its latest warp sync
    uint64_t acquired; // kept in the warp's first lane
};

// From here on, one unit starts at each tick, counting down. The last one before the next entry may take many.
struct unit_entry {
    uint64_t time;
    int64_t unit, previous;
};

struct moment moment = {.tick = 1};

static uint64_t barrier_time, latest_fence;
static struct thread_order *threads;
// For each thread and each lane of its warp, the time before which that lane's accesses are ordered.
static uint64_t *lane_times;

static struct publication *publications;
static size_t publication_count, publication_capacity;
static struct unit_entry *unit_log;
static size_t entry_count, entry_capacity;

static int bits_for(uint64_t count) { return count > 1 ? 64 - __builtin_clzll(count - 1) : 0; }

static void *zeros_for_run(size_t bytes) { return memset(memory_for_run(bytes), 0, bytes); }

void prepare_order(bool leaves_marks) {
    int site_bits = bits_for(running.code->site_count);
    uint64_t tick = UINT64_C(1) << (site_bits + bits_for(running.thread_count));
    uint64_t start = rounded_up(moment.now + moment.tick, tick);
    moment = (struct moment){.now = start,
                             .tick = tick,
                             .rank_mask = tick - (UINT64_C(1) << site_bits),
                             .site_bits = site_bits,
                             .kernel_start = start,
                             .leaves_marks = leaves_marks};
    threads = zeros_for_run(running.thread_count * sizeof *threads);
    lane_times = NULL;
    publication_count = entry_count = 0;
}

static uint64_t rank_of(uint64_t mark) { return (mark & moment.rank_mask) >> moment.site_bits; }
static uint64_t warp_of(uint64_t rank) { return rank & -running.warp_size; }
static uint64_t larger(uint64_t a, uint64_t b) { return a > b ? a : b; }

static uint64_t advance(void) {
    moment.own += moment.tick;
    return moment.now += moment.tick;
}

void note_unit(int64_t unit) {
    if (!moment.leaves_marks) return;
    for (uint64_t rank = 0; moment.has_fences && rank < running.thread_count; rank++)
        threads[rank] = (struct thread_order){0};
    struct unit_entry *grown = with_room(unit_log, entry_count, &entry_capacity, sizeof *unit_log);
    if (!grown) stop_for_lack_of_memory();
    unit_log = grown;
    unit_log[entry_count++] = (struct unit_entry){moment.now, unit, moment.next_unit + 1};
}

void locate_mark(uint64_t mark, int64_t *index) {
    size_t k = entry_count - 1;
    while (unit_log[k].time > mark) k--;
    int64_t unit = unit_log[k].unit - (int64_t)((mark - unit_log[k].time) / moment.tick);
    int64_t last = k + 1 < entry_count ? unit_log[k + 1].previous : moment.next_unit + 1;
    locate_unit(unit > last ? unit : last, index);
    if (running.launch->kernel->kind == HD_KERNEL_LAUNCH) locate_thread(rank_of(mark), index);
}

static void set_fence(struct thread_order *thread) {
    thread->fence = (struct fence){moment.now, thread->synced, barrier_time};
    thread->is_published = false;
}

void hd_impl_check_fence(void) {
    if (running.is_combining || !moment.leaves_marks) return;
    latest_fence = advance();
    moment.has_fences = true;
    set_fence(&threads[rank_of(moment.own)]);
}

// A fence before a barrier or a warp sync counts for all who meet there: one of them often makes the atomic write.
void order_block(void) {
    bool is_fenced = latest_fence > larger(barrier_time, moment.unit_start);
    barrier_time = advance();
    if (!moment.has_fences) return;
    uint64_t acquired = 0;
    for (uint64_t rank = 0; rank < running.thread_count; rank++) acquired = larger(acquired, threads[rank].acquired);
    for (uint64_t rank = 0; rank < running.thread_count; rank++) {
        threads[rank].acquired = acquired;
        if (is_fenced) set_fence(&threads[rank]);
    }
}

void order_lanes(uint64_t first, uint64_t mask) {
    uint64_t width = running.warp_size, merged[HD_MAX_WARP_SIZE] = {0}, now = advance();
    bool is_fenced = false;
    if (!lane_times) lane_times = zeros_for_run(running.thread_count * width * sizeof *lane_times);
    for (uint64_t lane = 0; lane < width; lane++) {
        if (!(mask >> lane & 1)) continue;
        for (uint64_t k = 0; k < width; k++) merged[k] = larger(merged[k], lane_times[(first + lane) * width + k]);
        merged[lane] = now;
        is_fenced |= threads[first + lane].fence.thread > threads[first + lane].synced;
    }
    for (uint64_t lane = 0; lane < width; lane++) {
        if (!(mask >> lane & 1)) continue;
        memcpy(&lane_times[(first + lane) * width], merged, width * sizeof *merged);
        threads[first + lane].synced = now;
        if (is_fenced) set_fence(&threads[first + lane]);
    }
}

void acquire_from(uint64_t mark) {
    struct thread_order *warp = &threads[warp_of(rank_of(moment.own))];
    warp->acquired = larger(warp->acquired, mark);
}

void publish_fenced(void) {
    uint64_t rank = rank_of(moment.own);
    struct thread_order *thread = &threads[rank];
    if (!thread->fence.thread || thread->is_published) return;
    struct publication *grown = with_room(publications, publication_count, &publication_capacity, sizeof *grown);
    if (!grown) stop_for_lack_of_memory();
    publications = grown;
    publications[publication_count++] = (struct publication){advance(), moment.unit_start, rank, thread->fence};
    thread->is_published = true;
}

static bool covers(const struct publication *publication, uint64_t mark) {
    uint64_t rank = rank_of(mark);
    return mark < publication->fence.block || (rank == publication->rank && mark < publication->fence.thread) ||
           (warp_of(rank) == warp_of(publication->rank) && mark < publication->fence.warp);
}

static bool is_published_by(uint64_t mark, uint64_t time) {
    size_t low = 0, high = publication_count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (publications[middle].time <= mark) low = middle + 1;
        else high = middle;
    }
    for (; low < publication_count && publications[low].time <= time && publications[low].unit_start <= mark; low++)
        if (covers(&publications[low], mark)) return true;
    return false;
}

bool is_ordered_across_threads(uint64_t mark) {
    uint64_t own = rank_of(moment.own), other = rank_of(mark), width = running.warp_size;
    if (mark >= moment.unit_start && (mark < barrier_time || (lane_times && warp_of(own) == warp_of(other) &&
                                                              mark < lane_times[own * width + (other & (width - 1))])))
        return true;
    return moment.has_fences && is_published_by(mark, threads[warp_of(own)].acquired);
}
