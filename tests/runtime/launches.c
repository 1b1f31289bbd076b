// Geometry, scratch memory and the choice of a kernel's copy.
#include <errno.h>

#include "../../src/runtime/backends/cpu/isa.h"
#include "kernels.h"

TEST(launch_runs_each_iteration_once) {
    use_threads(3);
    static const int64_t sizes[] = {1, 2, 3, 31, 32, 33, 1000, 4097, 100003};
    for (uint64_t strip = 1; strip <= 32; strip *= 32) {
        struct kernel kernel;
        make_kernel(&kernel, HD_KERNEL_FOR, NULL, NULL);
        kernel.code.copies[0].strip = strip;
        for (size_t k = 0; k < sizeof sizes / sizeof *sizes; k++) check_coverage(&kernel, sizes[k]);
    }
}

static bool add_weighted_indices(struct step step) {
    *(atomic_long *)step.context += step.index[0] * 10000 + step.index[1] * 100 + step.index[2];
    return true;
}

TEST(launch_covers_a_nest_and_a_grid) {
    atomic_long total = 0;
    long expected = 0;
    struct kernel kernel;
    make_kernel(&kernel, HD_KERNEL_FOR, add_weighted_indices, &total);
    kernel.descriptor.dimensions = 3;
    kernel.code.copies[0].strip = 8;
    launch(&kernel, (struct hd_range[]){{-3, 5, 2}, {7, 10, 1}, {1, 60, 3}}, NULL);
    for (long k = -3; k < 5; k += 2)
        for (long j = 7; j < 10; j++)
            for (long i = 1; i < 60; i += 3) expected += k * 10000 + j * 100 + i;
    assert_int_equal(total, expected);

    total = 0;
    make_kernel(&kernel, HD_KERNEL_LAUNCH, add_weighted_indices, &total);
    launch(&kernel, &(struct hd_grid){{4, 3, 2}, {8, 8, 16}, 0}, NULL);
    assert_int_equal(total, 6 * 6 * 10000 + 3 * 8 * 100 + 12);
}

TEST(launch_takes_ranges_at_the_ends_of_long) {
    atomic_int steps = 0;
    struct kernel kernel;
    make_kernel(&kernel, HD_KERNEL_FOR, count_step, &steps);
    launch(&kernel, &(struct hd_range){INT64_MIN, INT64_MAX, INT64_C(1) << 62}, NULL);
    assert_int_equal(steps, 4);
    launch(&kernel, &(struct hd_range){INT64_MAX - 3, INT64_MAX, 1}, NULL);
    launch(&kernel, &(struct hd_range){5, 6, INT64_MAX}, NULL);
    assert_int_equal(steps, 8);
}

static _Atomic int64_t units_run;

static int count_units(const void *arguments, const struct hd_cpu_space *space, int64_t first, int64_t last,
                       const struct hd_cpu_scratch *scratch, void *result, struct hd_failure *failure) {
    (void)arguments, (void)space, (void)scratch, (void)result, (void)failure;
    units_run += last - first;
    return 0;
}

TEST(launch_counts_units_in_63_bits) {
    use_threads(3);
    struct kernel kernel;
    make_kernel(&kernel, HD_KERNEL_FOR, NULL, NULL);
    kernel.code.copies[0].run = count_units;
    for (int64_t n = INT64_MAX; n > INT32_MAX / 2; n /= 255) {
        units_run = 0;
        launch_for(&kernel, n, NULL);
        assert_int_equal(units_run, n);
    }
}

TEST(launch_of_nothing_runs_nothing_and_keeps_the_result) {
    atomic_int steps = 0;
    float result = 7;
    struct kernel kernel;
    make_kernel(&kernel, HD_KERNEL_FOR, count_step, &steps);
    sum_floats(&kernel, 1);
    launch_for(&kernel, 0, &result);
    launch_for(&kernel, -5, &result);
    launch(&kernel, &(struct hd_range){INT64_MAX, INT64_MIN, 1}, &result);
    kernel.descriptor.dimensions = 2;
    launch(&kernel, (struct hd_range[]){{0, 5, 1}, {0, 0, 1}}, &result);
    launch(&kernel, (struct hd_range[]){{0, 0, 1}, {0, 5, 0}}, &result);
    kernel.descriptor.kind = HD_KERNEL_LAUNCH;
    launch(&kernel, &(struct hd_grid){{5, 0, 1}, {32, 1, 1}, 0}, &result);
    launch(&kernel, &(struct hd_grid){{0, 1, 1}, {0, 1, 1}, 0}, &result);
    assert_true(steps == 0 && result == 7 && hd_wait() == HD_OK);
}

