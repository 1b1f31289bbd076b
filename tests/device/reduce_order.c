// Floating-point reductions give the same bits each time. They are printed, for same_output.sh to compare across
// thread counts, instruction sets, warp sizes and optimisation levels.
#include <math.h>

#include "device.h"

struct sums {
    double flat, nested, launched, product, combined, bins[3];
};

static double plus(double a, double b) { return a + b; }

// No product feeds a sum, so fusing changes nothing and the baseline copy must agree too.
static struct sums add_up(const float *x, long rows, long columns) {
    long n = rows * columns;
    float flat = 0, nested = 0, launched = 0, bins[3] = {0}, product = 1;
    double combined = 0;
    hd_reduce(+, flat) hd_reduce(*, product) hd_reduce(+, bins) hd_reduce_with(plus, 0, combined) hd_for(i, n) {
        flat += x[i];
        product *= x[i] < 0 ? 0.9999f : 1.0001f;
        bins[i % 3] += x[i];
        combined = plus(combined, x[i] / 3.0);
    }
    hd_reduce(+, nested) hd_for(j, rows) hd_for(i, columns) nested += x[j * columns + i];
    hd_reduce(+, launched) hd_launch((n + 95) / 96, 96) {
        if (hd_global_idx().x < n) launched += x[hd_global_idx().x];
    }
    return (struct sums){flat, nested, launched, product, combined, {bins[0], bins[1], bins[2]}};
}

static void mixed_magnitudes(long rows, long columns) {
    float *x = ZEROED(float, rows *columns);
    double exact = 0, magnitude = 0;
    for (long i = 0; i < rows * columns; i++) {
        x[i] = (float)ldexp(fraction(i) - 0.5, (int)(scramble(~i) % 24));
        exact += x[i];
        magnitude += fabsf(x[i]);
    }
    check_context("%ld by %ld", rows, columns);
    struct sums first = add_up(x, rows, columns);
    const double totals[] = {first.flat, first.nested, first.launched, first.combined * 3,
                             first.bins[0] + first.bins[1] + first.bins[2]};
    for (long k = 0; k < LENGTH(totals); k++) CHECK(fabs(totals[k] - exact) <= magnitude * 1e-6);
    struct sums again = add_up(x, rows, columns);
    CHECK_SAME(&again, &first, 1);
    printf("%a %a %a %a %a %a %a %a\n", first.flat, first.nested, first.launched, first.product, first.combined,
           first.bins[0], first.bins[1], first.bins[2]);
    hd_free(x);
}

int main(void) {
    mixed_magnitudes(1, 13);
    mixed_magnitudes(7, 100);
    mixed_magnitudes(5001, 3);
    mixed_magnitudes(3, 40009);
    mixed_magnitudes(301, 1003);
    return verdict();
}
