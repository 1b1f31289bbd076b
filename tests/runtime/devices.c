// Finding devices, and the settings that choose them.
#include "kernels.h"

TEST(device_cpu_is_listed_with_its_limits) {
    hd_device *cpu = hd_device_find("cpu");
    assert_true(cpu && cpu == hd_device_at(0) && cpu == hd_device_find(" CPU:0\n"));
    assert_true(hd_device_at(hd_device_count() - 1) && !hd_device_at(hd_device_count()) && !hd_device_at(-1));
    static const char *const missing[] = {"cpu:1", "cpu:", "cpu:-1", "cpux", "", "cuda:99", "cpu:99999999999", NULL};
    for (size_t k = 0; k < sizeof missing / sizeof *missing; k++) assert_null(hd_device_find(missing[k]));

    const hd_device_properties *info = hd_device_info(cpu);
    assert_string_equal(info->backend, "cpu");
    assert_true(*info->name && info->warp_size == 32 && info->max_block_threads == 1024);
    assert_true(info->shared_bytes >= 32 << 10 && info->compute_units >= 1 && info->memory_bytes >= 1 << 20);
    for (int k = 0; hd_backend_at(k); k++) assert_true(!hd_backend_unavailable(k) != !hd_device_find(hd_backend_at(k)));
}

static void check_three_threads(void) {
    const hd_device_properties *info = hd_device_info(hd_current_device());
    assert_true(strcmp(info->backend, "cpu") == 0 && info->compute_units == 3);
    assert_contains(info->details, "HEDDLE_THREADS");
}

TEST(device_settings_ignore_case_and_spaces) {
    setenv("HEDDLE_THREADS", " 3\r\n", 1);
    setenv("HEDDLE_CPU_ISA", " ", 1);
    static const char *const names[] = {"cpu", " CPU\r", "Cpu:0", ""};
    for (int k = 0; k < 4; k++) {
        setenv("HEDDLE_DEVICE", names[k], 1);
        pass_in_child(check_three_threads);
    }
}

static void count_devices(void) { hd_device_count(); }

static void check_refusal(const char *variable, const char *value, void (*call)(void), const char *words) {
    setenv(variable, value, 1);
    struct outcome outcome = in_child(call);
    unsetenv(variable);
    assert_int_equal(outcome.status, 1);
    assert_contains(outcome.errors, variable);
    assert_contains(outcome.errors, words);
}

TEST(device_settings_that_are_wrong_are_errors) {
    check_refusal("HEDDLE_DEVICE", "%s%n", check_a_launch,
                  "'%s%n'; the known values are cpu, cuda, hip, opencl, check");
    check_refusal("HEDDLE_DEVICE", "cuda:x", count_devices, "the known values");
    check_refusal("HEDDLE_DEVICE", "cpu:1", check_a_launch, "heddle: app.c:12: HEDDLE_DEVICE is 'cpu:1', but the last");
    check_refusal("HEDDLE_CPU_ISA", "sse9", check_a_launch, "avx512, avx2, baseline");
    static const char *const counts[] = {"0", "-1", "2x", "1.5", "2 2", "4097", "99999999999999999999"};
    for (size_t k = 0; k < sizeof counts / sizeof *counts; k++)
        check_refusal("HEDDLE_THREADS", counts[k], k % 2 ? check_a_launch : count_devices, "a whole number from 1");

    char long_name[300] = "cpu";
    memset(long_name + 3, ' ', 200);
    long_name[203] = 'x';
    check_refusal("HEDDLE_DEVICE", long_name, check_a_launch, "...'");
}

static int backend;

static void name_a_missing_device(void) {
    const char *reason = hd_backend_unavailable(backend);
    if (!reason) return;
    setenv("HEDDLE_DEVICE", hd_backend_at(backend), 1);
    catch_errors();
    atomic_int steps = 0;
    for_each(10, count_step, &steps);
    assert_true(steps == 0 && caught.count == 1);
    assert_contains(caught.message, reason);
    assert_true(!hd_malloc(1) && !hd_current_device() && !hd_event_record());
    assert_int_equal(hd_wait(), HD_ERROR_NO_DEVICE);
    hd_use_queue(hd_default_queue(hd_device_find("cpu")));
    check_a_launch();
}

TEST(device_that_is_named_and_missing_is_never_replaced) {
    for (backend = 0; hd_backend_at(backend); backend++) pass_in_child(name_a_missing_device);
}

static void check_warp_size(int expected) {
    assert_int_equal(hd_warp_size(), expected);
    assert_int_equal(hd_device_info(hd_current_device())->warp_size, expected);
}

TEST(device_warp_size_follows_modules_that_agree) {
    struct hd_module eight = {.version = HD_DESCRIPTOR_VERSION, .warp_size = 8}, also_eight = eight;
    struct hd_module wide = {.version = HD_DESCRIPTOR_VERSION, .warp_size = 64};
    struct hd_module unpinned = {.version = HD_DESCRIPTOR_VERSION};
    hd_impl_register(&eight);
    hd_impl_register(&also_eight);
    check_warp_size(8);
    hd_impl_register(&unpinned);
    check_warp_size(32);
    hd_impl_unregister(&unpinned);
    hd_impl_register(&wide);
    check_warp_size(32);
    hd_impl_unregister(&eight);
    hd_impl_unregister(&also_eight);
    check_warp_size(64);
    hd_impl_unregister(&wide);
    check_warp_size(32);
}
