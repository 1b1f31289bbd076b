// How errors reach the program.
#include "kernels.h"

static bool fail_at_7(struct step step) { return step.index[0] != 7; }

static void fail_an_assert(void) { for_each(100, fail_at_7, NULL); }

TEST(error_by_default_prints_and_exits) {
    struct outcome outcome = in_child(fail_an_assert);
    assert_int_equal(outcome.status, 1);
    assert_string_equal(outcome.errors,
                        "heddle: helper.c:34: assertion 'x % s > 0' failed at index 7 of the kernel at app.c:12\n");
}

static void fail_through_a_pointer(void) {
    catch_errors();
    hd_set_error_handler(NULL, NULL);
    void (*wait_for)(hd_event *) = hd_event_wait;
    wait_for(NULL);
}

TEST(error_through_a_function_pointer_has_no_place) {
    assert_string_equal(in_child(fail_through_a_pointer).errors, "heddle: hd_event_wait: the event is NULL\n");
}

static void fail_now_and_at_exit(void) {
    assert_int_equal(atexit(fail_an_assert), 0);
    hd_impl_invalid("100%s wrong %n", "%d.c", 5);
}

TEST(error_in_an_exit_handler_still_ends_the_process) {
    struct outcome outcome = in_child(fail_now_and_at_exit);
    assert_int_equal(outcome.status, 1);
    assert_contains(outcome.errors, "heddle: %d.c:5: 100%s wrong %n\nheddle: helper.c:34: ");
}

TEST(error_names_the_place_of_the_call) {
    catch_errors();
    int line = (hd_device_info(NULL), __LINE__);
    assert_error(HD_ERROR_INVALID, "hd_device_info: the device is NULL");
    assert_true(caught.line == line && strcmp(caught.file, __FILE__) == 0);
    (void)hd_lane();
    assert_error(HD_ERROR_INVALID, "hd_lane was called in host code; it works only inside hd_launch or hd_eval");
}

static bool fail_at_2_1(struct step step) { return step.index[0] != 2 || step.index[1] != 1; }

TEST(error_in_a_kernel_names_the_index_or_thread) {
    catch_errors();
    struct kernel kernel;
    make_kernel(&kernel, HD_KERNEL_FOR, fail_at_2_1, NULL);
    kernel.descriptor.dimensions = 2;
    launch(&kernel, (struct hd_range[]){{0, 5, 1}, {-5, 5, 1}}, NULL);
    assert_error(HD_ERROR_KERNEL, "at index (2, 1) of");
    make_kernel(&kernel, HD_KERNEL_LAUNCH, fail_at_2_1, NULL);
    launch(&kernel, &(struct hd_grid){{3, 3, 1}, {40, 1, 1}, 0}, NULL);
    assert_error(HD_ERROR_KERNEL, "in block (2, 1, 0), thread (39, 0, 0) of");
}

static bool always_fail(struct step step) { return !count_step(step); }

TEST(error_stops_the_kernel_and_is_reported_once) {
    use_threads(4);
    catch_errors();
    atomic_int steps = 0;
    for_each(1000000, always_fail, &steps);
    assert_error(HD_ERROR_KERNEL, "assertion");
    assert_in_range(steps, 1, 4);
    check_a_launch();
}

TEST(error_that_came_first_is_what_its_queue_gives) {
    catch_errors();
    hd_queue *other = hd_queue_new(hd_current_device());
    fail_an_assert();
    hd_event_wait(NULL);
    hd_queue *first = hd_use_queue(other);
    assert_int_equal(hd_wait(), HD_OK);
    hd_use_queue(first);
    assert_int_equal(hd_wait(), HD_ERROR_KERNEL);
    assert_int_equal(caught.count, 2);
}

static void use_the_runtime(const hd_error *error, void *calls) {
    ++*(int *)calls;
    check_a_launch();
    hd_free(hd_malloc(100));
    hd_queue_free(hd_queue_new(hd_current_device()));
    hd_set_error_handler(use_the_runtime, calls);
    assert_int_equal(hd_wait(), error->status);
}

TEST(error_handler_may_call_the_runtime) {
    int calls = 0;
    hd_set_error_handler(use_the_runtime, &calls);
    fail_an_assert();
    hd_free(&calls);
    assert_int_equal(calls, 2);
}

static void print_seen(const hd_error *error, void *context) {
    (void)error;
    (void)fputs("seen\n", context);
}

static void fail_and_never_wait(void) {
    hd_set_error_handler(print_seen, stderr);
    fail_an_assert();
}

TEST(error_that_the_handler_saw_is_not_repeated_at_exit) {
    struct outcome outcome = in_child(fail_and_never_wait);
    assert_int_equal(outcome.status, 0);
    assert_string_equal(outcome.errors, "seen\n");
}
