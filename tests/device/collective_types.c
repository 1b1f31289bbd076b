// The collectives' operators, identities and types. The values are such that the order cannot matter.
#include <complex.h>
#include <limits.h>
#include <math.h>

#include "device.h"
#include "handler.h"

#ifdef HEDDLE_SERIAL
enum { THREADS = 1 };
#else
enum { THREADS = 37 };
#endif

#define LESSER(a, b) ((b) < (a) ? (b) : (a))
#define GREATER(a, b) ((b) > (a) ? (b) : (a))

// name, type, operator, its identity, a thread's value, and the step of a serial scan
#define CASES(X)                                                                                                       \
    X(wrapping, unsigned char, +, 0, random, sum + value)                                                              \
    X(least_short, short, min, SHRT_MAX, random, LESSER(sum, value))                                                   \
    X(greatest_int, int, max, INT_MIN, random, GREATER(sum, value))                                                    \
    X(least_unsigned, unsigned, min, UINT_MAX, random, LESSER(sum, value))                                             \
    X(product, unsigned long, *, 1, random | 1, sum * value)                                                           \
    X(common_bits, long, &, -1, ~(1UL << random % 64), sum &value)                                                     \
    X(any_bits, int, |, 0, 1U << random % 32, sum | value)                                                             \
    X(parity, bool, ^, false, random % 2, sum != value)                                                                \
    X(wide, __int128, max, (unsigned __int128)1 << 127, (__int128)(long)random * 1000, GREATER(sum, value))            \
    X(least_float, float, min, INFINITY, t % 4 ? fraction(t) : NAN, fminf(sum, value))                                 \
    X(greatest_double, double, max, -INFINITY, t % 4 ? -fraction(t) : NAN, fmax(sum, value))                           \
    X(turned, double complex, *, 1, t % 3 ? I : 1 + I, sum * value)

#define FIELD(name, T, ...) T name;
struct results {
    CASES(FIELD)
};

#define SCAN(name, T, operator, identity, expression, step)                                                            \
    out[t].name = hd_block_exclusive_scan(operator, (T)(expression));
#define COMPARE(name, T, operator, identity, expression, step)                                                         \
    for (long t = 0; t < THREADS; t++) {                                                                               \
        static T sum = (T)(identity);                                                                                  \
        __attribute__((unused)) uint64_t random = scramble(t);                                                         \
        T value = (T)(expression);                                                                                     \
        check_context(#name ", thread %ld", t);                                                                        \
        CHECK(out[t].name == sum);                                                                                     \
        sum = (T)(step);                                                                                               \
    }

static void operators(void) {
    struct results *out = ZEROED(struct results, THREADS);
    hd_launch(1, THREADS) {
        long t = hd_thread_idx().x;
        uint64_t random = scramble(t);
        CASES(SCAN)
    }
    WAIT();
    CASES(COMPARE)
    hd_free(out);
}

static void alone(float half) {
    check_context("hd_eval");
    struct alone {
        float complex sum;
        float least, zero;
        int votes, evaluations;
        hd_mask matches;
    } got = hd_eval(__extension__({
        int n = 0, votes = hd_barrier_count(++n);
        float complex sum = hd_block_reduce(+, (n++, half * I));
        float least = hd_warp_reduce(min, (n++, NAN), (n++, 1)), zero = hd_warp_exclusive_scan(+, half);
        hd_mask matches = hd_match_any(hd_block_broadcast(n++, (hd_lane(), 0)));
        (struct alone){sum, least, zero, votes, n, matches};
    }));
    CHECK(got.sum == half * I && got.least == INFINITY && got.zero == 0 && !signbit(got.zero));
    CHECK(got.votes == 1 && got.evaluations == 5 && got.matches == 1);
    CHECK_EQUAL(sizeof(hd_warp_reduce(+, (short)1)), sizeof(short));
}

#define CHECK_REFUSED(call, ...)                                                                                       \
    catch_errors(&caught), (void)call(__VA_ARGS__);                                                                    \
    CHECK_CAUGHT(caught, __LINE__, #call)

static void in_host_code(void) {
    struct caught caught;
    check_context("host code");
    CHECK_REFUSED(hd_warp_inclusive_scan, +, 1);
    CHECK_REFUSED(hd_block_reduce, max, 1.0);
    CHECK_REFUSED(hd_block_broadcast, 1, 0);
    CHECK_REFUSED(hd_match_any, 1);
    CHECK_REFUSED(hd_barrier_any, 1);
}

int main(void) {
    operators();
    alone(0.5F);
    in_host_code();
    return verdict();
}
