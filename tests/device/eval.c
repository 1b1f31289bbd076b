// hd_eval gives one evaluation on the device, with the expression's own type.
#include <complex.h>

#include "device.h"

#define HAS_TYPE(expression, T) __builtin_types_compatible_p(__typeof__(expression), T)

static void scalars(int k) {
    signed char tiny = -3;
    CHECK(hd_eval(tiny) == -3 && HAS_TYPE(hd_eval(tiny), signed char));
    CHECK(hd_eval((bool)k) && HAS_TYPE(hd_eval((bool)k), bool));
    CHECK(hd_eval(k / 8.0f) == 0.25f && HAS_TYPE(hd_eval(k / 8.0f), float));
    CHECK(hd_eval(~0UL - k) == ~2UL && sizeof hd_eval(~0UL - k) == sizeof(long));
    CHECK(hd_eval((1 + k * I) * (3.0 + 4 * I)) == -5 + 10 * I);
}

struct wide {
    char tag;
    long values[40];
};

static struct wide count_from(long first) {
    struct wide wide = {.tag = 'w'};
    for (int k = 0; k < 40; k++) wide.values[k] = first + k;
    return wide;
}

static void aggregates(int k) {
    union number {
        float real;
        uint32_t bits;
    };
    CHECK_EQUAL(hd_eval((union number){.real = (float)k}).bits, 0x40000000);
    struct wide wide = hd_eval(count_from(k));
    CHECK(wide.tag == 'w' && wide.values[0] == 2 && wide.values[39] == 41);
    struct {
        signed field : 5;
    } bits = {-7};
    CHECK_EQUAL(hd_eval(+bits.field), -7);
}

static void runs_once_after_earlier_work(void) {
    int *cells = hd_new(int, 100000);
    hd_for(i, 100000) cells[i] = (int)i;
    int *last = hd_eval(cells + 99999);
    CHECK(last == cells + 99999);
    for (int round = 0; round < 3; round++) CHECK_EQUAL(hd_eval((*last)++), 99999 + round);
    hd_free(cells);
}

// The host's half-finished expression is alive around the kernel.
static void stands_inside_host_expressions(int k) {
    int *calls = ZEROED(int, 1), rounds = 0;
    CHECK_EQUAL(k * 100 + (k > 5 && hd_eval(++*calls)) + (k < 5 ? hd_eval(k > 1 && k < 3 ? hd_eval(k + 1) : 0) : -1),
                203);
    CHECK_EQUAL(*calls, 0);
    while (hd_eval(++*calls, *calls < 4)) rounds++;
    CHECK_EQUAL(rounds, 3);
    long total = 0;
    hd_reduce(+, total) hd_for(i, hd_eval(*calls)) total += i;
    CHECK_EQUAL(total, 6);
    hd_free(calls);
}

int main(void) {
    scalars(2);
    aggregates(2);
    runs_once_after_earlier_work();
    stands_inside_host_expressions(2);
    return verdict();
}
