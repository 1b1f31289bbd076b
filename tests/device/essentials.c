// One small case of each thing that Heddle is for. A new target brings this test up first.
#include "device.h"

struct image {
    int *pixels;
    int *owners; // on the host
};

static struct image share(struct image image) {
    hd_host_only(*image.owners)++;
    return image;
}

static int where(void) {
    int place = 0;
    hd_host_only place += getenv("HEDDLE_NO_SUCH_SETTING") ? 0 : 1;
    hd_device_only place += 2;
    return place;
}

static void one_function_serves_both_sides(void) {
    int owners = 0;
    struct image image = {ZEROED(int, 70), &owners};
    hd_for(i, 70) share(image).pixels[i] = where();
    WAIT();
    for (int i = 0; i < 70; i++) CHECK_EQUAL(image.pixels[i], 2);
    CHECK_EQUAL(owners, 0);
    CHECK_EQUAL(where(), 1);
    CHECK_EQUAL(*share(image).owners, 1);
    hd_free(image.pixels);
}

static void warps_vote_and_shuffle(void) {
    enum { THREADS = 192 };
    struct result {
        hd_mask odd, staying;
        long sum;
    } *results = ZEROED(struct result, THREADS);
    hd_launch(1, THREADS) {
        long t = hd_thread_idx().x, sum = t * t;
        for (int bit = 1; bit < hd_warp_size(); bit *= 2) sum += hd_shfl_xor(sum, bit);
        results[t] = (struct result){hd_ballot(t & 1), 0, sum};
        if (t % 3) continue;
        results[t].staying = hd_active_mask();
    }
    WAIT();
    long width = hd_warp_size();
    for (long t = 0; t < THREADS; t++) {
        struct result expected = {0, 0, 0};
        for (long lane = 0; lane < width; lane++) {
            long other = t - t % width + lane;
            expected.odd |= (hd_mask)(other & 1) << lane;
            expected.staying |= (hd_mask)(t % 3 == 0 && other % 3 == 0) << lane;
            expected.sum += other * other;
        }
        CHECK_EQUAL(results[t].odd, expected.odd);
        CHECK_EQUAL(results[t].staying, expected.staying);
        CHECK_EQUAL(results[t].sum, expected.sum);
    }
    hd_free(results);
}

static void eval_is_one_lane(void) {
    struct lone {
        int width, lane;
        hd_mask active, ballot;
        bool all, any, on_device;
        double at;
        int up, down, flipped;
    };
    struct lone lone = hd_eval((struct lone){hd_warp_size(), hd_lane(), hd_active_mask(), hd_ballot(0.25),
                                             hd_warp_all(-3), hd_warp_any(0), hd_on_device(), hd_shfl(1.5, 5, 1),
                                             hd_shfl_up(4, 1, 1), hd_shfl_down(5, 1, 1), hd_shfl_xor(6, 1, 1)});
    CHECK_EQUAL(lone.width, hd_warp_size());
    CHECK(lone.lane == 0 && lone.active == 1 && lone.ballot == 1);
    CHECK(lone.all && !lone.any && lone.on_device);
    CHECK(lone.at == 1.5 && lone.up == 4 && lone.down == 5 && lone.flipped == 6);
}

static long threes(const short *p, long n) { return hd_count(p, n, 3); }

static void count_and_reduce_agree_with_arithmetic(void) {
    enum { N = 50005 };
    static short on_host[N];
    short *on_device = hd_new(short, N);
    for (int i = 0; i < N; i++) on_host[i] = (short)(i % 5);
    hd_copy(on_device, on_host, N);
    CHECK_EQUAL(threes(on_host, N), N / 5);
    CHECK_EQUAL(threes(on_device + 4, N - 4), N / 5 - 1);
    CHECK_EQUAL(hd_eval(threes(on_device, 50)), 10);
    CHECK_EQUAL(threes(NULL, 0), 0);
    long total = 1;
    hd_reduce(+, total) hd_for(i, N) total += on_device[i];
    CHECK_EQUAL(total, 1 + 2 * N);
    // The library has its own warp size, whatever this program has pinned.
    CHECK_EQUAL(hd_unique(on_device, N), N);
    hd_free(on_device);
}

int main(void) {
    one_function_serves_both_sides();
    warps_vote_and_shuffle();
    eval_is_one_lane();
    count_and_reduce_agree_with_arithmetic();
    return verdict();
}
