// Random numbers match Philox's published answers, have the same bits everywhere, and are distributed as they claim.
#include <math.h>

#include "device.h"

// From Random123's kat_vectors.
static const struct {
    uint64_t seed, stream, index;
    hd_words words;
} known[] = {
    {0, 0, 0, {{0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8}}},
    {UINT64_MAX, UINT64_MAX, UINT64_MAX, {{0x408f276d, 0x41c83b0e, 0xa20bc7c6, 0x6d5451fd}}},
    {0x299f31d0a4093822, 0x0370734413198a2e, 0x85a308d3243f6a88, {{0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1}}},
};

struct draw {
    hd_words words;
    uint64_t bits;
    double uniform, normal;
    float uniformf, normalf;
};

static struct draw draw(long k) {
    long n = k % LENGTH(known);
    uint64_t seed = known[n].seed, stream = known[n].stream, index = known[n].index + k / LENGTH(known);
    return (struct draw){hd_random_words(seed, stream, index),    hd_random_bits(seed, stream, index),
                         hd_random_uniform(seed, stream, index),  hd_random_normal(seed, stream, index),
                         hd_random_uniformf(seed, stream, index), hd_random_normalf(seed, stream, index)};
}

static void same_bits_everywhere(void) {
    enum { N = 3000 };
    struct draw *drawn = ZEROED(struct draw, N);
    hd_for(k, N) drawn[k] = draw(k);
    WAIT();
    uint64_t digest = 0;
    for (long k = 0; k < N; k++) {
        struct draw on_host = draw(k);
        CHECK_SAME(&drawn[k], &on_host, 1);
        if (k < LENGTH(known)) CHECK_SAME(&drawn[k].words, &known[k].words, 1);
        CHECK(on_host.bits == ((uint64_t)on_host.words.word[1] << 32 | on_host.words.word[0]));
        CHECK(on_host.uniform == (double)(on_host.bits >> 11) * 0x1p-53);
        CHECK(on_host.uniformf == (float)(on_host.bits >> 40) * 0x1p-24F);
        digest =
            scramble(digest + (uint64_t)(long)(on_host.normal * 0x1p59) + (uint64_t)(long)(on_host.normalf * 0x1p59));
    }
    // Programs count on a seed's numbers, so they may change neither with the compiler nor with a release.
    CHECK_EQUAL(digest, 0x7dd59ef42abde4ef);
    hd_free(drawn);
}

// Words of every magnitude, against libm in long double.
static void transform_is_accurate(void) {
    for (long k = 0; k < 20000; k++) {
        uint64_t radial = k == 1 ? UINT64_MAX : k ? scramble(k) >> k % 64 : 0;
        int64_t angular = k < 2 ? INT64_MAX : (int64_t)scramble(-k);
        uint32_t words[] = {(uint32_t)radial, radial >> 32, (uint32_t)angular, (uint32_t)(angular >> 32)};
        long double u = (radial + 0.5L) * 0x1p-64L, radius = sqrtl(-2 * logl(u));
        long double exact = radius * sinl(angular * 0x1p-63L * asinl(1));
        // Rounding u matters most where the radius is small.
        long double scale = 3 * radius + 1 / fmaxl(radius, 0x1p-12L);
        check_context("words %ld", k);
        CHECK(fabsl(hd_impl_normal_double(words) - exact) <= scale * 0x1p-52L || k == 1);
        CHECK(fabsl(hd_impl_normal_float(words) - exact) <= scale * 0x1p-23L);
        CHECK(fabs(hd_impl_normal_double(words)) < (k == 1 ? 1e-9 : 9.5));
    }
}

enum { SAMPLES = 1 << 19 };

// A sum of SAMPLES terms with this mean and variance is within four standard deviations.
#define CHECK_MEAN(sum, mean, variance) CHECK(fabs((sum) / SAMPLES - (mean)) < 4 * sqrt((variance) / SAMPLES))

// On the host, since the devices have the same bits.
static void moments_and_tails(void) {
    double uniform[3] = {0}, normal[5] = {0}, above[5] = {0}, below[5] = {0}, neighbours[3] = {0};
    for (long k = 0; k < SAMPLES; k++) {
        double u = hd_random_uniform(7, 0, k), z = hd_random_normal(7, 1, k), power = 1;
        uniform[1] += u, uniform[2] += u * u;
        for (int n = 0; n < 5; n++, power *= z) normal[n] += power, above[n] += z > n, below[n] += z < -n;
        if (k % 4) continue;
        neighbours[0] += 2 * z * hd_random_normalf(8, 1, k);
        neighbours[1] += 2 * z * hd_random_normalf(7, 2, k);
        neighbours[2] += 2 * z * hd_random_normalf(7, 1, k + 1);
    }
    static const double moments[] = {1, 0, 1, 0, 3, 0, 15, 0, 105};
    check_context("uniform");
    CHECK_MEAN(uniform[1], 1.0 / 2, 1.0 / 12);
    CHECK_MEAN(uniform[2], 1.0 / 3, 4.0 / 45);
    for (long n = 0; n < 5; n++) {
        check_context("moment, tail or neighbour %ld", n);
        double tail = erfc((double)n / sqrt(2)) / 2;
        CHECK_MEAN(above[n], tail, tail * (1 - tail));
        CHECK_MEAN(below[n], tail, tail * (1 - tail));
        if (n) CHECK_MEAN(normal[n], moments[n], moments[2 * n] - moments[n] * moments[n]);
        if (n < 3) CHECK_MEAN(neighbours[n], 0, 1.0);
    }
}

int main(void) {
    same_bits_everywhere();
    transform_is_accurate();
    moments_and_tails();
    return verdict();
}
