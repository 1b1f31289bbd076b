// Arithmetic, conversions and the functions of <math.h> that have one right answer give the host's bits.
#include <float.h>
#include <math.h>

#include "device.h"

enum { SPECIALS = 16, SAMPLES = 1500 };

// F() adds the suffix of the type. Guards keep to what C defines: fmin may give either zero, for example.
// clang-format off
#define OPERATIONS(X, F, T)                                                                                            \
    X(x + y) X(x - y) X(x * y) X(x / y) X(-x) X(x / 3) X(1 / x) X(x + 0) X(x * 0) X(F(sqrt)(x)) X(1 / F(sqrt)(x))      \
    X(F(fma)(x, y, -x)) X(F(fabs)(x)) X(F(copysign)(x, isnan(y) ? 1 : y)) X(F(fdim)(x, y))                             \
    X(x == y ? 0 : F(fmin)(x, y)) X(x == y ? 0 : F(fmax)(x, y)) X(x < y ? x : y) X(F(ceil)(x)) X(F(floor)(x))          \
    X(F(trunc)(x)) X(F(round)(x)) X(F(rint)(x)) X(F(nearbyint)(x)) X(fits ? F(lrint)(x) : 0)                           \
    X(fits ? F(llrint)(x) : 0) X(fits ? F(lround)(x) : 0) X(fits ? F(llround)(x) : 0) X(F(fmod)(x, y))                 \
    X(F(remainder)(x, y)) X(F(remquo)(x, y, &whole)) X(isnan(F(remquo)(x, y, &whole)) ? 0 : whole % 8)                 \
    X(F(nextafter)(x, y)) X(F(nan)("")) X(F(frexp)(x, &whole)) X(isfinite(F(frexp)(x, &whole)) ? whole : 0)            \
    X(F(modf)(x, &part)) X((F(modf)(x, &part), part)) X(F(logb)(x)) X(isfinite(x) && x != 0 ? F(ilogb)(x) : 0)         \
    X(F(ldexp)(x, (int)(bits % 600) - 300)) X(F(scalbn)(x, (int)(bits % 4400) - 2200))                                 \
    X(F(scalbln)(x, (long)bits >> bits % 64)) X(fpclassify(x))                                                         \
    X(!isfinite(x) + 2 * !isinf(x) + 4 * !isnan(x) + 8 * !isnormal(x) + 16 * (x == x && signbit(x)))                   \
    X(isgreater(x, y) + 2 * islessequal(x, y) + 4 * islessgreater(x, y) + 8 * isunordered(x, y))                       \
    X((x < y) + 2 * !(x < y) + 4 * (x >= y) + 8 * (x != y) + 16 * !x) X((float)x) X(fits ? (long)x : 0)                \
    X(x > -1 && x < 0x1p64 ? (T)((unsigned long)x >> 11) : 0) X(x > -0x1p31 && x < 0x1p31 ? (int)x : 0)                \
    X(x > -1 && x < 0x1p32 ? (unsigned)x : 0) X(x > -1 && x < 256 ? (unsigned char)x : 0) X((T)bits) X((T)(long)bits)  \
    X((T)(unsigned)bits) X((T)(int)bits) X((T)(short)bits)
// clang-format on

#define AS_FLOAT(name) name##f
#define AS_DOUBLE(name) name

#define TEXT(...) #__VA_ARGS__,
static const char *const texts[] = {OPERATIONS(TEXT, F, T)};
enum { COUNT = LENGTH(texts) };

#define STORE(...) *out++ = (double)(__VA_ARGS__);
#define EVALUATOR(name, F, T)                                                                                          \
    static void name(double *out, T x, T y, uint64_t bits) {                                                           \
        bool fits = x > -0x1p62 && x < 0x1p62;                                                                         \
        int whole = 0;                                                                                                 \
        T part = 0;                                                                                                    \
        OPERATIONS(STORE, F, T)                                                                                        \
    }
EVALUATOR(evaluate_float, AS_FLOAT, float)
EVALUATOR(evaluate_double, AS_DOUBLE, double)

