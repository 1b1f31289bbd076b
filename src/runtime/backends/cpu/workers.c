// A worker spins on the announcement of jobs for a while, then sleeps.
//
// A job that is expected to be short wakes nobody, but the expectation can be wrong. So worker 1 keeps watch: while
// jobs keep coming it only dozes, and when it finds the same job twice it calls in everyone.
#include "workers.h"

#include <pthread.h>
#include <signal.h>

#include "cores.h"
#include "shares.h"

enum {
    WATCHER = 1,
    WATCH_PERIOD = MILLISECOND,
    WATCH_PERIODS = 20,             // without a new job, before the watcher sleeps too
    YIELD_AFTER = 40 * MICROSECOND, // so that launches in a tight loop never meet a system call
    CALLER_SPIN_TIME = 200 * MICROSECOND,
    SPINS_PER_CLOCK = 32,
    WAKE_FAN_OUT = 4,
    MIN_STACK_BYTES = 8 << 20,
};

// An announcement is a serial number, this flag and the count of shares.
enum { SHARE_COUNT_MASK = 0x7fff, WAKE_SLEEPERS = 0x8000, NEXT_SERIAL = 0x10000 };

enum worker_state { AWAKE, DOZING, ASLEEP };

static struct worker {
    OWN_LINE _Atomic uint32_t state;
    pthread_t thread;
} workers[MAX_THREADS];

static struct {
    OWN_LINE int threads, cores;
    OWN_LINE _Atomic uint64_t announcement;
    atomic_bool is_dismissed;
    OWN_LINE _Atomic uint32_t pieces_done; // by workers, ever, modulo 2^32
    atomic_bool caller_sleeps;
    OWN_LINE _Atomic uint64_t reservations; // odd while a caller has the workers; it guards the rest
    uint32_t pieces_awaited;
    bool started;
    int running; // the workers that could be started
} team;

void configure_workers(int threads, int cores) {
    team.threads = threads;
    team.cores = cores < threads ? cores : threads;
}

static void wake_worker(int index) {
    _Atomic uint32_t *state = &workers[index].state;
    if (*state != AWAKE && atomic_exchange(state, AWAKE) != AWAKE) futex_wake(state);
}

// Workers wake one another in a tree, so that no thread makes many system calls.
static void wake_children(int index, int share_count) {
    for (int child = index * WAKE_FAN_OUT + 1; child <= (index + 1) * WAKE_FAN_OUT && child < share_count; child++)
        wake_worker(child);
}

// Gives false, and does nothing, if `old` is no longer the latest.
static bool announce_after(uint64_t old, int share_count, bool wake) {
    uint64_t news = (old / NEXT_SERIAL + 1) * NEXT_SERIAL | (uint64_t)share_count | (wake ? WAKE_SLEEPERS : 0);
    return atomic_compare_exchange_strong(&team.announcement, &old, news);
}

static void announce(int share_count, bool wake) {
    while (!announce_after(atomic_load_explicit(&team.announcement, memory_order_relaxed), share_count, wake)) {
    }
}

void call_workers(int share_count, bool wake) {
    if (share_count > 1) announce(share_count, wake);
    if (wake) wake_children(0, share_count);
    if (workers[WATCHER].state == ASLEEP) wake_worker(WATCHER);
}

static void report_pieces(uint32_t count) {
    if (!count) return;
    team.pieces_done += count;
    if (team.caller_sleeps) futex_wake(&team.pieces_done);
}

// Empties its own share and then the others, unless a newer announcement comes first. Gives whether it found work.
static bool help(int index, uint64_t announcement, struct buffer *scratch) {
    int share_count = (int)(announcement & SHARE_COUNT_MASK);
    if (announcement & WAKE_SLEEPERS) wake_children(index, share_count);
    bool others_missing = team.cores > 2 && (share_count < team.cores || !(announcement & WAKE_SLEEPERS));
    int64_t watch_until = index == WATCHER && others_missing ? nanoseconds() + WATCH_PERIOD : 0;

    bool found = false;
    for (int k = 0; k < share_count && team.announcement == announcement; k++) {
        int share = index + k < share_count ? index + k : index + k - share_count;
        uint32_t done = 0;
        for (struct chunk chunk; take_chunk(share, k == 0, &chunk);) {
            // Or the result would depend on which thread took which piece.
            if (float_mode() != chunk.job->float_mode) set_float_mode(chunk.job->float_mode);
            done += run_chunk(chunk, scratch);
            if (watch_until && nanoseconds() > watch_until) {
                announce(team.cores > share_count ? team.cores : share_count, true);
                break;
            }
        }
        report_pieces(done);
        found |= done > 0;
    }
    return found;
}

// Gives whether a new announcement came in time. Yielding lets the caller run if it was put on the same core.
static bool spin_for_news(uint64_t seen, int64_t idle_since) {
    for (;;) {
        for (int k = 0; k < SPINS_PER_CLOCK; k++) {
            if (team.announcement != seen) return true;
            spin_pause();
        }
        int64_t idle = nanoseconds() - idle_since;
        if (idle > WORKER_SPIN_TIME) return false;
        if (idle > YIELD_AFTER) sched_yield();
    }
}

// The state is stored before the last look, and a caller reads it after its own stores, so one sees the other.
static void sleep_for_news(int index, uint64_t seen) {
    _Atomic uint32_t *state = &workers[index].state;
    *state = ASLEEP;
    if (team.announcement == seen) futex_wait(state, ASLEEP, NULL);
    *state = AWAKE;
}

