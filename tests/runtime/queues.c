// Queues and events, against launches that other threads have in flight.
#include "kernels.h"

static hd_queue *new_queue(void) { return hd_queue_new(hd_current_device()); }

TEST(queue_is_current_in_one_thread_until_freed) {
    hd_queue *first = hd_default_queue(hd_current_device()), *second = new_queue();
    assert_ptr_equal(hd_use_queue(second), first);
    assert_ptr_equal(hd_current_queue(), second);
    assert_ptr_equal(hd_use_queue(NULL), second);
    assert_ptr_equal((hd_current_queue)(), first);
    assert_ptr_equal(hd_use_queue(second), first);
    hd_queue_free(second);
    hd_queue_free(NULL);
    assert_ptr_equal(hd_use_queue(first), first);

    assert_null(hd_queue_native(first));
    hd_use_queue(hd_queue_wrap(hd_current_device(), hd_queue_native(first)));
    check_a_launch();
}

static struct held_launch held;

static void *let_go_later(void *unused) {
    pause_ms(30);
    held.let_go = 1;
    return unused;
}

static bool held_launch_is_done(struct step step) {
    (void)step;
    return held.finished;
}

static void wait_for_queue(void) { hd_wait(); }
static void launch_behind(void) { for_each(5, held_launch_is_done, NULL); }
static void copy_behind(void) { hd_memcpy(&(int){0}, &(int){1}, sizeof(int)); }
static void free_queue(void) { hd_queue_free(held.queue); }

static void wait_for_event(void) {
    hd_event *event = hd_event_record();
    hd_event_wait(event);
    hd_event_free(event);
}

static void launch_after_event(void) {
    hd_event *event = hd_event_record();
    hd_queue *other = new_queue();
    hd_queue_after(other, event);
    hd_event_free(event);
    hd_use_queue(other);
    launch_behind();
}

static void reduce_nothing(void) {
    struct kernel kernel;
    make_kernel(&kernel, HD_KERNEL_FOR, NULL, NULL);
    sum_floats(&kernel, 1);
    launch_for(&kernel, 0, &(float){0});
}

TEST(queue_orders_work_behind_another_threads_launch) {
    void (*const followers[])(void) = {wait_for_queue, launch_behind,      copy_behind,   free_queue,
                                       wait_for_event, launch_after_event, reduce_nothing};
    for (size_t k = 0; k < sizeof followers / sizeof *followers; k++) {
        hold_launch(&held, new_queue());
        hd_use_queue(held.queue);
        pthread_t timer = start_thread(let_go_later, NULL);
        followers[k]();
        assert_true(held.finished);
        pthread_join(timer, NULL);
        finish_launch(&held);
    }
}

TEST(queue_runs_beside_another) {
    use_threads(2);
    hold_launch(&held, new_queue());
    check_a_launch();
    assert_int_equal(hd_wait(), HD_OK);
    assert_false(held.finished);
    finish_launch(&held);
}

static atomic_int stop_launching;

static bool increment(struct step step) { return ++*(long *)step.context; }

static void *launch_until_stopped(void *total) {
    long own = 0;
    for (; !stop_launching; own++) for_each(1, increment, total);
    return (void *)own;
}

// The total is not atomic, so overlapping launches would lose counts.
TEST(queue_is_fair_and_its_launches_never_overlap) {
    long total = 0, expected = 200;
    pthread_t rivals[3];
    for (int k = 0; k < 3; k++) rivals[k] = start_thread(launch_until_stopped, &total);
    for (int k = 0; k < 200; k++) {
        for_each(1, increment, &total);
        hd_wait();
        usleep(50);
    }
    stop_launching = 1;
    for (int k = 0; k < 3; k++) {
        void *own;
        pthread_join(rivals[k], &own);
        expected += (long)own;
    }
    assert_int_equal(total, expected);
}

static bool sleep_20_ms(struct step step) {
    (void)step;
    pause_ms(20);
    return true;
}

TEST(queue_events_measure_the_work_between_them) {
    hd_event *start = hd_event_record();
    for_each(1, sleep_20_ms, NULL);
    hd_event *end = hd_event_record();
    double seconds = hd_event_seconds(start, end);
    assert_true(seconds >= 0.02 && seconds < 1000 && hd_event_seconds(end, start) == -seconds);
    hd_event_free(start);
    hd_event_free(end);
    hd_event_free(NULL);
}

// The queue in which an algorithm works on `p`.
static hd_queue *queue_for(const int *p) {
    hd_queue *own = hd_use_queue(NULL), *borrowed = NULL;
    hd_use_queue(own);
    HD_IMPL_EACH_PIECE(work, "test", "", 0, 1, HD_IMPL_QUEUES, HD_IMPL_RANGE(p, HD_IMPL_READS))
        borrowed = hd_use_queue(own);
    return borrowed;
}

TEST(queue_for_host_memory_waits_behind_nothing) {
    catch_errors();
    int on_host = 0, *on_device = hd_new(int, 10);
    hd_queue *own = new_queue();
    hd_use_queue(own);
    assert_ptr_equal(queue_for(on_device + 3), own);

    hold_launch(&held, own);
    struct held_launch other_algorithm;
    hold_launch(&other_algorithm, queue_for(&on_host));
    HD_IMPL_EACH_PIECE(work, "test", "", 0, 1, HD_IMPL_ANSWERS, HD_IMPL_RANGE(&on_host, HD_IMPL_READS)) {
        check_a_launch();
        for_each(1, held_launch_is_done, NULL);
    }
    assert_ptr_equal(hd_use_queue(own), own);
    finish_launch(&other_algorithm);
    finish_launch(&held);
    assert_error(HD_ERROR_KERNEL, "assertion");
}

static void *free_in_thread(void *queue) {
    hd_queue_free(queue);
    return NULL;
}

TEST(queue_misuse_is_an_error) {
    catch_errors();
    hd_device *device = hd_current_device();
    hd_queue *freed = new_queue();
    hd_queue_free(freed);
    hd_queue_free(freed);
    assert_error(HD_ERROR_INVALID, "hd_queue_free: the queue was already freed");
    hd_use_queue(freed);
    assert_error(HD_ERROR_INVALID, "hd_use_queue: the queue was already freed");
    hd_queue_free(hd_default_queue(device));
    assert_error(HD_ERROR_INVALID, "a default queue cannot be freed");
    assert_null(hd_queue_wrap(device, &freed));
    assert_error(HD_ERROR_INVALID, "has no streams");
    assert_null(hd_queue_new(NULL));
    assert_error(HD_ERROR_INVALID, "hd_queue_new: the device is NULL");
    assert_null(hd_default_queue(NULL));
    assert_error(HD_ERROR_INVALID, "hd_default_queue: the device is NULL");
    assert_null(hd_queue_native(NULL));
    assert_error(HD_ERROR_INVALID, "hd_queue_native: the queue is NULL");
    hd_queue_after(hd_default_queue(device), NULL);
    assert_error(HD_ERROR_INVALID, "hd_queue_after: the event is NULL");
    hd_event_wait(NULL);
    assert_error(HD_ERROR_INVALID, "hd_event_wait: the event is NULL");
    assert_true(hd_event_seconds(NULL, NULL) == 0);
    assert_error(HD_ERROR_INVALID, "hd_event_seconds: the event is NULL");

    hd_queue *lost = new_queue();
    hd_use_queue(lost);
    pthread_join(start_thread(free_in_thread, lost), NULL);
    for_each(1, NULL, NULL);
    hd_use_queue(NULL);
    assert_error(HD_ERROR_INVALID, "freed by another thread");
}
