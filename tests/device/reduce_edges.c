// Identities, NaNs, and the places where a reduced variable can live or be updated.
#include <limits.h>
#include <math.h>

#include "device.h"

static void identities_do_not_leak(long n) {
    float least = INFINITY;
    double most = -INFINITY, zero = -0.0;
    unsigned smallest = UINT_MAX;
    long largest = LONG_MIN;
    hd_reduce(min, least) hd_reduce(max, most) hd_reduce(min, smallest) hd_reduce(max, largest) hd_reduce(+, zero)
        hd_for(i, n) {
        if (i % 2) continue;
        least = fminf(least, INFINITY);
        most = fmax(most, -INFINITY);
        smallest = smallest < UINT_MAX - (i < 0) ? smallest : UINT_MAX - (i < 0);
        largest = largest > LONG_MIN + (i < 0) ? largest : LONG_MIN + (i < 0);
        zero += -0.0;
    }
    check_context("%ld iterations", n);
    CHECK(least == INFINITY && most == -INFINITY);
    CHECK(smallest == UINT_MAX && largest == LONG_MIN);
    CHECK(zero == 0 && (n > 0 || signbit(zero)));
}

static void a_number_beats_nan(long n, double earlier) {
    double *values = ZEROED(double, n), least = earlier, expected_least = earlier;
    float most = (float)earlier, expected_most = most;
    for (long i = 0; i < n; i++) {
        values[i] = i % 3 == 1 ? (double)(scramble(i) % 1000) - 500 : NAN;
        expected_least = fmin(expected_least, values[i]);
        expected_most = fmaxf(expected_most, (float)values[i]);
    }
    hd_reduce(min, least) hd_reduce(max, most) hd_for(i, n) {
        least = fmin(least, values[i]);
        most = fmaxf((float)values[i], most);
    }
    check_context("%ld values after %g", n, earlier);
    CHECK(least == expected_least && most == expected_most);
    hd_free(values);
}

static void nan_spoils_a_sum(void) {
    float sum = 0;
    hd_reduce(+, sum) hd_for(i, 1000) sum += i == 777 ? NAN : 1;
    CHECK(isnan(sum));
}

static void add_to(long *total, long value) { *total += value; }

static void updates_take_many_forms(void) {
    long total = 0, expected = 0;
    hd_reduce(+, total) hd_for(i, 500) {
        total++;
        total = i + total + 2;
        if (i % 3 == 0) total -= 5;
        for (long k = 0; k < i % 6; k++) total += k;
        add_to(&total, 7);
    }
    for (long i = 0; i < 500; i++) expected += 1 + i + 2 - (i % 3 ? 0 : 5) + i % 6 * (i % 6 - 1) / 2 + 7;
    CHECK_EQUAL(total, expected);
}

static long global_total = 100;

static void variables_live_anywhere(int parameter) {
    static unsigned flags;
    int untouched = 6;
    for (int round = 0; round < 3; round++) {
        hd_reduce(+, global_total) hd_reduce(|, flags) hd_reduce(+, parameter) hd_reduce(*, untouched) hd_for(i, 10) {
            global_total += i;
            flags |= 1U << (round * 10 + i);
            parameter += 2;
        }
    }
    CHECK_EQUAL(global_total, 235);
    CHECK_EQUAL(flags, (1U << 30) - 1);
    CHECK_EQUAL(parameter, 61);
    CHECK_EQUAL(untouched, 6);
}

static void the_bound_sees_the_earlier_value(void) {
    long n = 50;
    hd_reduce(+, n) hd_for(i, n) n += 2;
    CHECK_EQUAL(n, 150);
}

static void a_reduction_waits_for_its_other_writes(void) {
    int *out = ZEROED(int, 5000), count = 0;
    hd_reduce(+, count) hd_for(i, 5000) {
        out[i] = 1;
        count++;
    }
    CHECK(count == 5000 && out[0] == 1 && out[4999] == 1);
    hd_free(out);
}

int main(void) {
    for (long n = 0; n < 3000; n = n * 6 + 1) {
        identities_do_not_leak(n);
        a_number_beats_nan(n, 0.5);
        a_number_beats_nan(n + 2, NAN);
    }
    nan_spoils_a_sum();
    updates_take_many_forms();
    variables_live_anywhere(1);
    the_bound_sees_the_earlier_value();
    a_reduction_waits_for_its_other_writes();
    return verdict();
}
