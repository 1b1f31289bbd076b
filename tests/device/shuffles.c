// The four shuffles read the lanes that their rules name, for constant, uniform and varying arguments.
#include <limits.h>

#include "lanes.h"

enum { AT, UP, DOWN, XOR, KINDS };

static long source_thread(int kind, long t, unsigned n, long segment) {
    long width = hd_warp_size(), lane = t % width, w = segment == 0 || segment > width ? width : segment;
    long base = lane & ~(w - 1), source = lane;
    if (kind == AT) source = base + (n & (w - 1));
    if (kind == UP && lane - n >= base) source = lane - n;
    if (kind == DOWN && lane + n < base + w) source = lane + n;
    if (kind == XOR && (lane ^ n) < base + w) source = lane ^ n;
    return t - lane + source;
}

static int value_of(long t) { return (int)(t * 7 + 1); }

#define SHUFFLE_ALL(out, value, ...)                                                                                   \
    ((out)[AT] = hd_shfl(value, __VA_ARGS__), (out)[UP] = hd_shfl_up(value, __VA_ARGS__),                              \
     (out)[DOWN] = hd_shfl_down(value, __VA_ARGS__), (out)[XOR] = hd_shfl_xor(value, __VA_ARGS__))

// What comes from a lane that does not take part is unspecified.
static void check_thread(const int *out, long t, long threads, unsigned n, long segment, int absent) {
    for (int kind = 0; kind < KINDS; kind++) {
        long source = source_thread(kind, t, n, segment);
        if (source < threads && source % 5 != absent) CHECK_EQUAL(out[kind], value_of(source));
    }
}

static void run_time_arguments(long threads, unsigned uniform, int segment, int absent) {
    int (*out)[2][KINDS] = zeroed_bytes(threads * sizeof *out);
    hd_launch(1, threads) {
        long t = hd_thread_idx().x;
        if (t % 5 != absent) {
            SHUFFLE_ALL(out[t][0], value_of(t), uniform, segment);
            SHUFFLE_ALL(out[t][1], value_of(t), (unsigned)(scramble(t) % 9) + uniform, segment);
        }
    }
    WAIT();
    check_context("%ld threads, argument %u, width %d, absent %d", threads, uniform, segment, absent);
    for (long t = 0; t < threads; t++) {
        if (t % 5 == absent) continue;
        check_thread(out[t][0], t, threads, uniform, segment, absent);
        check_thread(out[t][1], t, threads, (unsigned)(scramble(t) % 9) + uniform, segment, absent);
    }
    hd_free(out);
}

static void constant_arguments(void) {
    enum { THREADS = 128 };
    int (*out)[6][KINDS] = zeroed_bytes(THREADS * sizeof *out);
    hd_launch(1, THREADS) {
        long t = hd_thread_idx().x;
        SHUFFLE_ALL(out[t][0], value_of(t), 0);
        SHUFFLE_ALL(out[t][1], value_of(t), 1);
        SHUFFLE_ALL(out[t][2], value_of(t), 32);
        SHUFFLE_ALL(out[t][3], value_of(t), 5, 4);
        SHUFFLE_ALL(out[t][4], value_of(t), hd_lane() + 4, 8);
        SHUFFLE_ALL(out[t][5], value_of(t), -1, 16);
    }
    WAIT();
    check_context("constant arguments");
    for (long t = 0; t < THREADS; t++) {
        check_thread(out[t][0], t, THREADS, 0, 0, -1);
        check_thread(out[t][1], t, THREADS, 1, 0, -1);
        check_thread(out[t][2], t, THREADS, 32, 0, -1);
        check_thread(out[t][3], t, THREADS, 5, 4, -1);
        check_thread(out[t][4], t, THREADS, (unsigned)(t % hd_warp_size() + 4), 8, -1);
        check_thread(out[t][5], t, THREADS, UINT_MAX, 16, -1);
    }
    hd_free(out);
}

struct three {
    char bytes[3];
};

struct fourteen {
    short halves[7];
};

struct mixed {
    double real;
    int *pointer;
    float single;
    int whole;
};

struct everything {
    struct mixed mixed;
    double real;
    long wide;
    float single;
    struct fourteen fourteen;
    short narrow;
    struct three three;
    signed char tiny;
};

static struct everything everything_of(long t, int *base) {
    short h = (short)(t * 200);
    return (struct everything){{(double)t / 3, base + t, (float)t / 7, (int)-t},
                               (double)-t / 9,
                               (long)scramble(t),
                               (float)t / 11,
                               {{h, 1, 2, 3, 4, 5, (short)-h}},
                               (short)-t,
                               {{(char)t, 'x', (char)~t}},
                               (signed char)-t};
}

static void values_of_any_type(void) {
    enum { THREADS = 128 };
    struct everything *out = ZEROED(struct everything, THREADS);
    int *base = ZEROED(int, THREADS);
    hd_launch(1, THREADS) {
        long t = hd_thread_idx().x;
        struct everything own = everything_of(t, base);
        int next = hd_lane() + 1, evaluations = 0;
        out[t] = (struct everything){hd_shfl(own.mixed, next),  hd_shfl(own.real, next),     hd_shfl(own.wide, next),
                                     hd_shfl(own.single, next), hd_shfl(own.fourteen, next), hd_shfl(own.narrow, next),
                                     hd_shfl(own.three, next),  hd_shfl(own.tiny, next)};
        base[t] = hd_shfl_xor((evaluations += 1, 1), (evaluations += 10, 0)) + 1;
        base[t] *= evaluations;
    }
    WAIT();
    check_context("types");
    for (long t = 0; t < THREADS; t++) {
        struct everything expected = everything_of(source_thread(AT, t, (unsigned)t + 1, 0), base);
        CHECK_SAME((char *)&out[t], (char *)&expected, offsetof(struct everything, tiny) + 1);
        CHECK_EQUAL(base[t], 22);
    }
    hd_free(out);
    hd_free(base);
}

int main(void) {
    static const unsigned arguments[] = {0, 1, 2, 7, 16, 31, 32, 63, 64, 257, 1U << 31, UINT_MAX - 3};
    for (long k = 0; k < LENGTH(block_sizes); k++)
        for (long a = 0; a < LENGTH(arguments); a++)
            for (int segment = 0; segment <= 128; segment = segment ? 2 * segment : 1) {
                run_time_arguments(block_sizes[k], arguments[a], segment, -1);
                run_time_arguments(block_sizes[k], arguments[a], segment, 0);
            }
    constant_arguments();
    values_of_any_type();
    return verdict();
}
