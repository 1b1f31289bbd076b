// The state of a launch.
#pragma once

#include "program.h"

#include <setjmp.h>
#include <wchar.h>

enum { MAX_WARPS = 32, BARRIERS = 16, RESIDENT_BLOCKS = 3, KNOWN_RANGES = 16, WATCHED_ADDRESSES = 4096 };

struct thread {
    const struct operation *at; // what it runs next, or waits in
    uint64_t *slots;            // followed by its local memory; NULL until it first runs
};

// Sets of lanes and of warps are bit masks.
struct warp {
    struct block *block;
    unsigned number;
    uint32_t present, live, ready, meeting, at_barrier;
    uint32_t masks[WARP_SIZE]; // of the lanes that are meeting
    struct thread threads[WARP_SIZE];
};

struct barrier {
    const struct operation *first; // to arrive
    uint32_t threads;              // that it asked for
    uint32_t arrived, waiting;
};

struct block {
    uint32_t index[3];
    uint32_t live, ready;
    char *shared;
    struct barrier barriers[BARRIERS];
    struct warp warps[MAX_WARPS];
};

struct window {
    uint64_t start, bytes;
    char *host;
};

struct known_range {
    struct window window;
    bool constant;
};

struct run {
    const struct program *program;
    const struct ptx_launch *launch;
    struct ptx_result *result;
    jmp_buf on_fault;
    uint64_t random;

    struct warp *warp; // the one that runs
    unsigned lane;

    struct window *sites;
    struct known_range known[KNOWN_RANGES];
    unsigned known_count;
    uint64_t *watched;

    uint32_t (*thread_indices)[3];
    uint64_t *first_slots; // what every frame starts with
    size_t local_offset, frame_bytes;
    uint64_t **free_frames;
    unsigned free_count;
    struct block *blocks;
};

#define FOR_EACH_BIT(bit, set)                                                                                         \
    for (uint32_t bit, bit##_left = (set); bit##_left && (bit = __builtin_ctz(bit##_left), true);                      \
         bit##_left &= bit##_left - 1)

// SplitMix64.
static inline uint64_t draw(struct run *run) {
    uint64_t bits = run->random += 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return bits ^ bits >> 31;
}

// A NaN as a float and, twice over, as a double; an illegal address; and true or false by chance.
static inline uint32_t poison_word(struct run *run) { return 0xfffa5a00 | (draw(run) & 0xff); }

static inline void poison(struct run *run, void *memory, size_t bytes) {
    wmemset(memory, poison_word(run), bytes / sizeof(wchar_t));
}

// Lets waiting lanes go on to their next operation.
static inline void release(struct warp *warp, uint32_t lanes) {
    FOR_EACH_BIT(lane, lanes) warp->threads[lane].at++;
    warp->ready |= lanes;
    warp->block->ready |= 1u << warp->number;
}

static inline unsigned line_of(const struct run *run, const struct operation *operation) {
    return run->program->lines[operation - run->program->operations];
}

// Ends the launch, blaming the thread that runs.
__attribute__((noreturn, format(printf, 4, 5))) void ptx_fault(struct run *run, const struct operation *operation,
                                                               enum ptx_fault fault, const char *format, ...);

// Runs a thread until it has used its fuel, which jumps and memory accesses burn, or comes to an operation that
// concerns other threads.
enum stop { STOP_PREEMPTED, STOP_MEETING, STOP_BARRIER, STOP_EXIT };
enum stop ptx_execute(struct run *run, struct thread *thread, int fuel);

// Where an access is kept on the host, when its site does not know.
char *ptx_locate(struct run *run, const struct operation *operation, uint64_t address, unsigned bytes);
void ptx_misaligned(struct run *run, const struct operation *operation, uint64_t address, unsigned bytes)
    __attribute__((noreturn));
uint64_t ptx_atomic(const struct operation *operation, uint64_t address, char *host, uint64_t b, uint64_t c);

// Each is called when the thread that runs has arrived, or has exited.
void ptx_meet(struct run *run);
void ptx_excuse_from_meetings(struct run *run);
void ptx_arrive_at_barrier(struct run *run);
void ptx_excuse_from_barriers(struct run *run);
void ptx_report_deadlock(struct run *run, struct block *block) __attribute__((noreturn));
