// Kernels that call functions, and read variables, of other files.
#include "device.h"
#include "linked/model.h"

static long scale = 2;
static long helper(long x) { return x * scale; }
long in_main(long x) { return helper(x); }

static void functions_and_globals(void) {
    enum { N = 70, COLUMNS = 12 };
    long (*out)[COLUMNS] = (long (*)[COLUMNS])ZEROED(long, N *COLUMNS), local[3] = {5, 6, 7};
    gravity = 2, scale = 3, weights[4] = 50;
    set_bias(1000);
    hd_for(i, N) {
        long *row = out[i];
        row[0] = first_view(i) + local[i % 3];
        row[1] = second_view(i);
        row[2] = by_way_of_main(i) + helper(1);
        row[3] = (long)weight_of((int)(i % 2), 2);
        row[4] = weights[i % 5] + large[i % 2 ? LARGE - 1 : LARGE / 2];
        row[5] = evaluate(&cubic, i) + cube(i);
        row[6] = on_either_side(i);
        row[7] = 10 * overridden() + not_overridden();
        row[8] = (long)strlen(materials[i % 2]->name);
        fill_row(row + 9, 3, i);
    }
    // The kernel has the values of the launch.
    gravity = 0, scale = 0, weights[4] = 0;
    set_bias(0);
    WAIT();
    for (long i = 0; i < N; i++) {
        long expected[COLUMNS] = {i + 1005 + i % 3,
                                  7 * i,
                                  3 * i + 4,
                                  i % 2 ? 31496 : 4000,
                                  (i % 5 == 4 ? 50 : i % 5 + 1) + 2 + i % 2,
                                  ((4 * i + 3) * i + 2) * i + 1 + i * i * i,
                                  i + 1,
                                  23,
                                  i % 2 ? 4 : 5,
                                  i,
                                  i + 1,
                                  i + 2};
        CHECK_SAME(out[i], expected, COLUMNS);
    }
    CHECK_EQUAL(on_either_side(4), -4);
    hd_free(out);
}

// `whole` is private because a function of another file assigns it, and `visits` is reduced in one.
static void private_and_reduced(long rows) {
    double whole;
    long most = -1;
    visits = 5;
    hd_reduce(+, visits) hd_reduce_with(larger, -1, most) hd_for(y, rows) hd_for(x, 10) {
        split((double)x + 0.5, &whole);
        count_visit((long)whole);
        most = larger(most, y * x);
    }
    CHECK_EQUAL(visits, 5 + 45 * rows);
    CHECK_EQUAL(most, rows ? 9 * (rows - 1) : -1);
}

static void warps_and_blocks(void) {
    long *out = ZEROED(long, 128), lanes = hd_warp_size();
    hd_launch(2, 64)
        out[hd_global_idx().x] = 100 * sum_over_block(hd_global_idx().x) + rounds_with_company(hd_lane() % 2);
    WAIT();
    for (long i = 0; i < 128; i++) CHECK_EQUAL(out[i], 100 * (i < 64 ? 2016 : 6112) + (lanes + 1) / 2);
    hd_free(out);
}

int main(void) {
    functions_and_globals();
    private_and_reduced(4);
    private_and_reduced(0);
    warps_and_blocks();
    return verdict();
}
