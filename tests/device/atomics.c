// Atomics lose no update and give each caller the old value, when lanes and threads collide.
#include <pthread.h>
#include <stdatomic.h>

#include "device.h"

enum { N = 4000 };
enum { ADD, SUB, MIN, MAX, EXCHANGE, CAS, SPREAD, AND = SPREAD + 3, OR, XOR, CELLS };

// `olds` has N tickets, then N exchanged values. Every sum is an integer that a float holds exactly.
#define NUMBER_OPERATIONS(T)                                                                                           \
    olds[i] = hd_atomic_add(&cells[ADD], 1);                                                                           \
    if (i % 3) hd_atomic_sub(&cells[SUB], (T)(i % 50));                                                                \
    hd_atomic_min(&cells[MIN], (T)((long)(scramble(i) % 2000) - 1000));                                                \
    hd_atomic_max(&cells[MAX], (T)((long)(scramble(i) % 2000) - 1000));                                                \
    olds[N + i] = hd_atomic_exchange(&cells[EXCHANGE], (T)(i + 1));                                                    \
    for (T guess = 0, seen; (seen = hd_atomic_cas(&cells[CAS], guess, guess + 2)) != guess;) guess = seen;             \
    hd_atomic_add(&cells[SPREAD + i % 3], (T)(i % 10))

#define BIT_OPERATIONS(T)                                                                                              \
    hd_atomic_and(&cells[AND], (T) ~(i % 7 * 16));                                                                     \
    hd_atomic_or(&cells[OR], (T)((uint64_t)1 << i % (4 * sizeof(T)) * 2));                                             \
    hd_atomic_xor(&cells[XOR], (T)scramble(i))

#define NO_OPERATIONS(T)

// The same in plain C.
#define NUMBER_MODEL(T)                                                                                                \
    T value = (T)((long)(scramble(i) % 2000) - 1000);                                                                  \
    expected[ADD] += 1;                                                                                                \
    if (i % 3) expected[SUB] -= (T)(i % 50);                                                                           \
    if (value < expected[MIN]) expected[MIN] = value;                                                                  \
    if (value > expected[MAX]) expected[MAX] = value;                                                                  \
    expected[CAS] += 2;                                                                                                \
    expected[SPREAD + i % 3] += (T)(i % 10)

#define BIT_MODEL(T)                                                                                                   \
    expected[AND] &= (T) ~(i % 7 * 16);                                                                                \
    expected[OR] |= (T)((uint64_t)1 << i % (4 * sizeof(T)) * 2);                                                       \
    expected[XOR] ^= (T)scramble(i)

