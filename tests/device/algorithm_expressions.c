// The forms that take an expression, against plain loops. Each is one kernel, so the cases are loops around one call.
#include "device.h"

enum { MOST = 100003 + 1, MOST_BINS = 70000 + 1 };

struct particle {
    float place[3];
    short kind;
};

static short wanted_kind; // a global, which an expression sees as a kernel does

static bool is_wanted(struct particle particle, float limit) {
    return particle.kind == wanted_kind && particle.place[1] < limit;
}

static void searches(const struct particle *p, const struct particle *data, long n, float limit) {
    long count = 0, first = n;
    for (long k = 0; k < n; k++)
        if (is_wanted(data[k], limit) && !count++) first = k;
    // Any scalar is a truth value.
    CHECK_EQUAL(hd_count_if(p, n, x, is_wanted(x, limit) ? 0.5 : 0), count);
    CHECK_EQUAL(hd_find_if(p, n, x, -(long)is_wanted(x, limit) & 1L << 40), first);
    CHECK_EQUAL(hd_any_of(p, n, x, is_wanted(x, limit)), count > 0);
    CHECK_EQUAL(hd_none_of(p, n, x, is_wanted(x, limit) && hd_on_device()), count == 0);
    CHECK_EQUAL(hd_all_of(p, n, x, !is_wanted(x, limit)), count == 0);
}

// Some values lie outside the bins, on both sides. The most bins fit no device's shared memory.
static void histogram(const struct particle *p, const struct particle *data, long n, long bins, unsigned *counts) {
    unsigned *expected = calloc((size_t)bins + 1, sizeof *expected), *result = calloc((size_t)bins + 1, sizeof *result);
    float scale = (float)bins + 6;
    for (long k = 0; k < n; k++) {
        int bin = (int)(data[k].place[0] * scale) - 3;
        if (bin >= 0 && bin < bins) expected[bin]++;
    }
    hd_fill(counts, bins + 1, expected[bins] = 99);
    hd_histogram(counts, bins, p, n, x, (int)(x.place[0] * scale) - 3);
    hd_copy(result, counts, bins + 1);
    CHECK_SAME(result, expected, bins + 1);
    free(expected);
    free(result);
}

// In place, with an expression that has commas.
static void transform(struct particle *p, struct particle *data, unsigned n) {
    hd_transform(p, p, n, x, (struct particle){{x.place[2], x.place[0], x.place[1]}, x.kind});
    static struct particle result[MOST];
    hd_copy(result, p, n + 1);
    long wrong = 0;
    for (long k = 0; k < n; k++) wrong += result[k].place[1] != data[k].place[0] || result[k].kind != data[k].kind;
    CHECK_EQUAL(wrong, 0);
    CHECK_SAME(result[n].place, data[n].place, 3);
}

static void arguments_are_evaluated_once(void) {
    int values[] = {0, 5, 5, 6, 5, 1, 1, 1}, *p = values, *q = values, n = 4, value = 5;
    long counts[2], bins = 2;
    check_context("side effects");
    CHECK_EQUAL(hd_count(p++, n++, value++), 2);
    CHECK_EQUAL(hd_find(p--, n--, value--), 2);
    CHECK_EQUAL(hd_lower_bound(p++, n++, value++), 1);
    CHECK_EQUAL(hd_sum(p--, n--), 22);
    CHECK_EQUAL(hd_max_element(p++, n++), 3);
    CHECK_EQUAL(hd_mismatch(p--, q++, n--), 0);
    CHECK_EQUAL(hd_compare(p++, n++, q--, value--), -1);
    hd_reverse(p--, n--);
    hd_iota(p++, n++, value++);
    hd_fill(p--, n--, value--);
    hd_histogram(counts, bins++, p++, n++, x, x - 5);
    CHECK(p == values + 1 && q == values && n == 5 && value == 5 && bins == 3 && counts[0] == 1 && counts[1] == 3);
}

int main(void) {
    static const long lengths[] = {0, 1, 31, 33, 1025, 3001, 100003}, bins[] = {3, 0, 1, 70000, 256, 9, 1000};
    static struct particle data[MOST], on_host[MOST];
    static unsigned host_counts[MOST_BINS];
    for (long k = 0; k < MOST; k++)
        data[k] = (struct particle){{(float)fraction(k), (float)fraction(~k), 1}, (short)(scramble(k << 20) % 3)};
    struct particle *spaces[] = {on_host, hd_new(struct particle, MOST)};
    unsigned *counts[] = {host_counts, hd_new(unsigned, MOST_BINS)};

    for (int space = 0; space < 2; space++)
        for (long k = 0; k < LENGTH(lengths) - (space && !device_is("cpu")); k++) {
            long n = lengths[k];
            check_context("%ld elements in space %d", n, space);
            hd_copy(spaces[space], data, n + 1);
            for (wanted_kind = 0; wanted_kind < 3; wanted_kind++)
                searches(n ? spaces[space] : NULL, data, n, wanted_kind * wanted_kind * 5.0f / (float)(n + 1));
            histogram(spaces[space], data, n, bins[k], counts[space]);
            transform(spaces[space], data, (unsigned)n);
        }
    hd_free(spaces[1]);
    hd_free(counts[1]);
    arguments_are_evaluated_once();
    return verdict();
}
