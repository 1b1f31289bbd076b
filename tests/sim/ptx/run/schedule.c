// Runs a grid. A few blocks are resident at a time. A random warp of them gets a random number of turns, and each turn
// goes to a random lane, with a random amount of fuel.
#include "run.h"

#include <fenv.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

void ptx_fault(struct run *run, const struct operation *operation, enum ptx_fault fault, const char *format, ...) {
    const uint32_t *block = run->warp->block->index;
    const uint32_t *thread = run->thread_indices[run->warp->number * WARP_SIZE + run->lane];
    char *message = run->result->message;
    int length = snprintf(message, PTX_MESSAGE_BYTES,
                          "%.200s, PTX line %u, block (%u, %u, %u), thread (%u, %u, %u): ", run->program->entry.name,
                          line_of(run, operation), block[0], block[1], block[2], thread[0], thread[1], thread[2]);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message + length, PTX_MESSAGE_BYTES - length, format, arguments);
    va_end(arguments);
    run->result->fault = fault;
    longjmp(run->on_fault, 1);
}

static void *allocate(size_t bytes) {
    void *memory = malloc(bytes + 1);
    if (memory) return memory;
    fputs("the PTX interpreter is out of host memory\n", stderr);
    abort();
}

static void *allocate_zeros(size_t bytes) { return memset(allocate(bytes), 0, bytes); }

static uint64_t volume(const uint32_t size[3]) { return (uint64_t)size[0] * size[1] * size[2]; }

static unsigned warps_per_block(const struct run *run) {
    return (volume(run->launch->block) + WARP_SIZE - 1) / WARP_SIZE;
}

// Rounded up, so that an address and its place on the host are aligned alike.
static size_t static_shared_room(const struct run *run) { return align_up(run->program->entry.shared_bytes, 16); }

static size_t shared_room(const struct run *run) {
    return static_shared_room(run) + align_up(run->launch->dynamic_shared_bytes, 16);
}

static void set_constants(struct run *run) {
    uint64_t *slots = run->first_slots;
    for (unsigned i = 0; i < 3; i++) {
        slots[SLOT_BLOCK_SIZE + i] = run->launch->block[i];
        slots[SLOT_GRID_SIZE + i] = run->launch->grid[i];
    }
    slots[SLOT_DYNAMIC_SHARED_BYTES] = run->launch->dynamic_shared_bytes;
    for (unsigned i = 0; i < run->program->constant_count; i++) {
        const struct constant *constant = &run->program->constants[i];
        uint64_t value = constant->value;
        if (constant->bytes) {
            memcpy(&value, (const char *)run->launch->parameters + constant->value, constant->bytes);
            value = extend_bits(value, 8 * constant->bytes, constant->is_signed);
        }
        slots[constant->slot] = value;
    }
}

static void prepare(struct run *run) {
    const struct program *program = run->program;
    const struct ptx_launch *launch = run->launch;
    run->sites = allocate_zeros(program->site_count * sizeof *run->sites);
    run->sites[SPACE_SHARED] = (struct window){DYNAMIC_SHARED_START - program->entry.shared_bytes,
                                               program->entry.shared_bytes + launch->dynamic_shared_bytes, NULL};
    run->sites[SPACE_LOCAL] = (struct window){LOCAL_START, program->entry.local_bytes, NULL};
    run->sites[SPACE_PARAMETER] =
        (struct window){PARAMETER_START, program->entry.parameter_bytes, (char *)launch->parameters};
    if (program->reads_noncoherently) run->watched = allocate_zeros(WATCHED_ADDRESSES * sizeof *run->watched);

    run->thread_indices = allocate(volume(launch->block) * sizeof *run->thread_indices);
    for (uint32_t z = 0, i = 0; z < launch->block[2]; z++)
        for (uint32_t y = 0; y < launch->block[1]; y++)
            for (uint32_t x = 0; x < launch->block[0]; x++)
                memcpy(run->thread_indices[i++], (uint32_t[]){x, y, z}, sizeof *run->thread_indices);

    run->local_offset = align_up(program->slot_count * sizeof(uint64_t), 16);
    run->frame_bytes = run->local_offset + align_up(program->entry.local_bytes, 16);
    run->first_slots = allocate_zeros(run->local_offset);
    set_constants(run);
    run->free_frames = allocate(RESIDENT_BLOCKS * volume(launch->block) * sizeof *run->free_frames);

    run->blocks = allocate(RESIDENT_BLOCKS * sizeof *run->blocks);
    for (struct block *block = run->blocks; block < run->blocks + RESIDENT_BLOCKS; block++) {
        memset(block, 0, offsetof(struct block, warps) + warps_per_block(run) * sizeof *block->warps);
        block->shared = allocate(shared_room(run));
    }
}

static void clean_up(struct run *run) {
    for (struct block *block = run->blocks; block < run->blocks + RESIDENT_BLOCKS; block++) {
        FOR_EACH_BIT(number, block->live) {
            FOR_EACH_BIT(lane, block->warps[number].live) free(block->warps[number].threads[lane].slots);
        }
        free(block->shared);
    }
    while (run->free_count) free(run->free_frames[--run->free_count]);
    free(run->blocks);
    free(run->free_frames);
    free(run->first_slots);
    free(run->thread_indices);
    free(run->watched);
    free(run->sites);
}

