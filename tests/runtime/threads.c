// The worker threads. A test that needs threads to run at once makes them wait for each other, and times nothing.
#include <dirent.h>
#include <fenv.h>
#include <sched.h>
#include <signal.h>
#include <sys/resource.h>

#include "kernels.h"

static void check_that_threads_meet(int count) { for_each(count, meet, &(struct meeting){.expected = count}); }

TEST(threads_share_a_few_heavy_units_the_first_time) {
    use_threads(8);
    check_that_threads_meet(8);
    pause_ms(100);
    check_that_threads_meet(8);
    check_that_threads_meet(2);
}

TEST(threads_join_a_kernel_that_used_to_be_short) {
    use_threads(2);
    for (int idle = 0; idle <= 100; idle += 50) {
        struct kernel kernel;
        make_kernel(&kernel, HD_KERNEL_FOR, NULL, NULL);
        for (int k = 0; k < 100; k++) check_coverage(&kernel, 2);
        pause_ms(idle);
        kernel.body = meet;
        kernel.context = &(struct meeting){.expected = 2};
        launch_for(&kernel, 2, NULL);
    }
}

// The first iteration stands for a heavy one: it ends only when nearly all others have, those of its own share too.
static bool wait_for_the_rest(struct step step) {
    if (step.index[0] == 0) await_count(step.context, 9900);
    return count_step(step);
}

TEST(threads_take_over_from_one_that_is_held_up) {
    use_threads(2);
    atomic_int steps = 0;
    for_each(10000, wait_for_the_rest, &steps);
    assert_int_equal(steps, 10000);
}

static atomic_int stalled, resumed;

static void stall(int signal) {
    (void)signal;
    stalled++;
    while (!resumed) {
    }
}

static bool note_thread(struct step step) {
    ((pthread_t *)((struct meeting *)step.context + 1))[step.index[0]] = pthread_self();
    return meet(step);
}

// Workers leave SIGPIPE unblocked, so it can stop one as a busy machine would.
UNSANITIZED_TEST(threads_that_hold_no_work_are_not_waited_for) {
    use_threads(2);
    struct {
        struct meeting meeting;
        pthread_t threads[2];
    } seen = {.meeting.expected = 2};
    for_each(2, note_thread, &seen);
    (void)signal(SIGPIPE, stall);
    pthread_kill(seen.threads[pthread_equal(seen.threads[0], pthread_self()) ? 1 : 0], SIGPIPE);
    await_count(&stalled, 1);
    for (int k = 0; k < 100; k++) check_a_launch();
    resumed = 1;
    check_that_threads_meet(2);
}

static void *launch_many(void *own_queue) {
    if (own_queue) hd_use_queue(hd_queue_new(hd_current_device()));
    struct kernel kernel;
    make_kernel(&kernel, HD_KERNEL_FOR, NULL, NULL);
    for (int k = 0; k < 300; k++) {
        check_coverage(&kernel, 1 + k * k % 997);
        hd_free(hd_malloc(300));
    }
    assert_int_equal(hd_wait(), HD_OK);
    if (own_queue) hd_queue_free(hd_use_queue(NULL));
    return NULL;
}

TEST(threads_serve_many_callers_when_there_are_too_many_of_both) {
    use_threads(8);
    pthread_t callers[8];
    for (int k = 0; k < 8; k++) callers[k] = start_thread(launch_many, k % 2 ? callers : NULL);
    for (int k = 0; k < 8; k++) pthread_join(callers[k], NULL);
}

UNSANITIZED_TEST(threads_start_only_when_needed) {
    use_threads(3);
    atomic_int steps = 0;
    hd_free(hd_malloc(100));
    for_each(1, count_step, &steps);
    assert_int_equal(process_status("Threads:"), 1);
    check_a_launch();
    assert_int_equal(process_status("Threads:"), 3);
}

