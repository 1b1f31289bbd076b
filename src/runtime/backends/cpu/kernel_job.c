#include "kernel_job.h"

#include <stdio.h>
#include <string.h>

#include "../../failure.h"
#include "cache.h"
#include "stream.h"

enum { HISTORY_WORD = 0, RACE_WORD = HD_KERNEL_STATE_WORDS - RACE_WORDS };

// Long beside the clock and the call, which take 0.1 us, and enough to even out irregular data.
enum { SAMPLE_TIME = 10 * MICROSECOND };

enum { FEW_ITERATIONS = 4 }; // as scalar code, so many took no longer than one vector with gathers

// Gives whether this thread is the first to stop the job, and so the one to say why.
static bool stop(struct kernel_job *job) { return !atomic_exchange(&job->job.stopped, true); }

static bool goes_on(const struct kernel_job *job) {
    return !atomic_load_explicit(&job->job.stopped, memory_order_relaxed);
}

bool reserve_for_kernel(struct kernel_job *job, struct buffer *buffer, size_t bytes) {
    if (!reserve_buffer(buffer, bytes) && stop(job))
        fail(job->problem, HD_ERROR_OUT_OF_MEMORY, "out of memory: this kernel needs %zu bytes in each CPU thread",
             bytes);
    return goes_on(job);
}

static int64_t first_iteration(const struct kernel_job *job, int64_t unit) {
    return unit / job->row_units * job->row_length + unit % job->row_units * (int64_t)job->copy->strip;
}

static void call_kernel(struct kernel_job *job, bool is_scalar, const struct buffer *scratch, int64_t first,
                        int64_t last, void *result) {
    const struct launch *launch = job->launch;
    char *start = scratch->start;
    struct hd_cpu_scratch parts = {start + HD_CPU_SHARED_MARGIN, start + job->frames_offset,
                                   start + job->partials_offset, job->cache_share};
    struct hd_failure failure;
    if (is_scalar) first = first_iteration(job, first), last = first_iteration(job, last);
    const struct hd_cpu_copy *copy = is_scalar ? &job->code->scalar : job->copy;
    if (copy->run(launch->arguments, &launch->space, first, last, &parts, result, &failure) && stop(job))
        describe_failure(launch->kernel, &failure, job->problem);
}

static bool takes_samples(const struct kernel_job *job, const struct buffer *scratch) {
    return scratch == job->judge && job->is_racing;
}

bool run_units(struct kernel_job *job, const struct buffer *scratch, int64_t first, int64_t last, void *result) {
    if (!takes_samples(job, scratch)) {
        call_kernel(job, atomic_load_explicit(&job->runs_scalar, memory_order_relaxed), scratch, first, last, result);
        return goes_on(job);
    }
    struct sample sample = {.units = last - first, .start = nanoseconds()};
    call_kernel(job, next_sample_is_scalar(&job->race), scratch, first, last, result);
    sample.end = nanoseconds();
    job->is_racing = record_sample(&job->race, sample, SAMPLE_TIME);
    if (!job->is_racing) atomic_store_explicit(&job->runs_scalar, job->race.prefers_scalar, memory_order_relaxed);
    return goes_on(job);
}

bool combine_results(struct kernel_job *job, void *into, const void *from) {
    struct hd_failure failure;
    if (job->copy->combine(job->launch->arguments, into, from, &failure) && stop(job))
        describe_combine_failure(job->launch->kernel, &failure, job->problem);
    return goes_on(job);
}

static void run_items(struct job *base, struct buffer *scratch, int64_t first, int64_t last) {
    struct kernel_job *job = (struct kernel_job *)base;
    if (!reserve_for_kernel(job, scratch, job->scratch_bytes)) return;
    for (int64_t end; first < last; first = end) {
        int64_t slice = takes_samples(job, scratch) ? (int64_t)1 << job->race.slice_shift : last;
        end = (last - first) / 2 < slice ? last : first + slice;
        if (!run_units(job, scratch, first, end, NULL)) return;
    }
}

static void run_plain(struct kernel_job *job, struct caller *caller) {
    job->job.run = run_items;
    job->job.item_count = job->unit_count;
    plan_job(&job->job, UINT32_MAX);
    if (reserve_for_kernel(job, &caller->scratch, job->scratch_bytes)) run_job(&job->job, &caller->scratch);
}

// The value goes by way of scratch, which is aligned, and so that a failure leaves the result alone.
static void run_eval(struct kernel_job *job, struct caller *caller) {
    size_t bytes = job->launch->result_bytes;
    if (!reserve_for_kernel(job, &caller->scratch, job->scratch_bytes + bytes)) return;
    char *value = caller->scratch.start + job->folding_offset;
    if (run_units(job, &caller->scratch, 0, 1, value) && bytes) memcpy(job->launch->result, value, bytes);
}

