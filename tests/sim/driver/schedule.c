#include "schedule.h"

#include <signal.h>

#include "monitor.h"

enum { MAX_BACKLOG = 1024, QUERIES_PER_STEP = 4 };

static GSList *busy_streams;
static pthread_cond_t work_finished = PTHREAD_COND_INITIALIZER;
static int running;
static bool has_watcher;

#define MARK(marks, k) g_array_index(marks, struct mark, k)

static GArray *new_marks(void) { return g_array_new(false, false, sizeof(struct mark)); }

static double now_ms(void) { return (double)g_get_monotonic_time() / 1000; }

struct stream *new_stream(struct context *context, bool is_blocking) {
    static GSList *all; // so that leak checkers see them
    struct stream stream = {.context = context, .is_blocking = is_blocking, .pending = g_ptr_array_new()};
    all = g_slist_prepend(all, g_memdup2(&stream, sizeof stream));
    return all->data;
}

// Adds a mark to the goals, which hold one for each stream, and then all that it depends on.
static void add_goal(GArray *goals, struct mark mark) {
    if (is_reached(mark)) return;
    struct stream *stream = mark.stream;
    unsigned k = 0;
    while (k < goals->len && MARK(goals, k).stream != stream) k++;
    if (k == goals->len) g_array_append_vals(goals, &(struct mark){stream, stream->finished}, 1);

    long known = MARK(goals, k).count;
    MARK(goals, k).count = MAX(known, mark.count);
    for (long number = known; number < mark.count; number++) {
        const struct work *work = stream->pending->pdata[number - stream->finished];
        for (unsigned p = 0; p < work->prerequisites->len; p++) add_goal(goals, MARK(work->prerequisites, p));
    }
}

static bool are_reached(const GArray *marks) {
    for (unsigned k = 0; k < marks->len; k++)
        if (!is_reached(MARK(marks, k))) return false;
    return true;
}

static void run_oldest(struct stream *stream) {
    struct work *work = stream->pending->pdata[0];
    stream->clock_ms = MAX(stream->clock_ms, work->submitted_ms);
    for (unsigned k = 0; k < work->prerequisites->len; k++)
        stream->clock_ms = MAX(stream->clock_ms, MARK(work->prerequisites, k).stream->clock_ms);

    if (work->run && !context_status(stream->context) && !is_exiting()) {
        double start = now_ms();
        stream->is_running = true;
        running++;
        fail_context(stream->context, work->run(stream, work->data));
        running--;
        stream->is_running = false;
        stream->clock_ms += now_ms() - start;
    }
    if (work->release) work->release(work->data);
    g_array_unref(work->prerequisites);
    g_free(g_ptr_array_remove_index(stream->pending, 0));
    if (!stream->pending->len) busy_streams = g_slist_remove(busy_streams, stream);
    stream->finished++;
    activity++;
    pthread_cond_broadcast(&work_finished);
}

// Picks at random a stream whose oldest work is ready and leads to the goals. Gives NULL if there is none.
static struct stream *next_towards(const GArray *goals) {
    static GRand *random;
    if (!random) random = g_rand_new_with_seed(settings.seed);
    struct stream *chosen = NULL;
    int ready = 0;
    for (unsigned k = 0; k < goals->len; k++) {
        struct stream *stream = MARK(goals, k).stream;
        if (is_reached(MARK(goals, k)) || stream->is_running) continue;
        const struct work *oldest = stream->pending->pdata[0];
        if (are_reached(oldest->prerequisites) && g_rand_int_range(random, 0, ++ready) == 0) chosen = stream;
    }
    return chosen;
}

static void reach(GArray *goals) {
    while (!are_reached(goals)) {
        struct stream *next = next_towards(goals);
        if (next) run_oldest(next);
        else pthread_cond_wait(&work_finished, &driver_lock);
    }
    g_array_unref(goals);
}

static GArray *goals_of_mark(struct mark mark) {
    GArray *goals = new_marks();
    add_goal(goals, mark);
    return goals;
}

// Of every context if it is NULL.
static GArray *goals_of_context(const struct context *context, bool only_blocking) {
    GArray *goals = new_marks();
    for (GSList *link = busy_streams; link; link = link->next) {
        struct stream *stream = link->data;
        if ((!context || stream->context == context) && (stream->is_blocking || !only_blocking))
            add_goal(goals, end_of(stream));
    }
    return goals;
}

