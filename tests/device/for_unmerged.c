// An hd_for that cannot be merged with the one around it runs to its end in the thread that reaches it.
#include "device.h"

enum { N = 45 };

static void triangle(void) {
    int *out = ZEROED(int, N *N);
    hd_for(j, N)
        hd_for(i, j, N, j % 3 + 1) out[j * N + i]++;
    WAIT();
    for (int j = 0; j < N; j++)
        for (int i = 0; i < N; i++) CHECK_EQUAL(out[j * N + i], i >= j && (i - j) % (j % 3 + 1) == 0);
    hd_free(out);
}

static void bounds_loaded_by_the_outer_index(void) {
    int *lengths = ZEROED(int, N);
    for (int j = 0; j < N; j++) lengths[j] = (int)(scramble(j) % 20);
    long total = 0, expected = 0;
    hd_reduce(+, total) hd_for(j, N) hd_for(i, lengths[j]) total += i * j;
    for (long j = 0; j < N; j++) expected += j * lengths[j] * (lengths[j] - 1) / 2;
    CHECK_EQUAL(total, expected);
    hd_free(lengths);
}

static void statements_around_the_inner_loop(void) {
    long *rows = ZEROED(long, N *N), *out = ZEROED(long, N);
    hd_for(j, N) {
        long *row = rows + j * N, sum = 7;
        out[j]++;
        hd_for(i, N) row[i] = i + j;
        hd_reduce(+, sum) hd_for(i, N) {
            if (i == j) continue;
            sum += row[i];
        }
        out[j] += sum;
    }
    WAIT();
    for (long j = 0; j < N; j++) CHECK_EQUAL(out[j], 8 + N * (N - 1) / 2 + N * j - 2 * j);
    hd_free(rows);
    hd_free(out);
}

// Merging would run the last statement once for each inner index, or drop it.
static void a_statement_after_the_inner_loop(long inner) {
    int *cells = ZEROED(int, N *N), *after = ZEROED(int, N);
    hd_for(j, N) {
        hd_for(i, inner) cells[j * N + i]++;
        after[j]++;
    }
    WAIT();
    for (int j = 0; j < N; j++) CHECK(after[j] == 1 && cells[j * N] == (inner > 0));
    hd_free(cells);
    hd_free(after);
}

static void a_condition_around_the_inner_loop(void) {
    long points = 0;
    hd_reduce(+, points) hd_for(j, N) {
        if (j % 3 == 0)
            hd_for(i, 10) points++;
    }
    CHECK_EQUAL(points, N / 3 * 10);
}

static void the_third_loop_alone_depends_on_an_index(void) {
    long points = 0;
    hd_reduce(+, points) hd_for(k, 4) hd_for(j, N) hd_for(i, j) points += k;
    CHECK_EQUAL(points, 6 * N * (N - 1) / 2);
}

int main(void) {
    triangle();
    bounds_loaded_by_the_outer_index();
    statements_around_the_inner_loop();
    a_statement_after_the_inner_loop(0);
    a_statement_after_the_inner_loop(N);
    a_condition_around_the_inner_loop();
    the_third_loop_alone_depends_on_an_index();
    return verdict();
}