TEST(launch_refuses_wrong_ranges) {
    catch_errors();
    static const struct {
        struct hd_range ranges[2];
        const char *words;
    } cases[] = {
        {{{0, 5, 0}, {0, 5, 1}}, "must be positive, and is 0"},
        {{{0, 5, 1}, {5, 0, -1}}, "must be positive, and is -1"},
        {{{0, 1, 1}, {INT64_MIN, INT64_MAX, 1}}, "more iterations than a long can count"},
        {{{0, 1, 1}, {INT64_MIN, INT64_MAX, 2}}, "more iterations than a long can count"},
        {{{0, INT64_C(1) << 32, 1}, {0, INT64_C(1) << 32, 1}}, "more iterations than a long can count"},
    };
    atomic_int steps = 0;
    struct kernel kernel;
    make_kernel(&kernel, HD_KERNEL_FOR, count_step, &steps);
    kernel.descriptor.dimensions = 2;
    for (size_t k = 0; k < sizeof cases / sizeof *cases; k++) {
        launch(&kernel, cases[k].ranges, NULL);
        assert_error(HD_ERROR_INVALID, cases[k].words);
        assert_true(strcmp(caught.file, "app.c") == 0 && caught.line == KERNEL_LINE && steps == 0);
    }
}

TEST(launch_refuses_wrong_grids) {
    catch_errors();
    int64_t room = (int64_t)hd_device_info(hd_current_device())->shared_bytes - 16, big = INT64_C(1) << 32;
    const struct {
        struct hd_grid grid;
        const char *words;
    } cases[] = {
        {{{0, -2, 1}, {1, 1, 1}, 0}, "grid of an hd_launch has a negative extent: 0 x -2 x 1"},
        {{{1, 1, 1}, {-1, -1, 1}, 0}, "block of an hd_launch has a negative extent"},
        {{{1, 1, 1}, {4, 0, 1}, 0}, "has no threads"},
        {{{1, 1, 1}, {1025, 1, 1}, 0}, "1025 x 1 x 1 threads is over the device's limit of 1024"},
        {{{1, 1, 1}, {big, big, 1}, 0}, "over the device's limit"},
        {{{1, 1, 1}, {1, 1, 1}, -1}, "negative size"},
        {{{1, 1, 1}, {1, 1, 1}, room + 1}, "bytes of shared memory"},
        {{{1, 1, 1}, {1, 1, 1}, INT64_MAX}, "bytes of shared memory"},
        {{{big, big, 1}, {1, 1, 1}, 0}, "more threads than a long can count"},
    };
    atomic_int steps = 0;
    struct kernel kernel;
    make_kernel(&kernel, HD_KERNEL_LAUNCH, count_step, &steps);
    kernel.descriptor.shared_bytes = 16;
    for (size_t k = 0; k < sizeof cases / sizeof *cases; k++) {
        launch(&kernel, &cases[k].grid, NULL);
        assert_error(HD_ERROR_INVALID, cases[k].words);
    }
    launch(&kernel, &(struct hd_grid){{1, 1, 1}, {1024, 1, 1}, room}, NULL);
    assert_true(steps == 1 && hd_wait() == HD_OK);
}

// Fills each part with a byte of its own, and checks that nothing else wrote there.
static bool use_all_scratch(struct step step) {
    const size_t *sizes = step.context;
    unsigned char *parts[] = {step.scratch->shared, step.scratch->frames, step.scratch->partials};
    for (int k = 0; k < 3; k++) memset(parts[k], (int)step.index[0] * 3 + k, sizes[k]);
    *(float *)step.partial += 1;
    for (int k = 0; k < 3; k++) {
        if ((uintptr_t)parts[k] % HD_MAX_ALIGNMENT || parts[k][0] != step.index[0] * 3 + k) return false;
        if (memcmp(parts[k], parts[k] + 1, sizes[k] - 1) != 0) return false;
    }
    return true;
}

TEST(launch_gives_each_thread_scratch_that_grows) {
    use_threads(3);
    for (size_t per_thread = 1; per_thread <= 4096; per_thread *= 64) {
        size_t sizes[] = {48 + 1001, 77 + 128 * per_thread, 128 * sizeof(float)};
        float blocks = 0;
        struct kernel kernel;
        make_kernel(&kernel, HD_KERNEL_LAUNCH, use_all_scratch, sizes);
        sum_floats(&kernel, 1);
        kernel.descriptor.shared_bytes = 48;
        kernel.code.copies[0].frame_bytes = 77;
        kernel.code.copies[0].frame_bytes_per_thread = per_thread;
        launch(&kernel, &(struct hd_grid){{40, 1, 1}, {13, 5, 1}, 1001}, &blocks);
        assert_true(blocks == 40);
    }
}

TEST(launch_without_room_for_scratch_is_an_error) {
    catch_errors();
    atomic_int steps = 0;
    struct kernel kernel;
    make_kernel(&kernel, HD_KERNEL_FOR, count_step, &steps);
    kernel.code.copies[0].frame_bytes = UINT64_C(1) << 60;
    launch_for(&kernel, 100, NULL);
    assert_error(HD_ERROR_OUT_OF_MEMORY, "out of memory");
    assert_int_equal(steps, 0);
    check_a_launch();
}

