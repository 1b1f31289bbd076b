// Runs a kernel's iterations or blocks, last first: a program that counts on the serial loop's order shows it.
#include "run.h"

#include <stdio.h>
#include <stdlib.h>

#include "../../tiles.h"
#include "accesses.h"
#include "blocks.h"
#include "mistakes.h"
#include "order.h"

enum {
    GROUP = 32,      // the partial results that are folded at once
    TREE_DEPTH = 64, // of the pairs of tiles or blocks
    MOST_BUFFERS = 12,
};

struct run running;

static uint64_t unpinned_warp_size;
static void *buffers[MOST_BUFFERS];
static int buffer_count;

// The partial results: one for each lane or thread, then the identity, then one for each level of the tree.
static size_t identity_slot;

void set_unpinned_warp_size(int size) { unpinned_warp_size = (uint64_t)size; }

void *memory_for_run(size_t bytes) {
    if (posix_memalign(&buffers[buffer_count], HD_MAX_ALIGNMENT, bytes + 1)) stop_for_lack_of_memory();
    return buffers[buffer_count++];
}

void locate_unit(int64_t unit, int64_t *index) {
    const struct hd_cpu_space *space = &running.launch->space;
    if (running.launch->kernel->kind != HD_KERNEL_FOR) {
        for (int axis = 0; axis < 3; unit /= space->grid[axis++]) index[axis] = unit % space->grid[axis];
        return;
    }
    for (uint64_t axis = running.launch->kernel->dimensions; axis--; unit /= space->extent[axis]) {
        uint64_t steps = (uint64_t)(unit % space->extent[axis]);
        index[axis] = (int64_t)((uint64_t)space->lower[axis] + steps * (uint64_t)space->step[axis]);
    }
}

void locate_thread(uint64_t rank, int64_t *index) {
    const int64_t *block = running.launch->space.block;
    for (int axis = 0; axis < 3; rank /= (uint64_t)block[axis++]) index[3 + axis] = (int64_t)rank % block[axis];
}

// Runs `count` iterations of one row, which start at number `first`. In a reduction, each is a lane.
static void run_iterations(int64_t first, int64_t count, bool reduces) {
    struct hd_check_thread *thread = running.thread = running.threads;
    void (*run)(struct hd_check_thread *) = running.code->run;
    uint64_t inner = running.launch->kernel->dimensions - 1, step = (uint64_t)running.launch->space.step[inner];
    locate_unit(first + count - 1, thread->index);
    for (int64_t k = count; k--; thread->index[inner] = (int64_t)((uint64_t)thread->index[inner] - step)) {
        if (reduces) thread->partial = partial_at((size_t)k);
        begin_unit(first + k);
        run(thread);
    }
}

static void run_part(void (*part)(struct hd_check_thread *), void *into, const void *from) {
    struct hd_check_thread *thread = running.thread = &running.threads[running.thread_count];
    thread->partial = into;
    thread->operand = from;
    running.is_combining = true;
    part(thread);
    running.is_combining = false;
}

static void combine_slots(size_t into, size_t from) {
    run_part(running.code->combine, partial_at(into), partial_at(from));
}

static void copy_slot(size_t to, size_t from) {
    memcpy(partial_at(to), partial_at(from), running.launch->result_bytes);
}

// Leaves the result in the first slot.
static void fold_group(size_t first, size_t count) {
    for (size_t half = GROUP / 2; half; half /= 2) {
        for (size_t k = 0; k < half && k + half < count; k++) combine_slots(first + k, first + k + half);
        if (count > half) count = half;
    }
}

// A tile or a block leaves its result in slot 0.
static void reduce_tile(int64_t tile, int shift, int64_t strips) {
    int64_t row = running.launch->space.extent[running.launch->kernel->dimensions - 1], per_row = (row - 1) / GROUP + 1;
    for (size_t lane = 0; lane < GROUP; lane++) copy_slot(lane, identity_slot);
    for (int64_t strip = tile << shift; strip < strips && strip >> shift == tile; strip++) {
        int64_t column = strip % per_row * GROUP;
        run_iterations(strip / per_row * row + column, row - column < GROUP ? row - column : GROUP, true);
    }
    fold_group(0, GROUP);
}

static void reduce_block(int64_t block) {
    size_t threads = running.thread_count;
    for (size_t rank = 0; rank < threads; rank++) copy_slot(rank, identity_slot);
    run_block(block);
    for (size_t first = 0; first < threads; first += GROUP)
        fold_group(first, threads - first < GROUP ? threads - first : GROUP);
    for (size_t gap = GROUP; gap < threads; gap *= 2)
        for (size_t left = 0; left + gap < threads; left += 2 * gap) combine_slots(left, left + gap);
}

