// The calling thread's part in a job: judging from its history how many threads it is worth, and running it.
#include "job.h"

#include <string.h>

#include "handover.h"
#include "shares.h"
#include "workers.h"

// Times are of one thread doing the whole job. Measured on two cores of an AMD EPYC (Zen 3) under KVM: a cache line
// goes to the other core and back in 0.12 us, a shared job makes several such trips, and waking a sleeper costs the
// caller 4 to 7 us and takes 25 us. A job of 3 us took about as long shared as alone.
enum {
    SHARE_TIME = 1500,                     // the least that is worth a thread
    PIECE_TIME = 500,                      // about as fine as threads can be balanced
    COSTLY_PIECE_TIME = 200 * MICROSECOND, // for a job whose runs are costly
    WAKE_TIME = 100 * MICROSECOND,         // the least that is worth waking sleepers
    OVERSUBSCRIBE_TIME = 2 * MILLISECOND,  // of each thread, before threads beyond the cores are used
    UNKNOWN_TIME = 1000 * MILLISECOND,     // assumed of a job that has no history
    MIN_PIECES_PER_SHARE = 4,
    MAX_PIECES_PER_SHARE = 4096,
    PIECES_OF_SHORT_JOB = 8, // so that help can still come if it is not short after all
};

static int thread_count = 1, core_count = 1;

// A run of jobs that follow one another closely is worth waking sleepers for, though no single one is.
static struct {
    OWN_LINE int64_t end, time;
} streak;

void configure_team(int threads, int cores) {
    thread_count = threads;
    core_count = cores < threads ? cores : threads;
    configure_workers(threads, cores);
}

int team_cores(void) { return core_count; }

static int64_t clamp(int64_t value, int64_t low, int64_t high) {
    if (value > high) value = high;
    return value < low ? low : value;
}

// The history is a double: nanoseconds for each unit of size.
static double past_rate(const struct job *job) {
    uint64_t bits = __atomic_load_n(job->history, __ATOMIC_RELAXED);
    double rate;
    memcpy(&rate, &bits, sizeof rate);
    return rate;
}

// It rises at once and falls by halves, because running a long job alone costs far more than sharing a short one.
static void remember(const struct job *job, double time) {
    double rate = (time + 1) / job->size, decayed = past_rate(job) / 2;
    if (rate < decayed) rate = decayed;
    uint64_t bits;
    memcpy(&bits, &rate, sizeof bits);
    __atomic_store_n(job->history, bits, __ATOMIC_RELAXED);
}

void plan_job(struct job *job, uint32_t max_pieces) {
    int64_t pieces = 1;
    double expected = past_rate(job) * job->size;
    // Keeping the way open for help would more than double the time of a loop of 100 iterations.
    bool is_surely_short = job->has_steady_cost && expected > 0 && expected < 2 * SHARE_TIME;
    if (job->item_count > 1 && thread_count > 1 && !is_surely_short) {
        job->expected = expected > 0 && expected < UNKNOWN_TIME ? (int64_t)expected : UNKNOWN_TIME;
        int64_t threads = clamp(job->expected / OVERSUBSCRIBE_TIME, core_count, thread_count);
        if (job->expected == UNKNOWN_TIME) threads = thread_count;
        int64_t shares = clamp(job->expected / SHARE_TIME, 1, clamp(job->item_count, 1, threads));
        pieces = clamp(job->expected / (job->has_costly_runs ? COSTLY_PIECE_TIME : PIECE_TIME),
                       shares * MIN_PIECES_PER_SHARE, clamp(max_pieces, 1, shares * MAX_PIECES_PER_SHARE));
        if (shares == 1) pieces = PIECES_OF_SHORT_JOB;
        job->share_count = (int)shares;
        job->float_mode = float_mode();
    }
    // The least power of two that gives no more pieces than that.
    uint64_t last_item = (uint64_t)job->item_count - 1, quotient = last_item / (uint64_t)pieces;
    job->piece_shift = quotient ? 64 - __builtin_clzll(quotient) : 0;
    job->piece_count = (uint32_t)(last_item >> job->piece_shift) + 1;
}

// While another caller has the workers, this one goes on alone. Gives the first piece that is left.
static uint32_t run_until_workers_are_free(struct job *job, struct buffer *scratch) {
    uint32_t next = 0;
    while (next < job->piece_count && !reserve_workers())
        next += run_chunk((struct chunk){job, next, next + chunk_size(job->piece_count - next)}, scratch);
    return next;
}

static bool is_worth_waking(const struct job *job, int64_t now) {
    if (job->share_count == 1) return false;
    streak.time = job->expected + (now - streak.end < WORKER_SPIN_TIME ? streak.time : 0);
    if (streak.time < WAKE_TIME) return false;
    streak.time = WAKE_TIME;
    return true;
}

void run_job(struct job *job, struct buffer *scratch) {
    if (job->piece_count == 1) {
        job->run(job, scratch, 0, job->item_count);
        return;
    }
    uint32_t first = run_until_workers_are_free(job, scratch), dealt = job->piece_count - first, own = 0;
    if (!dealt) return;

    int64_t start = nanoseconds();
    deal_shares(job, first);
    bool wake = is_worth_waking(job, start);
    call_workers(job->share_count, wake);
    for (int share = 0; share < job->share_count; share++)
        for (struct chunk chunk; take_chunk(share, share == 0, &chunk);) own += run_chunk(chunk, scratch);
    if (own < dealt) await_pieces(dealt - own, job->share_count <= core_count);
    take_over(job);
    int64_t end = nanoseconds();
    if (job->share_count > 1) streak.end = end;
    release_workers();

    // Had there been no help, the whole would have taken longer by this factor.
    double speed_up = own && dealt < own * (uint64_t)core_count ? (double)dealt / own : core_count;
    if (!job->stopped) remember(job, (double)(end - start) * speed_up * job->piece_count / dealt);
}
