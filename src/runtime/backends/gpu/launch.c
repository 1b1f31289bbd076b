// Queues a kernel. Once it has run on a queue, that is one check of the context and one launch.
#include <string.h>

#include "channel.h"
#include "code.h"
#include "mailbox.h"
#include "operations.h"
#include "plan.h"
#include "wait.h"

// Larger scratch goes back to the pool after each reduction.
enum { KEPT_SCRATCH_BYTES = 4 << 20, SPARE_PARTIALS = 64 };

static bool refuse_launch(struct gpu *gpu, driver_result result, struct driver_function *function, unsigned threads,
                          struct problem *problem) {
    const struct driver *driver = gpu->driver;
    refuse(gpu, result, "launch this kernel", problem);
    int most_threads, registers, local_bytes;
    if (gpu->state != GPU_RUNNING ||
        driver->call.function_attribute(&most_threads, driver->constants.function.max_block_threads, function) ||
        driver->call.function_attribute(&registers, driver->constants.function.registers, function) ||
        driver->call.function_attribute(&local_bytes, driver->constants.function.local_bytes, function))
        return false;
    if (threads > (unsigned)most_threads)
        return fail(
            problem, HD_ERROR_INVALID,
            "a block of %u threads is too large for this kernel on %s:%d; with %d registers each, %d threads fit",
            threads, driver->target, gpu->device.properties.index, registers, most_threads);
    append_to_problem(problem, "; each thread needs %d registers and %d bytes of local memory", registers, local_bytes);
    return false;
}

static bool launch_pieces(struct stream *stream, struct driver_function *function, const struct launch *launch,
                          struct plan *plan, const void *arguments, struct problem *problem) {
    void *parameters[] = {&plan->call, (void *)arguments};
    const unsigned *block = plan->block;
    for (int64_t first[3] = {0};;) {
        unsigned grid[3];
        plan_piece(launch, plan, first, grid);
        driver_result result =
            stream->gpu->driver->call.launch(function, grid[0], grid[1], grid[2], block[0], block[1], block[2],
                                             (unsigned)launch->shared_bytes, stream->handle, parameters, NULL);
        if (result) return refuse_launch(stream->gpu, result, function, block[0] * block[1] * block[2], problem);
        if (!(first[0] | first[1] | first[2])) remember_launch(&stream->history, launch);
        stream->submitted++;
        int axis = 0;
        while (axis < 3 && (first[axis] += grid[axis]) == plan->grid[axis]) first[axis++] = 0;
        if (axis == 3) return true;
    }
}

// One buffer serves every launch, because the stream orders each copy to it after the kernel before.
static bool queue_kernel(struct stream *stream, struct channel *channel, const struct launch *launch, struct plan *plan,
                         struct problem *problem) {
    const struct hd_kernel *kernel = launch->kernel;
    bool in_buffer = ((const struct hd_gpu_code *)launch->code)->arguments_in_buffer;
    struct driver_function *function = function_for(stream->gpu, launch, plan->form, problem);
    if (!function) return false;

    pthread_mutex_lock(&stream->lock);
    bool is_queued = prepare_channel(stream, channel, kernel->flags & HD_KERNEL_PRINTS, problem);
    if (is_queued && in_buffer)
        is_queued = reserve_scratch(stream->gpu, &stream->arguments, HD_DEVICE, kernel->argument_bytes, problem) &&
                    upload(stream, stream->arguments.start, launch->arguments, kernel->argument_bytes, problem);
    if (is_queued) {
        plan->call.channel = (struct hd_gpu_channel *)channel->on_device.start;
        const void *arguments = in_buffer ? &stream->arguments.start : launch->arguments;
        start_timing(stream);
        is_queued = launch_pieces(stream, function, launch, plan, arguments, problem);
        end_timing(stream);
        is_queued = is_queued && fetch_reports(stream, channel, launch, problem);
    }
    pthread_mutex_unlock(&stream->lock);
    return is_queued;
}

static size_t bytes_of(uint64_t count, size_t each) {
    size_t bytes;
    return __builtin_mul_overflow(count, each, &bytes) ? SIZE_MAX : bytes;
}