TEST(threads_follow_the_affinity) {
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    assert_int_equal(sched_setaffinity(0, sizeof one, &one), 0);
    long before = process_status("Threads:");
    check_a_launch();
    assert_int_equal(hd_device_info(hd_current_device())->compute_units, 1);
    assert_int_equal(process_status("Threads:"), before);
}

// There is room for the stacks of only a few.
UNSANITIZED_TEST(threads_that_cannot_start_are_done_without) {
    use_threads(64);
    limit_growth(30 << 20);
    for (int k = 0; k < 10; k++) check_a_launch();
    assert_in_range(process_status("Threads:"), 1, 4);
}

static long context_switches(void) {
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_nvcsw + usage.ru_nivcsw;
}

static int running_threads(void) {
    int running = 0;
    DIR *tasks = opendir("/proc/self/task");
    for (struct dirent *task; tasks && (task = readdir(tasks));) {
        char path[300], text[300];
        (void)snprintf(path, sizeof path, "/proc/self/task/%s/stat", task->d_name);
        FILE *file = *task->d_name == '.' ? NULL : fopen(path, "r");
        if (!file) continue;
        running += fgets(text, sizeof text, file) && strstr(text, ") R ");
        (void)fclose(file);
    }
    if (tasks) closedir(tasks);
    return running;
}

// A thread that spins is running, and one that polls is switched in and out. Either keeps this from ever ending.
UNSANITIZED_TEST(threads_of_an_idle_program_use_no_cpu_and_little_memory) {
    use_threads(8);
    check_that_threads_meet(8);
    hd_free(hd_malloc(1000));
    for (bool idle = false; !idle;) {
        long before = context_switches();
        pause_ms(200);
        idle = context_switches() - before <= 3 && running_threads() == 1;
    }
    assert_in_range(process_status("VmRSS:"), 1, 10 * 1000);
}

static bool has_right_signal_mask(struct step step) {
    sigset_t mask;
    pthread_sigmask(SIG_BLOCK, NULL, &mask);
    bool is_worker = !pthread_equal(pthread_self(), *(pthread_t *)((struct meeting *)step.context + 1));
    return meet(step) && sigismember(&mask, SIGINT) == is_worker && sigismember(&mask, SIGCHLD) == is_worker &&
           !sigismember(&mask, SIGSEGV);
}

TEST(threads_leave_signals_to_the_program) {
    use_threads(3);
    sigset_t none;
    sigemptyset(&none);
    pthread_sigmask(SIG_SETMASK, &none, NULL);
    struct {
        struct meeting meeting;
        pthread_t caller;
    } context = {.meeting.expected = 3, .caller = pthread_self()};
    for_each(3, has_right_signal_mask, &context);
}

static bool rounds_up(struct step step) {
    volatile float one = 1, tiny = 1e-20f;
    return meet(step) && one + tiny > one;
}

TEST(threads_round_as_the_caller_does) {
    use_threads(3);
    check_that_threads_meet(3);
    fesetround(FE_UPWARD);
    for_each(3, rounds_up, &(struct meeting){.expected = 3});
}

static void *launch_with_large_frames(void *steps) {
    struct kernel kernel;
    make_kernel(&kernel, HD_KERNEL_LAUNCH, count_step, steps);
    kernel.code.copies[0].frame_bytes_per_thread = 64 << 10;
    launch(&kernel, &(struct hd_grid){{1, 1, 1}, {1024, 1, 1}, 0}, NULL);
    return NULL;
}

TEST(threads_of_the_program_free_their_scratch_at_exit) {
    atomic_int steps = 0;
    pthread_join(start_thread(launch_with_large_frames, &steps), NULL);
    long before = process_status("VmSize:");
    pthread_join(start_thread(launch_with_large_frames, &steps), NULL);
    launch_with_large_frames(&steps);
    long growth_mib = (process_status("VmSize:") - before) / 1024;
    assert_int_equal(steps, 3);
    assert_in_range(growth_mib, 60, 100);
}
