// Fork and exit.
#include <signal.h>
#include <time.h>

#include "kernels.h"

static void use_everything(void) {
    for_each(3, meet, &(struct meeting){.expected = 3});
    check_a_launch();
    void *block = hd_malloc(5000);
    hd_free(block);
    assert_ptr_equal(hd_malloc(5000), block);
    assert_int_equal(hd_wait(), HD_OK);
}

static void use_everything_in_two_generations(void) {
    use_everything();
    pass_in_child(use_everything);
}

UNSANITIZED_TEST(process_forks_while_a_launch_holds_the_queue_and_the_workers) {
    use_threads(3);
    struct held_launch held;
    hold_launch(&held, hd_default_queue(hd_current_device()));
    pass_in_child(use_everything_in_two_generations);
    finish_launch(&held);
    use_everything();
}

static atomic_int stop;

static void *keep_busy(void *unused) {
    while (!stop) {
        check_a_launch();
        hd_free(hd_malloc(200000));
        hd_queue_free(hd_queue_new(hd_current_device()));
    }
    return unused;
}

UNSANITIZED_TEST(process_forks_at_any_moment) {
    use_threads(3);
    pthread_t threads[] = {start_thread(keep_busy, NULL), start_thread(keep_busy, NULL)};
    for (int k = 0; k < 60; k++) pass_in_child(use_everything);
    stop = 1;
    for (int k = 0; k < 2; k++) pthread_join(threads[k], NULL);
}

TEST(process_exits_with_a_launch_in_flight) {
    static struct held_launch held;
    hold_launch(&held, hd_default_queue(hd_current_device()));
    pthread_detach(held.thread);
}

static void *meet_and_end(void *unused) {
    for_each(3, meet, &(struct meeting){.expected = 3});
    return unused;
}

TEST(process_has_workers_for_each_of_its_threads_in_turn) {
    use_threads(3);
    for (int k = 0; k < 20; k++) pthread_join(start_thread(meet_and_end, NULL), NULL);
}

UNSANITIZED_TEST(process_ends_with_its_last_thread) {
    use_threads(3);
    meet_and_end(NULL);
    // The workers block the signal of the test's alarm.
    timer_t timer;
    struct sigevent expiry = {.sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGKILL};
    assert_int_equal(timer_create(CLOCK_MONOTONIC, &expiry, &timer), 0);
    assert_int_equal(timer_settime(timer, 0, &(struct itimerspec){.it_value.tv_sec = 60}, NULL), 0);
    pthread_exit(NULL);
}

static atomic_int late_launches;

static void launch_late(void *unused) {
    (void)unused;
    check_a_launch();
    late_launches++;
}

static void *launch_now_and_at_thread_exit(void *unused) {
    check_a_launch();
    pthread_key_t key;
    assert_int_equal(pthread_key_create(&key, launch_late), 0);
    pthread_setspecific(key, &late_launches);
    return unused;
}

TEST(process_launches_from_a_thread_that_is_ending) {
    pthread_join(start_thread(launch_now_and_at_thread_exit, NULL), NULL);
    assert_int_equal(late_launches, 1);
}