static bool prepare_reduction(struct stream *stream, const struct launch *launch, struct plan *plan,
                              struct problem *problem) {
    struct gpu *gpu = stream->gpu;
    uint64_t blocks = (uint64_t)(plan->grid[0] * plan->grid[1] * plan->grid[2]);
    uint64_t upper = blocks / (((const struct hd_gpu_code *)launch->code)->fan - 1) + SPARE_PARTIALS;
    size_t result_bytes = launch->result_bytes, ticket_bytes = bytes_of(upper, sizeof *plan->call.tickets);
    if (ticket_bytes > stream->tickets.bytes) stream->tickets_are_zero = false;
    if (!reserve_scratch(gpu, &stream->partials, HD_DEVICE, bytes_of(blocks + upper, result_bytes), problem) ||
        !reserve_scratch(gpu, &stream->tickets, HD_DEVICE, ticket_bytes, problem) ||
        !reserve_scratch(gpu, &stream->slots, HD_DEVICE, plan->slot_bytes, problem) ||
        (!stream->tickets_are_zero && !fill_bytes(stream, stream->tickets.start, 0, stream->tickets.bytes, problem)))
        return false;
    stream->tickets_are_zero = false;
    plan->call.partials = stream->partials.start;
    plan->call.tickets = (uint32_t *)stream->tickets.start;
    plan->call.slots = stream->slots.start;
    return true;
}

// An earlier kernel's failure is the one to report, but does not spoil this result.
static bool receive_result(struct stream *stream, const struct launch *launch, struct problem *problem) {
    const struct hd_kernel *kernel = launch->kernel;
    enum outcome outcome = finish_stream(stream, problem);
    if (outcome == WORK_LOST && stream->gpu->state != GPU_FAULTED) return false;
    if (has_failure(&stream->result_channel)) {
        struct problem second;
        return take_failure(stream->gpu, &stream->result_channel, outcome == KERNEL_FAILED ? &second : problem);
    }
    if (outcome == WORK_LOST) return false;
    if (kernel->flags & HD_KERNEL_REDUCES) stream->tickets_are_zero = true;
    if (launch->result_bytes) memcpy(launch->result, stream->result.on_host.start, launch->result_bytes);
    return outcome == ALL_WELL;
}

// The kernel writes its result to a mailbox, so one wait brings it back.
static bool run_and_receive(struct stream *stream, const struct launch *launch, struct plan *plan,
                            struct problem *problem) {
    if (!reserve_mailbox(stream->gpu, &stream->result, launch->result_bytes, problem)) return false;
    if (launch->result_bytes) memcpy(stream->result.on_host.start, launch->result, launch->result_bytes);
    plan->call.result = end_for_kernels(&stream->result);
    if (send_mailbox(stream, &stream->result, launch->result_bytes, problem) &&
        queue_kernel(stream, &stream->result_channel, launch, plan, problem) &&
        fetch_mailbox(stream, &stream->result, launch->result_bytes, problem))
        return receive_result(stream, launch, problem);
    // Some of its pieces may be running.
    stream->gpu->driver->call.wait_for_stream(stream->handle);
    return stream->result_channel.is_ready = false;
}

// Whether it fails is known only later, so the next reduction clears the tickets if it can.
static bool queue_and_leave(struct stream *stream, const struct launch *launch, struct plan *plan,
                            struct problem *problem) {
    plan->call.result = launch->result;
    if (!queue_kernel(stream, &stream->channel, launch, plan, problem)) return false;
    stream->tickets_are_zero = !((const struct hd_gpu_code *)launch->code)->sites;
    return true;
}

static bool run_for_result(struct stream *stream, const struct launch *launch, struct plan *plan,
                           struct problem *problem) {
    pthread_mutex_lock(&stream->result_lock);
    bool is_well = (!(launch->kernel->flags & HD_KERNEL_REDUCES) || prepare_reduction(stream, launch, plan, problem)) &&
                   (launch->result_stays ? queue_and_leave : run_and_receive)(stream, launch, plan, problem);
    struct scratch *const parts[] = {&stream->partials, &stream->tickets, &stream->slots};
    for (size_t k = 0; k < sizeof parts / sizeof *parts; k++)
        if (parts[k]->bytes > KEPT_SCRATCH_BYTES) drop_scratch(parts[k]);
    pthread_mutex_unlock(&stream->result_lock);
    return is_well;
}

bool gpu_launch(struct stream *stream, const struct launch *launch, struct problem *problem) {
    struct visit visit;
    if (!enter_gpu(stream->gpu, &visit, problem)) return abandon_work(stream, problem);
    struct plan plan;
    plan_launch(stream->gpu, launch, &plan);
    bool has_result = launch->kernel->kind == HD_KERNEL_EVAL || launch->kernel->flags & HD_KERNEL_REDUCES;
    bool is_well = has_result ? run_for_result(stream, launch, &plan, problem)
                              : queue_kernel(stream, &stream->channel, launch, &plan, problem);
    leave_gpu(&visit);
    return is_well || abandon_work(stream, problem);
}
