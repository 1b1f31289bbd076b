#include "kernels.h"

static bool run_step(const struct kernel *kernel, struct step step, struct hd_failure *failure) {
    if (kernel->body(step)) return true;
    *failure = (struct hd_failure){HD_FAILURE_ASSERT, "x % s > 0", "helper.c", ASSERT_LINE, {0}};
    memcpy(failure->index, step.index, sizeof failure->index);
    return false;
}

static bool run_strip(const struct kernel *kernel, const struct hd_cpu_space *space, int64_t unit, struct step step,
                      struct hd_failure *failure) {
    int64_t index[HD_MAX_DIMENSIONS] = {0}, strip = (int64_t)kernel->code.copies[0].strip;
    int inner = (int)kernel->descriptor.dimensions - 1;
    int64_t strips = (space->extent[inner] - 1) / strip + 1, first = unit % strips * strip;
    unit /= strips;
    for (int k = inner - 1; k >= 0; unit /= space->extent[k--])
        index[k] = space->lower[k] + unit % space->extent[k] * space->step[k];
    step.index = index;
    for (int64_t k = first; k - first < strip && k < space->extent[inner]; k++) {
        index[inner] = (int64_t)((uint64_t)space->lower[inner] + (uint64_t)k * (uint64_t)space->step[inner]);
        if (!run_step(kernel, step, failure)) return false;
    }
    return true;
}

static bool run_block(const struct kernel *kernel, const struct hd_cpu_space *space, int64_t unit, struct step step,
                      struct hd_failure *failure) {
    const int64_t *grid = space->grid;
    int64_t index[HD_MAX_DIMENSIONS] = {unit % grid[0], unit / grid[0] % grid[1], unit / grid[0] / grid[1],
                                        space->block[0] - 1};
    step.index = index;
    return run_step(kernel, step, failure);
}

static int run(const void *arguments, const struct hd_cpu_space *space, int64_t first, int64_t last,
               const struct hd_cpu_scratch *scratch, void *result, struct hd_failure *failure) {
    const struct kernel *kernel = arguments;
    uint64_t bytes = kernel->descriptor.result_bytes,
             alignment = (bytes | HD_MAX_ALIGNMENT) & -(bytes | HD_MAX_ALIGNMENT);
    if (first >= last || (bytes && (uintptr_t)result % alignment)) abort();
    if (bytes) memset(result, 0, bytes);
    struct step step = {NULL, kernel->context, result, scratch};
    for (int64_t unit = first; unit < last; unit++)
        if (!(kernel->descriptor.kind == HD_KERNEL_FOR ? run_strip : run_block)(kernel, space, unit, step, failure))
            return 1;
    return 0;
}

static int add_floats(const void *arguments, void *into, const void *from, struct hd_failure *failure) {
    (void)failure;
    const struct kernel *kernel = arguments;
    for (size_t k = 0; k < kernel->descriptor.result_bytes / sizeof(float); k++)
        ((float *)into)[k] += ((const float *)from)[k];
    return 0;
}

void make_kernel(struct kernel *kernel, enum hd_kernel_kind kind, kernel_body *body, void *context) {
    *kernel = (struct kernel){
        .descriptor = {.version = HD_DESCRIPTOR_VERSION,
                       .kind = kind,
                       .file = "app.c",
                       .function = "main",
                       .line = KERNEL_LINE,
                       .dimensions = kind == HD_KERNEL_FOR,
                       .argument_bytes = sizeof *kernel,
                       .image_count = 1,
                       .images = &kernel->image,
                       .state = kernel->state},
        .image = {"cpu", &kernel->code},
        .code = {.copies = {{.run = run, .combine = add_floats, .strip = 1}}},
        .body = body,
        .context = context,
    };
}

void sum_floats(struct kernel *kernel, int count) {
    kernel->descriptor.flags |= HD_KERNEL_REDUCES;
    kernel->descriptor.result_bytes = (size_t)count * sizeof(float);
}

void launch(struct kernel *kernel, const void *geometry, void *result) {
    hd_impl_launch(&kernel->descriptor, geometry, kernel, result);
}

void launch_for(struct kernel *kernel, int64_t n, void *result) { launch(kernel, &(struct hd_range){0, n, 1}, result); }

void for_each(int64_t n, kernel_body *body, void *context) {
    struct kernel kernel;
    make_kernel(&kernel, HD_KERNEL_FOR, body, context);
    launch_for(&kernel, n, NULL);
}

bool count_step(struct step step) { return ++*(atomic_int *)step.context > 0; }

bool meet(struct step step) {
    struct meeting *meeting = step.context;
    meeting->arrived++;
    await_count(&meeting->arrived, meeting->expected);
    return true;
}

// Not atomic, so that ThreadSanitizer checks that a launch orders its writes before its return.
static bool visit(struct step step) { return ++((unsigned char *)step.context)[step.index[0]]; }

void check_coverage(struct kernel *kernel, int64_t n) {
    unsigned char *visits = calloc((size_t)n + 1, 1);
    kernel->body = visit;
    kernel->context = visits;
    launch_for(kernel, n, NULL);
    int64_t right = 0;
    for (int64_t k = 0; visits && k <= n; k++) right += visits[k] == (k < n);
    free(visits);
    assert_int_equal(right, n + 1);
}

void check_a_launch(void) {
    struct kernel kernel;
    make_kernel(&kernel, HD_KERNEL_FOR, NULL, NULL);
    check_coverage(&kernel, 1000);
}

static bool hold(struct step step) {
    struct held_launch *held = step.context;
    held->started = 1;
    await_count(&held->let_go, 1);
    held->finished = 1;
    return true;
}

// Of two iterations, so that it also keeps the workers from other launches.
static void *launch_held(void *held) {
    hd_use_queue(((struct held_launch *)held)->queue);
    for_each(2, hold, held);
    return NULL;
}

void hold_launch(struct held_launch *held, hd_queue *queue) {
    *held = (struct held_launch){.queue = queue};
    held->thread = start_thread(launch_held, held);
    await_count(&held->started, 1);
}

void finish_launch(struct held_launch *held) {
    held->let_go = 1;
    pthread_join(held->thread, NULL);
}
