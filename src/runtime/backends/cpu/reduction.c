// The order of a reduction where that matters, which depends only on the count of units and on the kernel:
//
// 1. The units are cut into tiles as tiles.c says, the last perhaps shorter.
// 2. One call of the kernel's `run` gives each tile's result.
// 3. Neighbours are combined in pairs, left OP right, and an odd one at the end moves up as it is. That is repeated
//    until one is left.
// 4. The variables become their earlier value OP that one.
//
// A piece of the job is a power of two of tiles, so it is a whole subtree, and one thread can fold it. The size of the
// pieces therefore has no bearing on the result.
#include <string.h>

#include "../../tiles.h"
#include "kernel_job.h"

enum { MAX_BYTES_OF_PIECE_RESULTS = 1 << 20 };

static int64_t end_of_tiles(const struct kernel_job *job, int64_t count) {
    return count == job->job.item_count ? job->unit_count : count << job->tile_shift;
}

// Where any order gives the same result, and no race needs samples, one call does for all the tiles. Otherwise this
// folds tiles [first, last) as they come. The stack holds one subtree for each set bit of the count so far.
static bool fold_tiles(struct kernel_job *job, const struct buffer *scratch, int64_t first, int64_t last, char *stack) {
    size_t bytes = job->launch->result_bytes, depth = 0;
    if (!(job->launch->kernel->flags & HD_KERNEL_ORDERED) && !job->judge)
        return run_units(job, scratch, first << job->tile_shift, end_of_tiles(job, last), stack);
    for (int64_t tile = first; tile < last; tile++) {
        int64_t end = end_of_tiles(job, tile + 1);
        if (!run_units(job, scratch, tile << job->tile_shift, end, stack + depth++ * bytes)) return false;
        size_t subtrees = tile + 1 == last ? 1 : depth - (size_t)__builtin_ctzll((uint64_t)(tile + 1 - first));
        for (; depth > subtrees; depth--)
            if (!combine_results(job, stack + (depth - 2) * bytes, stack + (depth - 1) * bytes)) return false;
    }
    return true;
}

static void run_pieces(struct job *base, struct buffer *scratch, int64_t first, int64_t last) {
    struct kernel_job *job = (struct kernel_job *)base;
    if (!reserve_for_kernel(job, scratch, job->scratch_bytes)) return;
    size_t bytes = job->launch->result_bytes;
    int64_t piece_tiles = (int64_t)1 << base->piece_shift;
    char *stack = scratch->start + job->folding_offset;
    for (int64_t tile = first; tile < last; tile += piece_tiles) {
        if (!fold_tiles(job, scratch, tile, last - tile < piece_tiles ? last : tile + piece_tiles, stack)) return;
        memcpy(job->results + (size_t)(tile >> base->piece_shift) * bytes, stack, bytes);
    }
}

// Leaves the total in the first piece's place.
static bool fold_pieces(struct kernel_job *job) {
    size_t bytes = job->launch->result_bytes, count = job->job.piece_count;
    for (size_t gap = 1; gap < count; gap *= 2)
        for (size_t left = 0; left + gap < count; left += 2 * gap)
            if (!combine_results(job, job->results + left * bytes, job->results + (left + gap) * bytes)) return false;
    return true;
}

void run_reduction(struct kernel_job *job, struct caller *caller) {
    const struct launch *launch = job->launch;
    size_t bytes = launch->result_bytes;
    job->tile_shift = choose_tile_shift(launch, job->unit_count);
    job->job.item_count = ((job->unit_count - 1) >> job->tile_shift) + 1;
    job->job.run = run_pieces;
    plan_job(&job->job, (uint32_t)(MAX_BYTES_OF_PIECE_RESULTS / (bytes + 1)));

    job->scratch_bytes += (size_t)(job->job.piece_shift + 1) * bytes;
    if (!reserve_for_kernel(job, &caller->scratch, job->scratch_bytes) ||
        !reserve_for_kernel(job, &caller->results, (job->job.piece_count + 1) * bytes))
        return;
    job->results = caller->results.start;
    run_job(&job->job, &caller->scratch);
    if (job->job.stopped || !fold_pieces(job)) return;

    // On a copy, which is aligned, and so that a failure leaves the variables alone.
    char *variables = job->results + job->job.piece_count * bytes;
    memcpy(variables, launch->result, bytes);
    if (combine_results(job, variables, job->results)) memcpy(launch->result, variables, bytes);
}