static bool give_value(struct step step) {
    *(double *)step.partial = 2.5;
    errno = EDOM;
    return step.context != NULL;
}

TEST(launch_of_an_eval_gives_its_value_and_keeps_errno) {
    catch_errors();
    double value = 1;
    struct kernel kernel;
    make_kernel(&kernel, HD_KERNEL_EVAL, give_value, NULL);
    kernel.descriptor.result_bytes = sizeof value;
    launch(&kernel, NULL, &value);
    assert_error(HD_ERROR_KERNEL, "failed in the kernel at app.c:12");
    assert_true(value == 1);
    kernel.context = &kernel;
    errno = EINTR;
    launch(&kernel, NULL, &value);
    assert_true(value == 2.5 && errno == EINTR);
}

static bool print_step(struct step step) { return fputs("printed", step.context) >= 0; }

TEST(launch_flushes_what_it_printed) {
    FILE *output = tmpfile();
    char text[16] = "";
    if (!output) abort();
    dup2(fileno(output), STDOUT_FILENO);
    struct kernel kernel;
    make_kernel(&kernel, HD_KERNEL_FOR, print_step, stdout);
    kernel.descriptor.flags = HD_KERNEL_PRINTS;
    launch_for(&kernel, 1, NULL);
    assert_int_equal(pread(STDOUT_FILENO, text, sizeof text - 1, 0), strlen("printed"));
    (void)fclose(output);
}

// The copies differ in their strips, so the count of units tells which one ran.
static int copy_that_runs(unsigned present) {
    struct kernel kernel;
    make_kernel(&kernel, HD_KERNEL_FOR, NULL, NULL);
    for (int isa = 0; isa < HD_CPU_ISA_COUNT; isa++)
        kernel.code.copies[isa] =
            (struct hd_cpu_copy){.run = present >> isa & 1 ? count_units : NULL, .strip = 4 >> isa};
    units_run = 0;
    launch_for(&kernel, 4, NULL);
    return units_run ? __builtin_ctzll((uint64_t)units_run) : -1;
}

static int cap;

static void check_copies(void) {
    int best = cap < (int)supported_isa() ? cap : (int)supported_isa();
    assert_int_equal(copy_that_runs(7), best);
    assert_int_equal(copy_that_runs(3), best ? HD_CPU_AVX2 : HD_CPU_BASELINE);
    assert_int_equal(copy_that_runs(1), HD_CPU_BASELINE);
    assert_contains(hd_device_info(hd_current_device())->details, isa_names[best]);
}

TEST(launch_picks_the_best_copy_under_the_cap) {
    static const char *const spellings[] = {" Baseline\r\n", "AVX2", "\tavx512 "};
    for (cap = 0; cap < HD_CPU_ISA_COUNT; cap++) {
        setenv("HEDDLE_CPU_ISA", spellings[cap], 1);
        pass_in_child(check_copies);
    }
    unsetenv("HEDDLE_CPU_ISA");
    pass_in_child(check_copies);
#ifdef __x86_64__
    assert_int_equal(supported_isa() >= HD_CPU_AVX2, __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2"));
    assert_int_equal(supported_isa() == HD_CPU_AVX512, __builtin_cpu_supports("avx512vl") != 0);
#endif
}

static atomic_int calls;

static int count_calls(const void *arguments, const struct hd_cpu_space *space, int64_t first, int64_t last,
                       const struct hd_cpu_scratch *scratch, void *result, struct hd_failure *failure) {
    calls++;
    return count_units(arguments, space, first, last, scratch, result, failure);
}

// The history is set by hand, to a nanosecond an iteration.
TEST(launch_that_is_sure_to_be_short_is_not_cut_up) {
    use_threads(2);
    for (uint64_t is_steady = 0; is_steady < 2; is_steady++) {
        struct kernel kernel;
        make_kernel(&kernel, HD_KERNEL_FOR, NULL, NULL);
        kernel.code.copies[0].run = count_calls;
        kernel.code.has_steady_cost = is_steady;
        memcpy(kernel.state, &(double){1}, sizeof(double));
        calls = 0;
        launch_for(&kernel, 100, NULL);
        assert_int_equal(calls == 1, is_steady);
    }
}

TEST(launch_refuses_code_that_it_cannot_run) {
    catch_errors();
    assert_int_equal(copy_that_runs(0), -1);
    assert_error(HD_ERROR_NO_CODE, "no copy");
    struct kernel kernel;
    make_kernel(&kernel, HD_KERNEL_FOR, NULL, NULL);
    kernel.image.target = "cuda";
    launch_for(&kernel, 1, NULL);
    assert_error(HD_ERROR_NO_CODE, "no code for the cpu device");
    kernel.descriptor.version = 99;
    launch_for(&kernel, 1, NULL);
    assert_error(HD_ERROR_NO_CODE, "descriptor version 99");
    hd_impl_register(&(struct hd_module){.version = 98});
    assert_error(HD_ERROR_NO_CODE, "descriptor version 98");
}