static size_t round_up(size_t value, size_t multiple) { return (value + multiple - 1) / multiple * multiple; }

static void measure_rows(struct kernel_job *job) {
    const int64_t *extent = job->launch->space.extent;
    uint64_t inner = job->launch->kernel->dimensions - 1 - job->code->serial_loops;
    job->row_length = extent[inner];
    job->unit_count = job->row_units = (job->row_length - 1) / (int64_t)job->copy->strip + 1;
    for (uint64_t k = 0; k < inner; k++) job->unit_count *= extent[k];
}

static void measure(struct kernel_job *job) {
    const struct launch *launch = job->launch;
    const struct hd_kernel *kernel = launch->kernel;
    const struct hd_cpu_copy *copy = job->copy;
    size_t threads = 1;
    if (kernel->kind == HD_KERNEL_FOR) measure_rows(job);
    else {
        job->unit_count = launch->count;
        threads = (size_t)(launch->space.block[0] * launch->space.block[1] * launch->space.block[2]);
    }
    job->job.size = (double)launch->count * (double)threads;
    job->job.has_steady_cost = job->code->has_steady_cost;
    job->job.has_costly_runs = job->code->has_costly_calls;
    job->cache_share = cache_share(job->job.size);
    job->job.history = &kernel->state[HISTORY_WORD];

    threads = round_up(threads, HD_MAX_WARP_SIZE);
    size_t frames = copy->frame_bytes + threads * copy->frame_bytes_per_thread;
    if (frames < job->code->scalar.frame_bytes) frames = job->code->scalar.frame_bytes;
    size_t partials = kernel->flags & HD_KERNEL_REDUCES ? threads * launch->result_bytes : 0;
    job->frames_offset = round_up(launch->shared_bytes + 2 * (size_t)HD_CPU_SHARED_MARGIN, HD_MAX_ALIGNMENT);
    job->partials_offset = job->frames_offset + round_up(frames, HD_MAX_ALIGNMENT);
    job->folding_offset = job->scratch_bytes = job->partials_offset + round_up(partials, HD_MAX_ALIGNMENT);
}

static bool has_scalar_code(const struct kernel_job *job, enum hd_cpu_isa isa) {
    return job->row_length < job->code->scalar_row_limit && isa >= job->code->scalar_isa &&
           job->copy != &job->code->scalar;
}

// Scalar code can give each iteration a core of its own.
static bool leaves_cores_idle(const struct kernel_job *job, enum hd_cpu_isa isa) {
    return has_scalar_code(job, isa) && job->unit_count <= team_cores() / 2 &&
           job->job.size <= FEW_ITERATIONS * team_cores() && !(job->launch->kernel->flags & HD_KERNEL_REDUCES);
}

static void choose_code(struct kernel_job *job, const struct caller *caller, enum hd_cpu_isa isa) {
    if (!has_scalar_code(job, isa)) return;
    job->race = load_race(&job->launch->kernel->state[RACE_WORD]);
    atomic_init(&job->runs_scalar, job->race.prefers_scalar);
    job->is_racing = begin_race(&job->race, job->unit_count, nanoseconds());
    if (job->is_racing) job->judge = &caller->scratch;
}

bool run_kernel(struct stream *stream, const struct launch *launch, enum hd_cpu_isa isa, struct problem *problem) {
    const struct hd_kernel *kernel = launch->kernel;
    const struct hd_cpu_code *code = launch->code;
    const struct hd_cpu_copy *copies = code->copies;
    while (isa > HD_CPU_BASELINE && !copies[isa].run) isa--;
    if (!copies[isa].run)
        return fail(problem, HD_ERROR_NO_CODE, "this kernel has no copy for the instruction set in use");

    struct kernel_job job = {.launch = launch, .code = code, .copy = &copies[isa], .problem = problem};
    measure(&job);
    if (leaves_cores_idle(&job, isa)) {
        job.copy = &code->scalar;
        measure(&job);
    }
    struct caller *caller = begin_turn(stream, problem);
    if (!caller) return false;
    choose_code(&job, caller, isa);
    if (kernel->kind == HD_KERNEL_EVAL) run_eval(&job, caller);
    else if (kernel->flags & HD_KERNEL_REDUCES) run_reduction(&job, caller);
    else run_plain(&job, caller);
    if (job.judge) store_race(&job.race, &kernel->state[RACE_WORD]);
    // Within the turn, so that the output is out before another thread's wait returns.
    if (kernel->flags & HD_KERNEL_PRINTS) (void)fflush(stdout);
    end_turn(stream, caller);
    return goes_on(&job);
}
