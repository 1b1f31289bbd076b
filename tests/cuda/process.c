// The GPU at exit, and across a fork.
#include "cuda_test.h"

static void say(int number) {
    hd_launch(1, 1) printf("%d", number);
}

static void say_two(void) { say(hd_eval(2)); }
static void say_three(void) { say(hd_eval(3)); }

// The driver registers its own handler between these two.
static void launch_from_exit_handlers(void) {
    atexit(say_three);
    say(1);
    atexit(say_two);
}

static void (*last_act)(void);
static int *kept_memory;
static hd_queue *kept_queue;
static hd_event *kept_event;

__attribute__((destructor)) static void act_last(void) {
    if (last_act) last_act();
}

static void tidy_up(void) {
    hd_event_wait(kept_event);
    hd_event_free(kept_event);
    hd_free(kept_memory);
    hd_queue_free(kept_queue);
    printf(" %d", hd_wait());
}

static void use_everything(void) {
    hd_use_queue(kept_queue = hd_queue_new(hd_current_device()));
    kept_memory = hd_new(int, 1 << 20);
    say(1);
    kept_event = hd_event_record();
}

static void tidy_up_in_a_destructor(void) {
    use_everything();
    last_act = tidy_up;
}

static void launch_in_a_destructor(void) {
    use_everything();
    last_act = say_two;
}

static void as_forked_child(void) {
    struct caught caught;
    catch_errors(&caught);
    say(9);
    CHECK_EQUAL(hd_wait(), HD_ERROR_DEVICE);
    CHECK_CONTAINS(caught.message, "fork");
    CHECK(!hd_malloc_pinned(1) && caught.count == 2);
    hd_wait();
    tidy_up();
    hd_use_queue(hd_default_queue(hd_device_find("cpu")));
    say(hd_eval(5));
    CHECK_EQUAL(caught.count, 3);
    exit_with_verdict();
}

static void fork_with_work_pending(void) {
    use_everything();
    struct outcome child = PASS_IN_CHILD(as_forked_child);
    CHECK(!strchr(child.output, '1') && strchr(child.output, '5'));
    say(hd_eval(2));
    exit_with_verdict();
}

static void fork_after_only_listing_devices(void) {
    CHECK(hd_device_count() > 1);
    FAIL_IN_CHILD(say_two, "child of a fork");
    exit_with_verdict();
}

int main(void) {
    CHECK_CONTAINS(PASS_IN_CHILD(launch_from_exit_handlers).output, "123");
    CHECK_CONTAINS(PASS_IN_CHILD(tidy_up_in_a_destructor).output, "1 0");
    // Whether a driver still works by then is up to it. The work must be done or refused.
    struct outcome outcome = run_in_child(launch_in_a_destructor);
    CHECK(WIFEXITED(outcome.status));
    CHECK_CONTAINS(outcome.status ? outcome.errors : outcome.output, outcome.status ? "has shut down" : "12");
    CHECK_CONTAINS(PASS_IN_CHILD(fork_with_work_pending).output, "12");
    PASS_IN_CHILD(fork_after_only_listing_devices);
    return verdict();
}
