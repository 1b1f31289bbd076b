// A lane that is off never divides, loads or stores.
#include <limits.h>

#include "device.h"

enum { N = 203 };

static void division_by_zero(int uniform, long count) {
    CHECK_WRITES(long, 4 * N, count, {
        int divisor = (int)(scramble(i) % 3);
        if (divisor) out[i] = 1000 / divisor + 1000 % divisor;
        out[N + i] = divisor ? (long)(scramble(i) / (unsigned long)divisor % (unsigned long)(divisor * 7)) : -1;
        // No lane gets here when the divisor is 0, but the compiler cannot know.
        if (i < uniform) out[2 * N + i] = 1000 / uniform + i % uniform;
        // The first lane past the end of the range would divide by 0.
        out[3 * N + i] = 100000 / (count - i);
    });
}

static void division_that_overflows(int least, long wide_least) {
    CHECK_WRITES(long, 2 * N, N, {
        int divisor = (int)(scramble(i) % 4) * 2 - 3;
        if (divisor != -1) out[i] = least / divisor + least % divisor;
        if (divisor != -1) out[N + i] = wide_least / divisor + wide_least % divisor;
    });
}

// Lanes that have left the loop hold a divisor of 0.
static long greatest_common_divisor(long a, long b) {
    while (b) {
        long rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

struct link {
    const struct link *next;
    long value;
};

static void null_pointers(int *absent, long limit) {
    struct link *links = ZEROED(struct link, N);
    for (long k = 0; k < N; k++) links[k] = (struct link){k % 7 ? &links[k - 1] : NULL, k};
    CHECK_WRITES(long, N, N, {
        for (const struct link *link = i % 5 ? &links[i] : NULL; link; link = link->next) out[i] += link->value;
        if (i > limit) out[i] = *absent + absent[i];
        for (long k = limit; k < i; k++) absent[0] = absent[k];
    });
    hd_free(links);
}

// What an idle lane computes is poison to LLVM, and must not reach a mask.
static long undefined_in_idle_lanes(long i) {
    int shift = (int)(i % 50);
    double huge = i % 2 ? 1e300 : (double)i;
    long result = 0;
    if (shift < 31 && (1 << shift) > 1000) result += 1;
    if (huge < 1e9 && (int)huge % 3) result += 2;
    if (shift && __builtin_ctz((unsigned)shift) > 1) result += 4;
    if (shift < 2 && INT_MAX - 1 + shift > INT_MAX - 1) result += 8;
    return result;
}

int main(void) {
    for (int uniform = 0; uniform < 3; uniform++)
        for (long count = 1; count <= N; count += 101) division_by_zero(uniform, count);
    division_that_overflows(INT_MIN, LONG_MIN);
    CHECK_VALUES(N, greatest_common_divisor((long)(scramble(i) % 5000), i) * 16 + undefined_in_idle_lanes(i));
    null_pointers(NULL, N);
    return verdict();
}
