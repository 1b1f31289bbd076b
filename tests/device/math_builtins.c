// Maths that reaches a target as LLVM's own operations, which a GPU has no instruction for, and results that people
// expect to be exact.
#include <float.h>
#include <math.h>

#include "device.h"

__extension__ typedef __int128 wide;
__extension__ typedef unsigned __int128 unsigned_wide;
__extension__ typedef _Float16 half;
typedef float floats __attribute__((ext_vector_type(4)));

enum { N = 512 };

// Of every length. Most of them lie at a tie between two floats or doubles, or one away from it.
static unsigned_wide wide_integer(long i) {
    unsigned_wide top = scramble(i) | 1UL << 63, bits = top << 64 | scramble(~i);
    int kept = i % 2 ? FLT_MANT_DIG : DBL_MANT_DIG;
    if (i % 5) bits = (bits >> (127 - kept) | 1) << (127 - kept);
    return (bits >> i / 4) + i % 3 - 1;
}

static void wide_conversions(void) {
    CHECK_WRITES(double, N * 5, N, {
        unsigned_wide value = wide_integer(i);
        double *own = out + i * 5;
        own[0] = (double)value, own[1] = (float)value;
        own[2] = (double)(wide)-value, own[3] = (float)(wide)-value;
        own[4] = (half)(wide)-value;
    });
    CHECK_WRITES(unsigned_wide, N * 4, N, {
        double value = ldexp(fraction(i), (int)i / 4);
        unsigned_wide *own = out + i * 4;
        own[0] = (unsigned_wide)(2 * value), own[1] = (unsigned_wide)(float)value;
        own[2] = (wide)-value, own[3] = (wide)(float)(-value / 2);
    });
}

static void halves(void) {
    CHECK_WRITES(float, N * 5, N, {
        half x = (half)(fraction(i) * 200 - 100), y = (half)(fraction(~i) + 0.5);
        float *own = out + i * 5;
        own[0] = (half)(x + y), own[1] = (half)(x * y), own[2] = (half)(x / y);
        own[3] = __builtin_elementwise_fmod(x, y), own[4] = __builtin_elementwise_ldexp(x, (int)i % 40 - 30);
    });
}

// Each pair is two ways to compute one number.
static void intrinsics_agree_with_functions(void) {
    enum { PAIRS = 12 };
    float (*out)[PAIRS][2] = zeroed_bytes(N * sizeof *out);
    hd_for(i, N) {
        float first = (float)fraction(i) + 0.25f;
        floats v = {first / 2, first, -first, first * 1e9f};
        double x = v.y, large = v.w;
        const float pairs[PAIRS][2] = {
            {__builtin_elementwise_sin(v).w, (float)sin(large)},
            {__builtin_elementwise_cos(v).z, (float)cos(x)},
            {__builtin_elementwise_tan(v).x, (float)tan(x / 2)},
            {__builtin_elementwise_exp(v).z, (float)exp(-x)},
            {__builtin_elementwise_exp2(v).y, (float)exp2(x)},
            {__builtin_elementwise_log(v).y, (float)log(x)},
            {__builtin_elementwise_log10(v).w, (float)log10(large)},
            {__builtin_elementwise_tanh(v).z, (float)tanh(-x)},
            {__builtin_elementwise_atan2(v, v.yzwx).y, (float)(3 * M_PI_4)},
            {__builtin_elementwise_pow(v, v.yzwx).x, (float)pow(x / 2, x)},
            {__builtin_elementwise_fmod(v, v.zzzz).w, (float)fmod(large, x)},
            {(float)__builtin_powi(x, (int)i % 21 - 10), (float)pow(x, i % 21 - 10)},
        };
        memcpy(out[i], pairs, sizeof pairs);
    }
    WAIT();
    for (int i = 0; i < N; i++)
        for (int k = 0; k < PAIRS; k++) {
            check_context("pair %d at %d: %a and %a", k, i, out[i][k][0], out[i][k][1]);
            CHECK(fabsf(out[i][k][0] - out[i][k][1]) <= 4.5f * FLT_EPSILON * fabsf(out[i][k][1]));
        }
    hd_free(out);
}

static void exact_results(void) {
    check_context("exact results");
    CHECK_WRITES(double, N * 5, N, {
        float zero = (float)(scramble(i) == 0);
        double *own = out + i * 5;
        own[0] = powf(i % 16, i / 16 % 6), own[1] = exp2f(i % 100 - 50), own[2] = log2f(1 << i % 31);
        own[3] = expf(zero) + cosf(zero) + logf(zero + 1), own[4] = tgamma(i % 12 + 1);
    });
}

// LLVM does not fold a call whose result is out of range, so the constant meets the function's body.
static void constants_out_of_range(void) {
    CHECK_WRITES(double, 8, 1, {
        out[0] = exp2(1e300), out[1] = exp10(-1e300), out[2] = expm1(1e300), out[3] = erfc(1e300);
        out[4] = sinh(-1e300), out[5] = pow(0.5, 1e300), out[6] = exp10f(1e30f), out[7] = coshf(1e30f);
    });
}

int main(void) {
    wide_conversions();
    halves();
    intrinsics_agree_with_functions();
    exact_results();
    constants_out_of_range();
    return verdict();
}
