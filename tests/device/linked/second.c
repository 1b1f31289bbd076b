#include <heddle.h>

#include "model.h"

__extension__ const struct polynomial cubic = {3, {1, 2, 3, 4}};

static long offset = 7;
static long helper(long x) { return x * offset; }

long second_view(long x) { return helper(x); }
long on_device_alone(long x) { return x + 1; }
long overridden(void) { return 2; }

long evaluate(const struct polynomial *polynomial, long x) {
    long value = 0;
    for (int k = polynomial->degree; k >= 0; k--) value = value * x + polynomial->coefficients[k];
    return value;
}

void fill_row(long *row, long count, long value) {
    hd_for(k, count) row[k] = value + k;
}

long sum_over_block(long value) {
    hd_shared long values[64];
    values[hd_thread_idx().x] = value;
    hd_barrier();
    long sum = 0;
    for (long k = 0; k < hd_block_dim().x; k++) sum += values[k];
    return sum;
}

// The lanes that leave in the same round are together at the vote.
long rounds_with_company(long rounds) {
    for (long round = 0;; round++)
        if (round == rounds) return hd_mask_count(hd_active_mask());
}