// All pairs of special values come first; then any magnitude, halves and integers, and magnitudes near 2^64.
static double argument(bool single, long sample, int which) {
    static const double specials[SPECIALS] = {
        0.0,       -0.0, 1,       -1.5,         2.5,     -0.5,          0x1.fffffep-2,        INFINITY,
        -INFINITY, NAN,  FLT_MAX, FLT_TRUE_MIN, DBL_MAX, -DBL_TRUE_MIN, 0x1.fffffffffffffp-2, 0x1.000002p23};
    if (sample < SPECIALS * SPECIALS) return specials[which ? sample / SPECIALS : sample % SPECIALS];
    uint64_t seed = 2 * sample + which;
    if (sample % 3 == 0)
        return ldexp(fraction(seed) - 0.5, (int)((fraction(~seed) * 2.1 - 1.1) * (single ? 128 : 1000)));
    if (sample % 3 == 1) return (double)(scramble(seed) % 400) / 2 - 100;
    return ldexp(fraction(seed) - 0.25, (int)(scramble(~seed) % 67));
}

static void same_bits_as_the_host(bool single) {
    double *xs = ZEROED(double, SAMPLES), *ys = ZEROED(double, SAMPLES), *out = ZEROED(double, SAMPLES *COUNT);
    for (long k = 0; k < SAMPLES; k++) xs[k] = argument(single, k, 0), ys[k] = argument(single, k, 1);
    if (single)
        hd_for(i, SAMPLES) evaluate_float(out + i * COUNT, (float)xs[i], (float)ys[i], scramble(i));
    else
        hd_for(i, SAMPLES) evaluate_double(out + i * COUNT, xs[i], ys[i], scramble(i));
    WAIT();
    for (long k = 0; k < SAMPLES; k++) {
        double expected[COUNT], *actual = out + k * COUNT;
        if (single) evaluate_float(expected, (float)xs[k], (float)ys[k], scramble(k));
        else evaluate_double(expected, xs[k], ys[k], scramble(k));
        for (int at = 0; at < COUNT; at++) {
            check_context("%s %s with %a, %a", single ? "float" : "double", texts[at], xs[k], ys[k]);
            if (isnan(expected[at])) CHECK(isnan(actual[at]));
            else CHECK_SAME(&actual[at], &expected[at], 1);
        }
    }
    hd_free(xs);
    hd_free(ys);
    hd_free(out);
}

static bool kernels_fuse(void) {
#if defined(HEDDLE_SERIAL)
    return false;
#elif defined(__x86_64__)
    const char *cap = getenv("HEDDLE_CPU_ISA");
    return !device_is("cpu") || (__builtin_cpu_supports("avx2") && !(cap && strcmp(cap, "baseline") == 0));
#else
    return true;
#endif
}

// a * a is 1 + 2e + e * e, whose last term only a fused operation keeps.
static void only_one_expression_is_fused(float a, double b) {
    float (*singles)[3] = zeroed_bytes(50 * sizeof *singles);
    double (*doubles)[3] = zeroed_bytes(50 * sizeof *doubles);
    for (int i = 0; i < 50; i++) singles[i][0] = a, doubles[i][0] = b;
    hd_for(i, 50) {
        float x = singles[i][0], square = x * x;
        double y = doubles[i][0], wide_square = y * y;
        singles[i][1] = x * x - (1 + 0x1p-12f);
        singles[i][2] = square - (1 + 0x1p-12f);
        doubles[i][1] = y * y - (1 + 0x1p-29);
        doubles[i][2] = wide_square - (1 + 0x1p-29);
    }
    WAIT();
    check_context("fusing");
    for (int i = 0; i < 50; i++) {
        CHECK(singles[i][2] == 0 && doubles[i][2] == 0);
        if (kernels_fuse()) CHECK(singles[i][1] == 0x1p-26f && doubles[i][1] == 0x1p-60);
    }
    hd_free(singles);
    hd_free(doubles);
}

int main(void) {
    same_bits_as_the_host(true);
    same_bits_as_the_host(false);
    only_one_expression_is_fused(1 + 0x1p-13f, 1 + 0x1p-30);
    return verdict();
}
