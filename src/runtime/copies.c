// hd_memcpy and hd_memset: argument checks, and the choice of a device that can reach the memory.
#include "copies.h"

#include <stdlib.h>

#include "profile/profile.h"
#include "queues.h"
#include "whereabouts.h"

// A copy, or with `from` NULL a fill.
struct transfer {
    void *to;
    const void *from;
    int byte;
    size_t bytes;
};

bool check_range(const void *p, size_t bytes, const char *role, hd_device **keeper, struct problem *problem) {
    if (!p) return fail(problem, HD_ERROR_INVALID, "%s is NULL", role);
    if (bytes > PTRDIFF_MAX)
        return fail(problem, HD_ERROR_INVALID, "%s cannot hold %zu bytes; is the size negative?", role, bytes);
    struct whereabouts found = locate((uintptr_t)p);
    if (!found.owner) return true;
    if (!found.live) {
        fail(problem, HD_ERROR_INVALID, "%s, %p, lies in freed memory", role, p);
        return add_origin(found.made, problem);
    }
    if (found.space == HD_DEVICE && found.owner->backend != backend_table[HOST_BACKEND].backend) *keeper = found.owner;
    if (found.offset <= found.bytes && bytes <= found.bytes - found.offset) return true;
    fail(problem, HD_ERROR_INVALID, "%s is out of bounds: %zu bytes at offset %td of an allocation of %zu", role, bytes,
         (ptrdiff_t)found.offset, found.bytes);
    return add_origin(found.made, problem);
}

static bool submit(hd_queue *queue, struct transfer transfer, struct place place) {
    const struct backend *backend = queue->device->backend;
    struct problem problem;
    struct call outer_call = served_call;
    served_call.place = place;
    bool done = profile_is_on
                    ? profile_transfer(queue, transfer.to, transfer.from, transfer.byte, transfer.bytes, &problem)
                : transfer.from ? backend->copy(queue->stream, transfer.to, transfer.from, transfer.bytes, &problem)
                                : backend->fill(queue->stream, transfer.to, transfer.byte, transfer.bytes, &problem);
    served_call = outer_call;
    if (!done) report(&problem, place);
    return done;
}

// Another device does the work in its default queue, and the host keeps it in the order of `queue` by waiting.
static bool run_on(hd_device *device, hd_queue *queue, struct transfer transfer, struct place place) {
    if (!device || device == queue->device) return submit(queue, transfer, place);
    wait_for(queue, place);
    if (!submit(device->default_queue, transfer, place)) return false;
    wait_for(device->default_queue, place);
    return true;
}

static void copy_between_backends(hd_device *receiver, hd_device *sender, hd_queue *queue, struct transfer transfer,
                                  struct place place) {
    void *buffer = malloc(transfer.bytes);
    if (!buffer) {
        struct problem problem;
        fail(&problem, HD_ERROR_OUT_OF_MEMORY, "hd_memcpy: out of host memory for a copy between two kinds of device");
        report(&problem, place);
    } else if (run_on(sender, queue, (struct transfer){buffer, transfer.from, 0, transfer.bytes}, place))
        run_on(receiver, queue, (struct transfer){transfer.to, buffer, 0, transfer.bytes}, place);
    free(buffer);
}

void hd_impl_memcpy(void *destination, const void *source, size_t bytes, const char *file, int line) {
    struct place place = {file, line};
    struct problem problem;
    struct transfer transfer = {destination, source, 0, bytes};
    hd_device *receiver = NULL, *sender = NULL;
    hd_queue *queue = current_queue(place);
    if (!queue || !bytes || served_call.is_refused) return;
    if (!check_range(destination, bytes, "hd_memcpy: the destination", &receiver, &problem) ||
        !check_range(source, bytes, "hd_memcpy: the source", &sender, &problem))
        report(&problem, place);
    else if (receiver && sender && receiver->backend != sender->backend)
        copy_between_backends(receiver, sender, queue, transfer, place);
    else run_on(!receiver || (sender && sender == queue->device) ? sender : receiver, queue, transfer, place);
}

void hd_impl_memset(void *p, int byte, size_t bytes, const char *file, int line) {
    struct place place = {file, line};
    struct problem problem;
    hd_device *keeper = NULL;
    hd_queue *queue = current_queue(place);
    if (!queue || !bytes || served_call.is_refused) return;
    if (!check_range(p, bytes, "hd_memset: the destination", &keeper, &problem)) report(&problem, place);
    else run_on(keeper, queue, (struct transfer){p, NULL, byte, bytes}, place);
}
