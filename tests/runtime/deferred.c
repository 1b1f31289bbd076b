// The runtime in front of a back end that defers its work, as a GPU's does. This file takes the place of the table of
// back ends, and its device is the cpu's with launches that fail only at the next wait.
#include "../../src/runtime/backend.h"
// cmocka has a macro of that name.
static bool (*const set_problem)(struct problem *, hd_status, const char *, ...) = fail;

#include "kernels.h"

extern const struct backend cpu_backend;
static struct backend late_backend;

const struct backend_entry backend_table[] = {
    {.name = "cpu", .backend = &cpu_backend},
    {.name = "late", .backend = &late_backend, .automatic = true},
    {.name = NULL},
};

static const struct hd_kernel *pending;

static hd_device *open_late(struct problem *problem) {
    (void)problem;
    static hd_device devices[2];
    for (int k = 0; k < 2; k++)
        devices[k] = (hd_device){.backend = &late_backend,
                                 .properties = {.warp_size = 64, .max_block_threads = 1, .memory_bytes = 1 << 20}};
    devices[0].next = &devices[1];
    return devices;
}

static bool defer(struct stream *stream, const struct launch *work, struct problem *problem) {
    (void)stream, (void)problem;
    pending = work->kernel;
    return true;
}

static bool fail_pending(struct stream *stream, struct problem *problem) {
    (void)stream;
    if (!pending) return true;
    set_problem(problem, HD_ERROR_KERNEL, "failed late");
    problem->place = (struct place){pending->file, (int)pending->line};
    pending = NULL;
    return false;
}

static struct kernel kernel;
static const struct hd_kernel *const kernels[] = {&kernel.descriptor};
static const struct hd_module module = {HD_DESCRIPTOR_VERSION, 0, 1, kernels};

static void load_module_for(const char *target) {
    late_backend = cpu_backend;
    late_backend.defers_work = true;
    late_backend.open = open_late;
    late_backend.launch = defer;
    late_backend.wait = fail_pending;
    make_kernel(&kernel, HD_KERNEL_FOR, NULL, NULL);
    kernel.image.target = target;
    hd_impl_register(&module);
}

TEST(deferred_device_is_passed_over_without_code_for_it) {
    load_module_for("cpu");
    assert_ptr_equal(hd_current_device(), hd_device_find("cpu"));
}

TEST(deferred_device_is_chosen_if_the_program_has_code_for_it) {
    load_module_for("late");
    assert_ptr_equal(hd_current_device(), hd_device_find("late"));
    assert_int_equal(hd_warp_size(), 64);
}

TEST(deferred_devices_are_told_apart) {
    load_module_for("late");
    setenv("HEDDLE_DEVICE", "late:1", 1);
    catch_errors();
    hd_device *second = hd_current_device();
    assert_true(hd_device_count() == 3 && second == hd_device_at(2) && hd_device_info(second)->index == 1);
    void *p = hd_malloc(100);
    hd_event *start = hd_event_record();
    hd_use_queue(hd_default_queue(hd_device_find("late:0")));
    hd_device *chosen = NULL;
    HD_IMPL_EACH_PIECE(work, "test", "", 0, 1, HD_IMPL_QUEUES, {p, 1, HD_IMPL_READS}) chosen = hd_current_device();
    assert_ptr_equal(chosen, second);
    hd_event *end = hd_event_record();
    hd_event_seconds(start, end);
    assert_error(HD_ERROR_INVALID, "two devices");
    hd_event_free(start);
    hd_event_free(end);
}

static void note_device(const hd_error *error, void *seen) {
    (void)error;
    *(hd_device **)seen = hd_current_device();
}

TEST(deferred_device_is_current_in_a_handler_that_interrupts_work_on_the_host) {
    load_module_for("late");
    hd_device *seen = NULL, *resumed = NULL;
    hd_set_error_handler(note_device, (void *)&seen);
    char byte = 1;
    HD_IMPL_EACH_PIECE(work, "test", "", 0, 1, HD_IMPL_QUEUES, {&byte, 1, HD_IMPL_UPDATES}) {
        hd_impl_invalid("refused", "", 0);
        resumed = hd_current_device();
        hd_memset(&byte, 2, 1);
        hd_memcpy(&byte, "3", 1);
    }
    assert_ptr_equal(seen, hd_device_find("late"));
    assert_ptr_equal(resumed, hd_device_find("cpu"));
    assert_ptr_equal(hd_current_device(), seen);
    // What follows a refusal is skipped.
    assert_int_equal(byte, 1);
}

TEST(deferred_error_comes_out_at_a_wait_or_an_unload) {
    load_module_for("late");
    catch_errors();
    launch_for(&kernel, 1, NULL);
    assert_int_equal(caught.count, 0);
    assert_int_equal(hd_wait(), HD_ERROR_KERNEL);
    assert_true(caught.count == 1 && caught.line == KERNEL_LINE);
    launch_for(&kernel, 1, NULL);
    hd_impl_unregister(&module);
    assert_int_equal(caught.count, 2);
}

static void launch_and_never_wait(void) {
    load_module_for("late");
    launch_for(&kernel, 1, NULL);
}

TEST(deferred_error_that_no_wait_collected_is_reported_at_exit) {
    struct outcome outcome = in_child(launch_and_never_wait);
    assert_int_equal(outcome.status, 1);
    assert_string_equal(outcome.errors, "heddle: app.c:12: failed late\n");
}
