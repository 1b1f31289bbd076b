// hd_count in its three places, on every kind of memory, at every length and alignment.
#include <math.h>

#include "device.h"

enum { N = 70001 };

static long count_by_hand(const unsigned char *p, long n, int value) {
    long count = 0;
    for (long k = 0; k < n; k++) count += p[k] == value;
    return count;
}

static void in_memory(unsigned char *memory, const unsigned char *data, const char *space) {
    hd_copy(memory, data, N);
    for (long first = 0; first < 70; first += 23)
        for (long n = 0; first + n <= N; n += n < 200 ? 1 : n) {
            check_context("%ld from %ld of %s memory", n, first, space);
            CHECK_EQUAL(hd_count(memory + first, n, 2), count_by_hand(data + first, n, 2));
        }
    // Every element matches, far more often than a lane of bytes can count. The count follows the queued fill.
    hd_memset(memory, 9, N);
    CHECK_EQUAL(hd_count(memory, N, 9), N);
}

static void after_a_kernel(void) {
    float *x = hd_new(float, N);
    hd_for(i, N) x[i] = i % 7 == 0 ? -0.0f : i % 7 == 1 ? NAN : 0.1f;
    CHECK_EQUAL(hd_count(x, N, 0), (N + 6) / 7);
    CHECK_EQUAL(hd_count(x, N, NAN), 0);

    long *out = ZEROED(long, 4 * 100);
    hd_for(i, 100) {
        out[i] = hd_count(x, i, 0.0);
        out[100 + i] = hd_count(x, i, NAN) + hd_count(x, i, 0.1);
        out[200 + i] = i % 2 ? hd_count(x + i, 7, 0.1f) : 5;
        unsigned char own[3] = {44, (unsigned char)i, 44};
        out[300 + i] = hd_count(own, 3, 44) + hd_count(own, 3, 300) + hd_count((int *)NULL, 0, 1);
    }
    WAIT();
    check_context("in a kernel");
    for (long i = 0; i < 100; i++) {
        CHECK_EQUAL(out[i], (i + 6) / 7);
        CHECK_EQUAL(out[100 + i], 0);
        CHECK_EQUAL(out[200 + i], 5);
        CHECK_EQUAL(out[300 + i], 2 + (i == 44));
    }
    hd_free(x);
    hd_free(out);
}

static void arguments_are_evaluated_once(void) {
    int values[] = {0, 5, 5, 6, 5}, *p = values, n = 4, value = 5;
    CHECK_EQUAL(hd_count(p++, n++, value++), 2);
    CHECK(p == values + 1 && n == 5 && value == 6);
    CHECK_EQUAL(hd_count(values, hd_count(values, 5, 5), 5), 2);
}

int main(void) {
    static unsigned char data[N], host[N];
    for (long k = 0; k < N; k++) data[k] = scramble(k) % 4;
    in_memory(host, data, "host");
    unsigned char *spaces[] = {hd_malloc(N), hd_malloc_unified(N), hd_malloc_pinned(N)};
    for (int k = 0; k < 3; k++) {
        in_memory(spaces[k], data, (const char *[]){"device", "unified", "pinned"}[k]);
        hd_free(spaces[k]);
    }
    after_a_kernel();
    arguments_are_evaluated_once();
    return verdict();
}
