// A reduction gives the bits of its documented order, whatever the threads do.
#include "kernels.h"

enum { MAX_WIDTH = 40 };

// Of mixed signs and magnitudes, so that another order gives other bits.
static float term(int64_t i, int column) {
    uint64_t hash = ((uint64_t)i * MAX_WIDTH + (uint64_t)column + 1) * 0x9e3779b97f4a7c15u;
    return (float)(int16_t)(hash >> 48) / 3 * (float)(1 << (hash >> 40 & 15));
}

static bool add_terms(struct step step) {
    for (int column = 0; column < *(int *)step.context; column++)
        ((float *)step.partial)[column] += term(step.index[0], column);
    return true;
}

// The order written out plainly: every tile first, then level after level.
static float reference(int64_t n, int width, int column, float earlier) {
    int64_t tile = 1;
    while ((16 * tile * tile <= n && tile < 128) || tile << 16 <= n) tile *= 2;
    while (width * 4 > 64 && tile < width * 4 / 2) tile *= 2;
    int64_t count = (n + tile - 1) / tile;
    static float sums[1 << 16];
    memset(sums, 0, (size_t)count * sizeof *sums);
    for (int64_t i = 0; i < n; i++) sums[i / tile] += term(i, column);
    for (; count > 1; count = (count + 1) / 2)
        for (int64_t k = 0; k < count; k += 2) sums[k / 2] = k + 1 < count ? sums[k] + sums[k + 1] : sums[k];
    return earlier + sums[0];
}

static void check_sums(int64_t n, int width) {
    float expected[MAX_WIDTH], sums[MAX_WIDTH];
    for (int column = 0; column < width; column++) expected[column] = reference(n, width, column, 0.1f);
    struct kernel kernel;
    make_kernel(&kernel, HD_KERNEL_FOR, add_terms, &width);
    sum_floats(&kernel, width);
    kernel.descriptor.flags |= HD_KERNEL_ORDERED;
    // The history changes how the job is cut from one launch to the next.
    for (int round = 0; round < 3; round++) {
        for (int column = 0; column < width; column++) sums[column] = 0.1f;
        launch_for(&kernel, n, sums);
        assert_memory_equal(sums, expected, (size_t)width * sizeof(float));
    }
}

static void check_all_sizes(void) {
    for (int64_t n = 1; n < 70; n++) check_sums(n, 1);
    for (int64_t n = 71; n < 300000; n = n * 3 + 1) check_sums(n, 3);
    check_sums(5000, MAX_WIDTH);
}

TEST(reduction_has_the_same_bits_on_any_number_of_threads) {
    static const int counts[] = {1, 2, 3, 8};
    for (int k = 0; k < 4; k++) {
        use_threads(counts[k]);
        pass_in_child(check_all_sizes);
    }
}

TEST(reduction_over_many_units_has_longer_tiles) { check_sums((1 << 23) + 77, 1); }

// A tile is one block, so the blocks' own results are combined in pairs.
TEST(reduction_over_blocks_whose_order_matters_is_a_tree) {
    enum { BLOCKS = 1024 };
    int width = 1;
    float sums[BLOCKS], total = 0;
    for (int k = 0; k < BLOCKS; k++) sums[k] = term(k, 0);
    for (int count = BLOCKS; count > 1; count /= 2)
        for (int k = 0; k < count; k += 2) sums[k / 2] = sums[k] + sums[k + 1];
    struct kernel kernel;
    make_kernel(&kernel, HD_KERNEL_LAUNCH, add_terms, &width);
    sum_floats(&kernel, width);
    kernel.descriptor.flags |= HD_KERNEL_ORDERED;
    launch(&kernel, &(struct hd_grid){{BLOCKS, 1, 1}, {1, 1, 1}, 0}, &total);
    assert_memory_equal(&total, sums, sizeof total);
}

static int refuse_to_combine(const void *arguments, void *into, const void *from, struct hd_failure *failure) {
    (void)arguments, (void)from;
    *(float *)into = -1;
    *failure = (struct hd_failure){.kind = HD_FAILURE_MESSAGE, .text = "abort was called"};
    return 1;
}

static bool fail_at_700(struct step step) { return ++*(float *)step.partial > 0 && step.index[0] != 700; }

TEST(reduction_that_fails_leaves_its_variables_alone) {
    catch_errors();
    float sum = 7;
    struct kernel kernel;
    make_kernel(&kernel, HD_KERNEL_FOR, fail_at_700, NULL);
    sum_floats(&kernel, 1);
    launch_for(&kernel, 1000, &sum);
    assert_error(HD_ERROR_KERNEL, "at index 700");
    kernel.code.copies[0].combine = refuse_to_combine;
    for (int64_t n = 1; n <= 100; n *= 10) {
        launch_for(&kernel, n, &sum);
        assert_error(HD_ERROR_KERNEL, "abort was called, while combining");
        assert_true(sum == 7 && caught.line == KERNEL_LINE);
    }
}
