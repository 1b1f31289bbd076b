#include "submit.h"

#include <stdlib.h>

#include "../../profile/timing.h"
#include "claims.h"
#include "run.h"

// A copy from ordinary host memory of more than this is made at once, and not by way of a buffer.
enum { MOST_STAGED_BYTES = 16 << 20 };

static struct stamp *new_stamp(void) {
    struct stamp *stamp = calloc(1, sizeof *stamp);
    if (stamp) stamp->holders = 2;
    return stamp;
}

// The stamps are part of the work, so the queues hold just what they would without them.
static void time_work(struct work *work) {
    if (!wanted_timing) return;
    wanted_timing->start = work->start = new_stamp();
    wanted_timing->end = work->end = new_stamp();
}

// Gives whether the guesses cover all that the kernel can reach.
static bool guess_claims(const struct work *work) {
    const struct hd_check_code *code = work->launch.code;
    bool is_covered = !(code->flags & HD_CHECK_FOLLOWS_OTHERS);
    for (uint64_t k = 0; k < code->pointer_count; k++) {
        uintptr_t pointer = followed_pointer(&work->launch, k);
        struct allocation *allocation = allocation_near(pointer);
        if (allocation && !allocation->freed_before) add_claim(allocation, CLAIM_GUESS, work, 0, allocation->bytes);
        is_covered &= allocation || !pointer;
    }
    return is_covered;
}

bool submit_kernel(struct stream *stream, const struct launch *launch, struct problem *problem) {
    bool gives_result =
        !launch->result_stays && (launch->kernel->kind == HD_KERNEL_EVAL || launch->kernel->flags & HD_KERNEL_REDUCES);
    if (gives_result) wait_for_all_of(stream);
    struct work *work = new_work(WORK_KERNEL, stream, launch->arguments, launch->kernel->argument_bytes, problem);
    if (!work) return false;
    work->place = served_call.place.file ? lasting(served_call.place)
                                         : (struct place){launch->kernel->file, (int)launch->kernel->line};
    time_work(work);
    work->launch = *launch;
    work->launch.arguments = work->data;
    if (gives_result) return run_at_once(work, problem);
    enqueue(work);
    if (any_that_host_can_reach() && !guess_claims(work)) run_ahead(stream);
    return true;
}

static void claim_range(const struct work *work, const void *p) {
    struct allocation *allocation = allocation_near((uintptr_t)p);
    size_t offset = allocation ? (uintptr_t)p - allocation->start : 0;
    if (allocation) add_claim(allocation, CLAIM_COPY, work, offset, offset + work->transfer.bytes);
}

bool submit_transfer(struct stream *stream, void *to, const void *from, int byte, size_t bytes,
                     struct problem *problem) {
    bool to_host = !in_arena((uintptr_t)to), from_host = from && !in_arena((uintptr_t)from);
    bool is_staged = from_host && !to_host && bytes <= MOST_STAGED_BYTES;
    if (to_host) wait_for_all_of(stream);
    struct work *work = new_work(from ? WORK_COPY : WORK_FILL, stream, from, is_staged ? bytes : 0, problem);
    if (!work) return false;
    work->place = lasting(served_call.place);
    time_work(work);
    work->transfer.to = to;
    work->transfer.from = is_staged ? work->data : from;
    work->transfer.byte = byte;
    work->transfer.bytes = bytes;
    if (to_host) return run_at_once(work, problem);
    enqueue(work);
    claim_range(work, to);
    claim_range(work, from);
    if (from_host && !is_staged) run_ahead(stream);
    return true;
}
