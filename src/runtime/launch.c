// Checks a launch, the same way for every device, and hands it to the current queue's back end.
#include <errno.h>
#include <inttypes.h>

#include "delivery.h"
#include "modules.h"
#include "profile/profile.h"
#include "queues.h"
#include "tables.h"

#define EXTENTS "%" PRId64 " x %" PRId64 " x %" PRId64

// Multiplies extents that are not 0. Gives false on overflow.
static bool multiply(const int64_t *extents, uint64_t count, int64_t *product) {
    *product = 1;
    for (uint64_t k = 0; k < count; k++)
        if (__builtin_mul_overflow(*product, extents[k], product)) return false;
    return true;
}

// Leaves the count 0 if a loop is empty; the ranges inside that one hold nothing.
static bool check_ranges(struct launch *launch, const struct hd_range *ranges, struct problem *problem) {
    bool fits = true;
    for (uint64_t k = 0; k < launch->kernel->dimensions; k++) {
        struct hd_range range = ranges[k];
        if (range.step <= 0)
            return fail(problem, HD_ERROR_INVALID, "the step of an hd_for must be positive, and is %" PRId64,
                        range.step);
        if (range.lower >= range.upper) return true;
        uint64_t extent = (uint64_t)range.upper - (uint64_t)range.lower;
        if (range.step > 1) extent = (extent - 1) / (uint64_t)range.step + 1;
        fits &= extent <= INT64_MAX;
        launch->space.lower[k] = range.lower;
        launch->space.step[k] = range.step;
        launch->space.extent[k] = (int64_t)extent;
    }
    if (fits && multiply(launch->space.extent, launch->kernel->dimensions, &launch->count)) return true;
    return fail(problem, HD_ERROR_INVALID,
                "this hd_for has more iterations than a long can count; is a bound wrong or uninitialised?");
}

static bool any_below(const int64_t extents[3], int64_t least) {
    return extents[0] < least || extents[1] < least || extents[2] < least;
}

static bool check_shared_memory(struct launch *launch, int64_t bytes, const hd_device *device,
                                struct problem *problem) {
    if (bytes < 0)
        return fail(problem, HD_ERROR_INVALID, "the shared memory of an hd_launch has a negative size, %" PRId64,
                    bytes);
    launch->shared_bytes = launch->kernel->shared_bytes + (size_t)bytes;
    uint64_t declared = launch->kernel->shared_bytes - launch->kernel->collective_bytes;
    if (declared + (size_t)bytes <= device->properties.shared_bytes) return true;
    return fail(problem, HD_ERROR_INVALID,
                "the block needs %" PRIu64 " bytes of hd_shared variables and %" PRId64
                " from the launch, but the device has %zu bytes of shared memory",
                declared, bytes, device->properties.shared_bytes);
}

// Leaves the count 0 if the grid is empty. Its block may then be empty too, as in hd_launch(n > 0, n).
static bool check_grid(struct launch *launch, const struct hd_grid *geometry, const hd_device *device,
                       struct problem *problem) {
    const int64_t *grid = geometry->grid, *block = geometry->block;
    int64_t threads;
    if (any_below(grid, 0))
        return fail(problem, HD_ERROR_INVALID, "the grid of an hd_launch has a negative extent: " EXTENTS, grid[0],
                    grid[1], grid[2]);
    if (any_below(block, 0))
        return fail(problem, HD_ERROR_INVALID, "the block of an hd_launch has a negative extent: " EXTENTS, block[0],
                    block[1], block[2]);
    if (!multiply(block, 3, &threads) || threads > device->properties.max_block_threads)
        return fail(problem, HD_ERROR_INVALID, "a block of " EXTENTS " threads is over the device's limit of %d",
                    block[0], block[1], block[2], device->properties.max_block_threads);
    if (!check_shared_memory(launch, geometry->shared_bytes, device, problem)) return false;
    if (any_below(grid, 1)) return true;
    if (!threads)
        return fail(problem, HD_ERROR_INVALID, "the block of an hd_launch has no threads: " EXTENTS, block[0], block[1],
                    block[2]);
    if (!multiply(grid, 3, &launch->count) || __builtin_mul_overflow(launch->count, threads, &threads))
        return fail(problem, HD_ERROR_INVALID, "a grid of " EXTENTS " blocks has more threads than a long can count",
                    grid[0], grid[1], grid[2]);
    for (int axis = 0; axis < 3; axis++) {
        launch->space.grid[axis] = grid[axis];
        launch->space.block[axis] = block[axis];
    }
    return true;
}

static bool check_geometry(struct launch *launch, const void *geometry, const hd_device *device,
                           struct problem *problem) {
    static const struct hd_grid one_thread = {{1, 1, 1}, {1, 1, 1}, 0};
    switch (launch->kernel->kind) {
    case HD_KERNEL_FOR: return check_ranges(launch, geometry, problem);
    case HD_KERNEL_LAUNCH: return check_grid(launch, geometry, device, problem);
    default: return check_grid(launch, &one_thread, device, problem);
    }
}

static bool submit(hd_queue *queue, struct launch *launch, const void *geometry, struct problem *problem) {
    const hd_device *device = queue->device;
    uint64_t flags = launch->kernel->flags;
    bool delivers = flags & HD_KERNEL_DELIVERS, waits = flags & (delivers ? HD_KERNEL_GIVES_VALUE : HD_KERNEL_REDUCES);
    if (!check_geometry(launch, geometry, device, problem)) return false;
    served_call.has_waited |= waits || launch->kernel->kind == HD_KERNEL_EVAL;
    // A statement that gives a value waits for the queue even when it has nothing to add.
    if (!launch->count) return !waits || device->backend->wait(queue->stream, problem);
    if (!choose_code(launch, device, problem)) return false;
    if (launch->kernel->tables && !supply_tables(queue, launch, problem)) return false;
    if (delivers) return check_destinations(launch, problem) && launch_and_deliver(queue, launch, problem);
    return launch_in(queue, launch, problem);
}

void hd_impl_launch(const struct hd_kernel *kernel, const void *geometry, const void *arguments, void *result) {
    if (served_call.is_refused) return;
    int users_errno = errno;
    struct problem problem;
    if (check_version(kernel->version, &problem)) {
        struct place place =
            served_call.place.file ? served_call.place : (struct place){kernel->file, (int)kernel->line};
        struct launch launch = {
            .kernel = kernel, .arguments = arguments, .result = result, .result_bytes = kernel->result_bytes};
        hd_queue *queue = current_queue(place);
        if (queue && !submit(queue, &launch, geometry, &problem)) report(&problem, place);
    } else report(&problem, NOWHERE);
    errno = users_errno;
}