static void watch_for_news(uint64_t seen) {
    _Atomic uint32_t *state = &workers[WATCHER].state;
    for (int quiet_periods = 0; team.announcement == seen;) {
        uint64_t reservations = team.reservations;
        uint32_t depth = quiet_periods < WATCH_PERIODS ? DOZING : ASLEEP;
        *state = depth;
        if (team.announcement == seen && team.reservations == reservations)
            futex_wait(state, depth, depth == DOZING ? &(struct timespec){.tv_nsec = WATCH_PERIOD} : NULL);
        bool was_woken = atomic_exchange(state, AWAKE) == AWAKE, same_job = team.reservations == reservations;
        quiet_periods = same_job && !was_woken ? quiet_periods + 1 : 0;
        // The caller may be announcing this job, with more shares than there are cores.
        if (quiet_periods && any_piece_left(1))
            announce_after(seen, team.cores > WATCHER ? team.cores : WATCHER + 1, true);
    }
}

static void *work(void *number) {
    int index = (uint16_t)(uintptr_t)number;
    struct buffer scratch = {0};
    uint64_t seen = 0;
    for (int64_t idle_since = 0;;) {
        uint64_t announcement = team.announcement;
        if (announcement != seen) {
            seen = announcement;
            if (team.is_dismissed) break;
            if (index >= (int)(announcement & SHARE_COUNT_MASK)) continue;
            // Coming upon a short job that is long over is no reason to start spinning.
            if (help(index, announcement, &scratch) || announcement & WAKE_SLEEPERS) idle_since = nanoseconds();
            continue;
        }
        // A thread beyond the cores would spin at the cost of one that has work.
        if (index < team.cores && nanoseconds() - idle_since < WORKER_SPIN_TIME && spin_for_news(seen, idle_since))
            continue;
        if (index == WATCHER) watch_for_news(seen);
        else sleep_for_news(index, seen);
    }
    release_buffer(&scratch);
    return NULL;
}

// A signal for the process must reach one of the program's own threads. One that a kernel causes stays deliverable.
static void block_asynchronous_signals(sigset_t *previous) {
    static const int synchronous[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGSYS, SIGPIPE};
    sigset_t blocked;
    sigfillset(&blocked);
    for (size_t k = 0; k < sizeof synchronous / sizeof *synchronous; k++) sigdelset(&blocked, synchronous[k]);
    pthread_sigmask(SIG_BLOCK, &blocked, previous);
}

// The shares of threads that could not be started are taken by the others.
static void start_workers(void) {
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0) return;
    size_t stack_bytes = 0;
    pthread_attr_getstacksize(&attributes, &stack_bytes);
    if (stack_bytes < MIN_STACK_BYTES) pthread_attr_setstacksize(&attributes, MIN_STACK_BYTES);
    struct affinity affinity;
    bool has_affinity = read_affinity(&affinity);

    sigset_t previous;
    block_asynchronous_signals(&previous);
    for (int index = 1; index < team.threads; index++) {
        pthread_t thread;
        if (pthread_create(&thread, &attributes, work, (void *)(uintptr_t)index) != 0) break;
        if (has_affinity) pthread_setaffinity_np(thread, sizeof affinity, affinity.sets);
        pthread_setname_np(thread, "heddle worker");
        workers[++team.running].thread = thread;
    }
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
    pthread_attr_destroy(&attributes);
}

static bool reserve(void) {
    uint64_t reservations = atomic_load_explicit(&team.reservations, memory_order_relaxed);
    return reservations % 2 == 0 && atomic_compare_exchange_strong(&team.reservations, &reservations, reservations + 1);
}

bool reserve_workers(void) {
    if (!reserve()) return false;
    if (!team.started) {
        team.started = true;
        start_workers();
    }
    return true;
}

void release_workers(void) {
    uint64_t reservations = atomic_load_explicit(&team.reservations, memory_order_relaxed);
    atomic_store_explicit(&team.reservations, reservations + 1, memory_order_release);
}

void await_pieces(uint32_t count, bool spin) {
    uint32_t awaited = team.pieces_awaited += count;
    for (int64_t deadline = 0; spin;) {
        for (int k = 0; k < SPINS_PER_CLOCK; k++) {
            if (team.pieces_done == awaited) return;
            spin_pause();
        }
        int64_t now = nanoseconds();
        if (!deadline) deadline = now + CALLER_SPIN_TIME;
        spin = now < deadline;
    }
    team.caller_sleeps = true;
    for (uint32_t done; (done = team.pieces_done) != awaited;) futex_wait(&team.pieces_done, done, NULL);
    team.caller_sleeps = false;
}

void dismiss_workers(void) {
    if (!reserve()) return;
    team.is_dismissed = true;
    announce(0, false);
    for (int index = 1; index <= team.running; index++) wake_worker(index);
    for (int index = 1; index <= team.running; index++) pthread_join(workers[index].thread, NULL);
    team.running = 0;
    team.is_dismissed = team.started = false;
    release_workers();
}

void forget_workers(void) {
    clear_shares(team.threads);
    for (int index = 0; index < team.threads; index++) workers[index].state = AWAKE;
    team.announcement = team.reservations = 0;
    team.pieces_done = team.pieces_awaited = 0;
    team.caller_sleeps = team.is_dismissed = team.started = false;
    team.running = 0;
}
