// Warp and block collectives take the values of just the threads that take part, in a fixed order.
#include "device.h"
#include "handler.h"

enum { BLOCKS = 7, MOST = 1024, ROUNDS = 2 };

struct results {
    float total, inclusive, exclusive;
    int votes;
    hd_mask matches;
};

// Sums of these show the order in which they were added.
static float value_of(long thread, long round) { return (float)(fraction(thread * 2 + round) - 0.3); }

// Each block has another pattern of absences.
static bool takes_part(long block, long thread, long threads) {
    switch (block) {
    case 0: return true;
    case 1: return thread > 0 || threads == 1;
    case 2: return thread / 64 % 2 || thread == threads - 1;
    case 3: return scramble(thread) % 2 || thread == threads - 1;
    case 4: return scramble(thread) % 16 == 0 || thread == threads - 1;
    case 5: return thread >= threads / 2;
    default: return thread == threads - 1;
    }
}

// The reference marks an absent thread with -0.0, which changes no sum.
static float fold(const float *values, long count, long stride) {
    return count == 1 ? *values : fold(values, count / 2, stride * 2) + fold(values + stride, count / 2, stride * 2);
}

static float scan(const float *values, long count, long last) {
    long half = count / 2;
    if (count == 1) return *values;
    return last < half ? scan(values, half, last)
                       : scan(values, half, half - 1) + scan(values + half, half, last - half);
}

static struct results in_segment(const float *values, long thread, long width) {
    long place = thread % width, previous = place - 1;
    const float *first = values + thread - place;
    while (previous >= 0 && first[previous] == 0) previous--;
    return (struct results){.total = fold(first, width, 1),
                            .inclusive = scan(first, width, place),
                            .exclusive = previous < 0 ? 0 : scan(first, width, previous)};
}

// The scan's value in the last lane that takes part.
static float scanned_total(const float *values, long width) {
    long last = width - 1;
    while (last > 0 && values[last] == 0) last--;
    return scan(values, width, last);
}

static float before_warp(const float *values, long end, bool scans) {
    long width = hd_warp_size();
    float sum = -0.0F, in_group = -0.0F;
    for (long first = 0; first < end; first += width) {
        in_group += scans ? scanned_total(values + first, width) : fold(values + first, width, 1);
        if ((first + width) % 32 == 0) sum += in_group, in_group = -0.0F;
    }
    return sum + in_group;
}

static void fill_values(float *values, long block, long threads, long round) {
    for (long t = 0; t < MOST; t++)
        values[t] = t < threads && takes_part(block, t, threads) ? value_of(t, round) : -0.0F;
}

struct key {
    short low;
    unsigned char high[4];
};

static struct key key_of(long thread) { return (struct key){(short)(thread % 3), {1, 2, 3, scramble(thread) % 2}}; }

// What the kernels read: the values of each round and block. A thread's key is the same in all.
struct inputs {
    float values[ROUNDS][BLOCKS][MOST];
    struct key keys[MOST];
};

static struct inputs *inputs_for(long threads) {
    struct inputs *in = ZEROED(struct inputs, 1);
    for (long k = 0; k < (long)ROUNDS * BLOCKS; k++)
        fill_values(in->values[k / BLOCKS][k % BLOCKS], k % BLOCKS, threads, k / BLOCKS);
    for (long t = 0; t < threads; t++) in->keys[t] = key_of(t);
    return in;
}

static void in_warps(struct results *out, long threads, int width) {
    struct inputs *in = inputs_for(threads);
    hd_launch(BLOCKS, threads) {
        long t = hd_thread_idx().x;
        float value = in->values[0][hd_block_idx().x][t];
        if (value != 0)
            out[hd_global_idx().x] = (struct results){.total = hd_warp_reduce(+, value, width),
                                                      .inclusive = hd_warp_inclusive_scan(+, value, width),
                                                      .exclusive = hd_warp_exclusive_scan(+, value, width),
                                                      .matches = hd_match_any(in->keys[t])};
    }
    WAIT();
    hd_free(in);
    long lanes = hd_warp_size();
    float values[MOST];
    for (long b = 0; b < BLOCKS; b++) {
        check_context("%ld threads, width %d, block %ld", threads, width, b);
        fill_values(values, b, threads, 0);
        for (long t = 0; t < threads; t++) {
            if (!takes_part(b, t, threads)) continue;
            struct results expected = in_segment(values, t, width && width < lanes ? width : lanes);
            for (long lane = 0, other = t - t % lanes; lane < lanes; lane++, other++) {
                struct key own = key_of(t), theirs = key_of(other);
                expected.matches |= (hd_mask)(values[other] != 0 && !memcmp(&own, &theirs, sizeof own)) << lane;
            }
            CHECK_SAME(&out[b * threads + t].total, &expected.total, 3);
            CHECK_EQUAL(out[b * threads + t].matches, expected.matches);
        }
    }
}

