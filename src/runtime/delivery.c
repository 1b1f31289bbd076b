#include "delivery.h"

#include <inttypes.h>
#include <stdlib.h>

#include "copies.h"
#include "profile/profile.h"
#include "whereabouts.h"

#define each_destination(part, launch)                                                                                 \
    for (const struct hd_destination *part = (launch)->result; part->element_bytes; part++)

static size_t bytes_of(const struct hd_destination *part) { return (size_t)part->count * part->element_bytes; }

bool check_destinations(struct launch *launch, struct problem *problem) {
    each_destination(part, launch) {
        hd_device *keeper;
        if (part->count < 0)
            return fail(problem, HD_ERROR_INVALID, "hd_reduce_into: the count is negative, %" PRId64, part->count);
        if ((uint64_t)part->count > (HD_MAX_RESULT_BYTES - part->offset) / part->element_bytes)
            return fail(problem, HD_ERROR_INVALID,
                        "hd_reduce_into: with %" PRId64
                        " elements, each thread's partial results are over the limit of "
                        "64 KiB; update them with hd_atomic_add instead",
                        part->count);
        if (part->count &&
            !check_range(part->address, bytes_of(part), "hd_reduce_into: the destination", &keeper, problem))
            return false;
    }
    if (launch->kernel->flags & HD_KERNEL_SIZED_AT_LAUNCH) launch->result_bytes = *(const uint64_t *)launch->arguments;
    return true;
}

// A device may copy a result by words.
static bool is_whole_result(const struct hd_destination *part, const struct launch *launch, const hd_device *device) {
    struct whereabouts found = locate((uintptr_t)part->address);
    return bytes_of(part) == launch->result_bytes && (uintptr_t)part->address % sizeof(uint32_t) == 0 &&
           found.owner == device && found.space == HD_DEVICE;
}

static void copy_parts(const struct launch *launch, char *record, bool outwards) {
    each_destination(part, launch) {
        char *field = record + part->offset;
        hd_impl_memcpy(outwards ? part->address : field, outwards ? field : part->address, bytes_of(part),
                       launch->kernel->file, (int)launch->kernel->line);
    }
}

// Unless one destination is the whole result, they are copied to a record and back, in queue order.
bool launch_and_deliver(hd_queue *queue, struct launch *launch, struct problem *problem) {
    hd_device *device = queue->device;
    const struct hd_destination *first = launch->result;
    struct launch joined = *launch;
    joined.result_stays = !(launch->kernel->flags & HD_KERNEL_GIVES_VALUE);
    if (joined.result_stays && is_whole_result(first, launch, device)) {
        joined.result = first->address;
        return launch_in(queue, &joined, problem);
    }

    joined.result = joined.result_stays ? hd_malloc(launch->result_bytes) : malloc(launch->result_bytes);
    if (!joined.result) return fail(problem, HD_ERROR_OUT_OF_MEMORY, "hd_reduce_into: out of memory");
    copy_parts(launch, joined.result, false);
    bool is_launched = launch_in(queue, &joined, problem);
    if (is_launched) copy_parts(launch, joined.result, true);
    if (joined.result_stays) hd_free(joined.result);
    else free(joined.result);
    return is_launched;
}