static bool is_legacy(const struct stream *stream) { return stream == stream->context->legacy_stream; }

static GArray *goals_of_stream(struct stream *stream) {
    return is_legacy(stream) ? goals_of_context(stream->context, true) : goals_of_mark(end_of(stream));
}

// A program may wait without telling the driver, by watching memory or for a host function's signal.
static void *watch(void *unused) {
    pthread_mutex_lock(&driver_lock);
    while (busy_streams && !is_exiting()) {
        unsigned long before = activity;
        pthread_mutex_unlock(&driver_lock);
        g_usleep(settings.patience_ms * 1000UL);
        pthread_mutex_lock(&driver_lock);
        if (activity == before && !running) reach(goals_of_context(NULL, false));
    }
    has_watcher = false;
    pthread_mutex_unlock(&driver_lock);
    return unused;
}

static bool start_thread(void *(*body)(void *), void *argument) {
    sigset_t all, previous;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &previous);
    pthread_t thread;
    bool has_started = pthread_create(&thread, NULL, body, argument) == 0;
    if (has_started) pthread_detach(thread);
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
    return has_started;
}

static bool orders_with(const struct stream *a, const struct stream *b) {
    return a != b && a->context == b->context && a->is_blocking && b->is_blocking && (is_legacy(a) || is_legacy(b));
}

struct mark submit(struct stream *stream, struct work work) {
    work.submitted_ms = now_ms();
    work.prerequisites = new_marks();
    if (work.after.stream) g_array_append_val(work.prerequisites, work.after);
    for (GSList *link = busy_streams; link; link = link->next) {
        struct mark end = end_of(link->data);
        if (orders_with(stream, end.stream)) g_array_append_val(work.prerequisites, end);
    }
    if (!stream->pending->len) busy_streams = g_slist_prepend(busy_streams, stream);
    g_ptr_array_add(stream->pending, g_memdup2(&work, sizeof work));

    struct mark end = end_of(stream);
    reach(goals_of_mark((struct mark){stream, end.count - (settings.is_eager ? 0 : MAX_BACKLOG)}));
    if (busy_streams && !has_watcher && settings.patience_ms) has_watcher = start_thread(watch, NULL);
    return end;
}

static CUresult wait_for(GArray *goals, const struct context *context) {
    add_to_count("waits", 1);
    reach(goals);
    if (is_exiting()) return CUDA_ERROR_DEINITIALIZED;
    return context ? context_status(context) : CUDA_SUCCESS;
}

CUresult wait_for_mark(struct mark mark) {
    return wait_for(goals_of_mark(mark), mark.stream ? mark.stream->context : NULL);
}

CUresult wait_for_stream(struct stream *stream) { return wait_for(goals_of_stream(stream), stream->context); }

CUresult wait_for_context(struct context *context) { return wait_for(goals_of_context(context, false), context); }

static void *run_apart(void *stream) {
    pthread_mutex_lock(&driver_lock);
    ((struct stream *)stream)->is_running = false;
    run_oldest(stream);
    pthread_mutex_unlock(&driver_lock);
    return NULL;
}

static void step_without_blocking(struct stream *stream) {
    if (!stream) return;
    const struct work *oldest = stream->pending->pdata[0];
    if (oldest->may_block) stream->is_running = start_thread(run_apart, stream);
    else run_oldest(stream);
}

// A program that polls must get there in the end, but one that merely looks must not.
static CUresult query(GArray *goals, struct stream *stream) {
    bool is_ready = are_reached(goals);
    if (!is_ready && ++stream->queries % QUERIES_PER_STEP == 0) step_without_blocking(next_towards(goals));
    g_array_unref(goals);
    TRY(context_status(stream->context));
    return is_ready ? CUDA_SUCCESS : CUDA_ERROR_NOT_READY;
}

CUresult query_mark(struct mark mark) { return mark.stream ? query(goals_of_mark(mark), mark.stream) : CUDA_SUCCESS; }

CUresult query_stream(struct stream *stream) { return query(goals_of_stream(stream), stream); }