#define ATOMICS_TEST(name, T, MORE_OPERATIONS, MORE_MODEL)                                                             \
    static void name##_step(__typeof__(T) *cells, __typeof__(T) *olds, long i) {                                       \
        NUMBER_OPERATIONS(T);                                                                                          \
        MORE_OPERATIONS(T);                                                                                            \
    }                                                                                                                  \
    static void name(bool on_host) {                                                                                   \
        __typeof__(T) *cells = ZEROED(T, CELLS), *olds = ZEROED(T, 2 * N),                                             \
                      expected[CELLS] = {[MIN] = 500, [AND] = 4095};                                                   \
        memcpy(cells, expected, sizeof expected);                                                                      \
        if (on_host)                                                                                                   \
            for (long i = 0; i < N; i++) name##_step(cells, olds, i);                                                  \
        else                                                                                                           \
            hd_for(i, N) name##_step(cells, olds, i);                                                                  \
        WAIT();                                                                                                        \
        check_context(#T " on the %s", on_host ? "host" : "device");                                                   \
        int tickets[N + 1] = {[N] = 1}, exchanged[N + 1] = {0};                                                        \
        for (long i = 0; i < N; i++) {                                                                                 \
            NUMBER_MODEL(T);                                                                                           \
            MORE_MODEL(T);                                                                                             \
            tickets[(size_t)olds[i] % (N + 1)]++;                                                                      \
            exchanged[(size_t)olds[N + i] % (N + 1)]++;                                                                \
        }                                                                                                              \
        exchanged[(size_t)cells[EXCHANGE] % (N + 1)]++;                                                                \
        for (long k = 0; k <= N; k++) CHECK(tickets[k] == 1 && exchanged[k] == 1);                                     \
        expected[EXCHANGE] = cells[EXCHANGE];                                                                          \
        CHECK_SAME(cells, expected, CELLS);                                                                            \
        hd_free(cells);                                                                                                \
        hd_free(olds);                                                                                                 \
    }

ATOMICS_TEST(ints, int, BIT_OPERATIONS, BIT_MODEL)
ATOMICS_TEST(unsigned_ints, unsigned, BIT_OPERATIONS, BIT_MODEL)
ATOMICS_TEST(longs, long, BIT_OPERATIONS, BIT_MODEL)
ATOMICS_TEST(unsigned_long_longs, unsigned long long, BIT_OPERATIONS, BIT_MODEL)
ATOMICS_TEST(floats, float, NO_OPERATIONS, NO_OPERATIONS)
ATOMICS_TEST(doubles, double, NO_OPERATIONS, NO_OPERATIONS)

// Adding a whole vector's values in one step must still give each lane a range of its own.
static void reserved_ranges_do_not_overlap(void) {
    long *next = ZEROED(long, 1), expected = 0;
    int *owners = ZEROED(int, 4 * N);
    hd_for(i, N) {
        if (i % 7 == 0) continue;
        long first = hd_atomic_add(next, i % 5);
        for (long k = 0; k < i % 5; k++) hd_atomic_add(&owners[first + k], 1);
    }
    WAIT();
    for (long i = 0; i < N; i++) expected += i % 7 ? i % 5 : 0;
    CHECK_EQUAL(*next, expected);
    for (long k = 0; k < 4 * N; k++) CHECK_EQUAL(owners[k], k < expected);
    hd_free(next);
    hd_free(owners);
}

// All lanes make the same call with the same operands, and exactly one wins.
static void one_caller_wins(void) {
    int *cells = ZEROED(int, 5), winners[5] = {0};
    hd_reduce(+, winners) hd_for(i, N) {
        winners[0] += hd_atomic_cas(&cells[0], 0, 1) == 0;
        winners[1] += hd_atomic_exchange(&cells[1], 1) == 0;
        winners[2] += hd_atomic_or(&cells[2], 4) == 0;
        winners[3] += hd_atomic_max(&cells[3], 9) == 0;
        winners[4] += hd_atomic_xor(&cells[4], 1);
    }
    CHECK_SAME(winners, ((int[]){1, 1, 1, 1, N / 2}), 5);
    hd_free(cells);
}

// The last to arrive sees what all the others wrote before their fences.
static void a_fence_publishes_writes(void) {
    int *values = ZEROED(int, N), *arrived = ZEROED(int, 1);
    long total = 0;
    hd_reduce(+, total) hd_for(i, N) {
        values[i] = (int)i;
        hd_fence();
        if (hd_atomic_add(arrived, 1) != N - 1) continue;
        hd_fence();
        for (long k = 0; k < N; k++) total += values[k];
    }
    CHECK_EQUAL(total, N * (N - 1) / 2);
    hd_free(values);
    hd_free(arrived);
}

static void standard_atomics(void) {
    struct counters {
        atomic_long sum;
        atomic_uint doubled;
        atomic_uchar wrapping;
        atomic_int winners, stored;
        atomic_flag taken;
        _Atomic double real;
    } *c = ZEROED(struct counters, 1);
    hd_for(i, N) {
        atomic_fetch_add_explicit(&c->sum, i, memory_order_acq_rel);
        unsigned seen = atomic_load(&c->doubled);
        while (!atomic_compare_exchange_weak(&c->doubled, &seen, seen + 2)) {
        }
        c->wrapping++;
        if (!atomic_flag_test_and_set(&c->taken)) c->winners += 1;
        if (i == 77) atomic_store_explicit(&c->stored, (int)i, memory_order_release);
        atomic_thread_fence(memory_order_seq_cst);
        for (double old = c->real; !atomic_compare_exchange_strong(&c->real, &old, old + 0.5);) {
        }
    }
    WAIT();
    CHECK(c->sum == N * (N - 1) / 2 && c->doubled == 2 * N && c->wrapping == N % 256);
    CHECK(c->winners == 1 && c->stored == 77 && c->real == N * 0.5);
    hd_free(c);
}

static void *add_many(void *sum) {
    for (int k = 0; k < 50000; k++) hd_atomic_add((double *)sum, 1);
    return NULL;
}

static void host_threads_collide(void) {
    double sum = 0;
    pthread_t threads[4];
    for (int k = 0; k < 4; k++) CHECK_EQUAL(pthread_create(&threads[k], NULL, add_many, &sum), 0);
    for (int k = 0; k < 4; k++) pthread_join(threads[k], NULL);
    CHECK_EQUAL(sum, 200000);
}

int main(void) {
    void (*const tests[])(bool) = {ints, unsigned_ints, longs, unsigned_long_longs, floats, doubles};
    for (long k = 0; k < 2 * LENGTH(tests); k++) tests[k / 2](k % 2);
    reserved_ranges_do_not_overlap();
    one_caller_wins();
    a_fence_publishes_writes();
    standard_atomics();
    host_threads_collide();
    return verdict();
}