static void in_blocks(struct results *out, hd_dim3 shape, long rounds) {
    long threads = shape.x * shape.y * shape.z;
    struct inputs *in = inputs_for(threads);
    hd_launch(BLOCKS, shape) {
        long b = hd_block_idx().x, t = hd_warp_idx() * hd_warp_size() + hd_lane();
        if (in->values[0][b][t] == 0) continue;
        for (long round = 0; round < rounds; round++) {
            struct results *own = &out[(round * BLOCKS + b) * threads + t];
            float value = in->values[round][b][t];
            own->total = hd_block_reduce(+, value);
            own->inclusive = hd_block_inclusive_scan(+, value);
            own->matches = hd_block_broadcast(t << 32 | round, threads - 1);
            own->exclusive = hd_block_exclusive_scan(+, value);
            own->votes = hd_barrier_count(t & 3) * 4;
            own->votes += hd_barrier_all(t > round) * 2;
            own->votes += hd_barrier_any(t == round);
        }
    }
    WAIT();
    hd_free(in);
    float values[MOST];
    for (long k = 0; k < rounds * BLOCKS; k++) {
        long round = k / BLOCKS, b = k % BLOCKS, count = 0, all = 1, any = 0;
        check_context("%ldx%ldx%ld threads, block %ld, round %ld", shape.x, shape.y, shape.z, b, round);
        fill_values(values, b, threads, round);
        for (long t = 0; t < threads; t++)
            if (takes_part(b, t, threads)) count += t % 4 != 0, all &= t > round, any |= t == round;
        float total = before_warp(values, threads, false), before = 0;
        for (long t = 0; t < threads; t++) {
            if (t % hd_warp_size() == 0) before = before_warp(values, t, true);
            if (!takes_part(b, t, threads)) continue;
            struct results in_warp = in_segment(values, t, hd_warp_size()), *own = &out[k * threads + t];
            float expected[] = {total, before + in_warp.inclusive, before + in_warp.exclusive};
            CHECK_SAME(&own->total, expected, 3);
            CHECK_EQUAL(own->matches, (threads - 1) << 32 | round);
            CHECK_EQUAL(own->votes, count * 4 + all * 2 + any);
        }
    }
}

// Here hdcc knows that all threads take part, but for the second call, and in the loop, which some leave early.
static void in_whole_blocks(struct results *out, long threads) {
    for (long t = 0; t < threads; t++) out[t].inclusive = value_of(t, 0);
    hd_launch(1, threads) {
        int t = (int)hd_thread_idx().x;
        out[t].inclusive = hd_block_inclusive_scan(+, out[t].inclusive);
        if (t % 2) out[t].matches = hd_warp_reduce(|, (hd_mask)1 << hd_lane());
        for (int round = 0; round <= t / 40; round++) out[t].votes = hd_block_reduce(+, 1);
    }
    WAIT();
    float values[MOST];
    check_context("a whole block of %ld", threads);
    fill_values(values, 0, threads, 0);
    for (long t = 0, width = hd_warp_size(); t < threads; t++) {
        long first = t - t % width;
        hd_mask odd = 0;
        for (long lane = 0; lane < width && first + lane < threads; lane++)
            odd |= (hd_mask)((first + lane) % 2) << lane;
        CHECK(out[t].inclusive == before_warp(values, first, true) + in_segment(values, t, width).inclusive);
        CHECK(t % 2 == 0 || out[t].matches == odd);
        CHECK_EQUAL(out[t].votes, threads - t / 40 * 40);
    }
}

// The value takes several trips through the collectives' shared memory, which leaves the user 32 KiB.
static void large_broadcast(long *out, long source) {
    enum { WORDS = 150, THREADS = 40 };
    struct caught caught;
    catch_errors(&caught);
    hd_launch(1, THREADS, 32768) {
        struct {
            long words[WORDS];
        } large;
        long t = hd_thread_idx().x, sum = 0;
        for (long k = 0; k < WORDS; k++) large.words[k] = t + k;
        large = hd_block_broadcast(large, source);
        for (long k = 0; k < WORDS; k++) sum += large.words[k] == source + k;
        out[t] = sum;
    }
    if (source >= THREADS || source < 0) {
        CHECK_CAUGHT(caught, __LINE__ - 5, "hd_block_broadcast");
        return;
    }
    WAIT();
    for (long t = 0; t < THREADS; t++) CHECK_EQUAL(out[t], WORDS);
}

int main(void) {
    static const hd_dim3 shapes[] = {{1, 1, 1}, {7, 1, 1}, {32, 1, 1}, {11, 3, 1}, {5, 4, 10}, {16, 16, 4}};
    static const int widths[] = {0, 1, 2, 8, 32, 128};
    struct results *out = ZEROED(struct results, ROUNDS * BLOCKS * MOST);
    for (long k = 0; k < LENGTH(widths); k++) in_warps(out, 135, widths[k]);
    for (long k = 0; k < LENGTH(shapes); k++) in_blocks(out, shapes[k], ROUNDS);
    in_whole_blocks(out, 100);
    in_whole_blocks(out, 192);
    large_broadcast((long *)out, 37);
    large_broadcast((long *)out, 40);
    large_broadcast((long *)out, -1);
    hd_free(out);
    return verdict();
}