// Permutes [0, count): permutes the numbers below a power of two, again and again until one is in range.
static uint64_t permute(uint64_t number, uint64_t count, uint64_t key) {
    unsigned bits = 64 - __builtin_clzll(count);
    do {
        for (unsigned round = 0; round < 3; round++) {
            number = (number + (key >> 21 * round)) * 0x9e3779b97f4a7c15 & low_bits(bits);
            number ^= number >> (bits + 1) / 2;
        }
    } while (number >= count);
    return number;
}

static void start_block(struct run *run, struct block *block, uint64_t number) {
    for (unsigned i = 0; i < 3; i++) {
        block->index[i] = number % run->launch->grid[i];
        number /= run->launch->grid[i];
    }
    poison(run, block->shared, shared_room(run));
    memset(block->barriers, 0, sizeof block->barriers);
    block->live = block->ready = low_bits(warps_per_block(run));
    FOR_EACH_BIT(i, block->live) {
        struct warp *warp = &block->warps[i];
        warp->block = block;
        warp->number = i;
        warp->present = warp->live = warp->ready = low_bits(volume(run->launch->block) - i * WARP_SIZE);
    }
}

// Frames are reused with their constants in place. Functions poison the rest as they begin.
static void start_thread(struct run *run, struct thread *thread) {
    uint64_t *slots = run->free_count ? run->free_frames[--run->free_count]
                                      : memcpy(allocate(run->frame_bytes), run->first_slots, run->local_offset);
    const struct warp *warp = run->warp;
    for (unsigned i = 0; i < 3; i++) {
        slots[SLOT_THREAD + i] = run->thread_indices[warp->number * WARP_SIZE + run->lane][i];
        slots[SLOT_BLOCK + i] = warp->block->index[i];
    }
    slots[SLOT_LANE] = run->lane;
    slots[SLOT_WARP] = warp->number;
    *thread = (struct thread){run->program->operations + run->program->start, slots};
}

static void end_thread(struct run *run, struct thread *thread) {
    struct warp *warp = run->warp;
    run->free_frames[run->free_count++] = thread->slots;
    thread->slots = NULL;
    warp->live &= ~(1u << run->lane);
    if (!warp->live) warp->block->live &= ~(1u << warp->number);
    if (warp->meeting) ptx_excuse_from_meetings(run);
    if (warp->at_barrier || !warp->live) ptx_excuse_from_barriers(run);
}

static unsigned pick(uint32_t set, uint64_t random) {
    unsigned first = random % 32;
    return (first + __builtin_ctz(set >> first | set << (-first % 32))) % 32;
}

// Often tiny, to interleave closely; otherwise large, so that some run far ahead of others.
static int allowance(uint64_t random) { return 1 + (random >> 2 & (random % 4 ? 255 : 3)); }

static void give_turn(struct run *run, struct warp *warp) {
    uint64_t random = draw(run);
    run->lane = pick(warp->ready, random);
    struct thread *thread = &warp->threads[run->lane];
    if (!thread->slots) start_thread(run, thread);
    run->sites[SPACE_LOCAL].host = (char *)thread->slots + run->local_offset;

    enum stop stop = ptx_execute(run, thread, allowance(random >> 8));
    if (stop == STOP_PREEMPTED) return;
    warp->ready &= ~(1u << run->lane);
    if (stop == STOP_EXIT) end_thread(run, thread);
    else if (stop == STOP_MEETING) ptx_meet(run);
    else ptx_arrive_at_barrier(run);
}

static void advance_block(struct run *run, struct block *block) {
    uint64_t random = draw(run);
    struct warp *warp = run->warp = &block->warps[pick(block->ready, random)];
    run->sites[SPACE_SHARED].host = block->shared + (static_shared_room(run) - run->program->entry.shared_bytes);
    for (int turns = allowance(random >> 8); turns && warp->ready; turns--) give_turn(run, warp);
    if (!warp->ready) block->ready &= ~(1u << warp->number);
    if (block->live && !block->ready) ptx_report_deadlock(run, block);
}

static void run_grid(struct run *run) {
    uint64_t count = volume(run->launch->grid), started = 0, finished = 0, key = draw(run);
    while (finished < count) {
        struct block *block = &run->blocks[draw(run) % RESIDENT_BLOCKS];
        if (!block->live && started < count) start_block(run, block, permute(started++, count, key));
        if (!block->live) continue;
        advance_block(run, block);
        finished += !block->live;
    }
}

static void run_until_fault(struct run *run) {
    if (!setjmp(run->on_fault)) run_grid(run);
}

enum ptx_fault ptx_run(const struct ptx_entry *entry, const struct ptx_launch *launch, struct ptx_result *result) {
    *result = (struct ptx_result){.fault = PTX_OK};
    struct run run = {.program = (const void *)entry, .launch = launch, .result = result, .random = launch->seed};
    // The caller's rounding mode, flushing and exception flags are not the device's.
    fenv_t environment;
    fegetenv(&environment);
    fesetenv(FE_DFL_ENV);
    prepare(&run);
    run_until_fault(&run);
    clean_up(&run);
    fesetenv(&environment);
    return result->fault;
}