// Combining neighbours again and again makes a tree whose left side has the largest power of two that leaves a right.
static void reduce_tree(int64_t first, int64_t count, size_t slot, int shift, int64_t strips) {
    if (count == 1) {
        if (strips) reduce_tile(first, shift, strips);
        else reduce_block(first);
        copy_slot(slot, 0);
        return;
    }
    int64_t left = INT64_C(1) << (63 - __builtin_clzll((uint64_t)count - 1));
    reduce_tree(first + left, count - left, slot, shift, strips);
    reduce_tree(first, left, slot + 1, shift, strips);
    combine_slots(slot + 1, slot);
    copy_slot(slot, slot + 1);
}

static void reduce(void) {
    const struct launch *launch = running.launch;
    run_part(running.code->initialise, partial_at(identity_slot), NULL);
    int64_t strips = launch->kernel->kind == HD_KERNEL_FOR ? count_strips(launch, GROUP) : 0;
    int shift = strips ? choose_tile_shift(launch, strips) : 0;
    reduce_tree(0, strips ? ((strips - 1) >> shift) + 1 : launch->count, identity_slot + 1, shift, strips);
    memcpy(partial_at(0), real_address(launch->result), launch->result_bytes);
    combine_slots(0, identity_slot + 1);
}

static void make_partials(void) {
    const struct hd_kernel *kernel = running.launch->kernel;
    size_t bytes = running.launch->result_bytes, alignment = bytes & -bytes;
    identity_slot = running.thread_count > GROUP ? running.thread_count : GROUP;
    running.partial_stride = bytes + (alignment < HD_MAX_ALIGNMENT ? alignment : HD_MAX_ALIGNMENT);
    running.partials_bytes =
        running.partial_stride * (kernel->flags & HD_KERNEL_REDUCES ? identity_slot + 1 + TREE_DEPTH : 1);
    running.partials = memory_for_run(running.partials_bytes);
}

// One more than the block has, for combining. Threads that never stop take turns with one frame.
static void make_threads(void) {
    const struct launch *launch = running.launch;
    size_t count = running.thread_count, frame = rounded_up(running.code->frame_bytes, HD_MAX_ALIGNMENT);
    size_t stride = running.code->flags & HD_CHECK_STOPS ? frame : 0;
    running.frames_bytes = stride ? count * stride : frame;
    running.frames = memory_for_run(running.frames_bytes);
    poison(running.frames, running.frames_bytes);
    running.shared = memory_for_run(launch->shared_bytes);
    running.threads = memory_for_run((count + 1) * sizeof *running.threads);
    for (size_t rank = 0; rank <= count; rank++) {
        struct hd_check_thread *thread = &running.threads[rank];
        *thread = (struct hd_check_thread){.arguments = launch->arguments,
                                           .partial = running.partials,
                                           .operand = thread->index,
                                           .frame = running.frames + rank % count * stride,
                                           .shared = running.shared,
                                           .space = &launch->space,
                                           .rank = rank,
                                           .warp_size = running.warp_size};
        if (launch->kernel->flags & HD_KERNEL_REDUCES) thread->partial = partial_at(rank);
        if (launch->kernel->kind == HD_KERNEL_LAUNCH) locate_thread(rank, thread->index);
    }
}

static void run_all(void) {
    const struct launch *launch = running.launch;
    const struct hd_kernel *kernel = launch->kernel;
    make_partials();
    make_threads();
    prepare_order(prepare_accesses());
    if (kernel->flags & HD_KERNEL_REDUCES) {
        reduce();
    } else if (kernel->kind == HD_KERNEL_FOR) {
        int64_t row = launch->space.extent[kernel->dimensions - 1];
        for (int64_t end = launch->count; end; end -= row) run_iterations(end - row, row, false);
    } else {
        for (int64_t block = launch->count; block--;) run_block(block);
    }
    if (launch->result_bytes) memcpy(real_address(launch->result), running.partials, launch->result_bytes);
}

static bool run_until_stopped(void) {
    if (_setjmp(running.escape)) return false;
    run_all();
    return true;
}

bool run_checked_kernel(const struct work *work, struct problem *problem) {
    const struct launch *launch = &work->launch;
    const struct hd_check_code *code = launch->code;
    const int64_t *block = launch->space.block;
    running = (struct run){.work = work,
                           .launch = launch,
                           .code = code,
                           .thread_count =
                               launch->kernel->kind == HD_KERNEL_FOR ? 1 : (uint64_t)(block[0] * block[1] * block[2]),
                           .warp_size = code->warp_size ? code->warp_size : unpinned_warp_size,
                           .problem = problem};
    bool succeeded = run_until_stopped();
    while (buffer_count) free(buffers[--buffer_count]);
    if (launch->kernel->flags & HD_KERNEL_PRINTS) (void)fflush(stdout);
    return succeeded;
}
