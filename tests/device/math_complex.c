// Complex arithmetic and <complex.h> in float and double, against the host's long double functions.
#include <complex.h>
#include <float.h>
#include <math.h>

#include "device.h"

enum { SAMPLES = 500 };

// F() adds the suffix of the type.
// clang-format off
#define OPERATIONS(X, F)                                                                                               \
    X(z + w) X(z - w) X(z * w) X(z / w) X(z * F(creal)(w)) X(F(cimag)(w) / z) X(F(conj)(z)) X(F(cproj)(z))             \
    X(F(cabs)(z)) X(F(carg)(z)) X(F(csqrt)(z)) X(F(cexp)(z)) X(F(clog)(z)) X(F(cpow)(z, w / 4)) X(F(csin)(z))          \
    X(F(ccos)(z)) X(F(ctan)(z)) X(F(casin)(z)) X(F(cacos)(z)) X(F(catan)(z)) X(F(csinh)(z)) X(F(ccosh)(z))             \
    X(F(ctanh)(z)) X(F(casinh)(z)) X(F(cacosh)(z)) X(F(catanh)(z))
// clang-format on

#define AS_FLOAT(name) name##f
#define AS_DOUBLE(name) name
#define AS_LONG_DOUBLE(name) name##l

#define TEXT(...) #__VA_ARGS__,
static const char *const texts[] = {OPERATIONS(TEXT, F)};
enum { COUNT = LENGTH(texts) };

#define STORE(...) *out++ = (__VA_ARGS__);
static void evaluate_float(double complex *out, float complex z, float complex w) { OPERATIONS(STORE, AS_FLOAT) }
static void evaluate_double(double complex *out, double complex z, double complex w) { OPERATIONS(STORE, AS_DOUBLE) }
static void evaluate_finely(long double complex *out, long double complex z, long double complex w) {
    OPERATIONS(STORE, AS_LONG_DOUBLE)
}

static float complex argument(uint64_t seed) {
    return __builtin_complex((float)(fraction(2 * seed) * 6 - 3), (float)(fraction(2 * seed + 1) * 6 - 3));
}

// The error is measured against the modulus, since one part of a result may cancel to nearly nothing.
static void close_to_the_reference(bool single) {
    float complex *arguments = ZEROED(float complex, SAMPLES + 1);
    double complex *out = ZEROED(double complex, SAMPLES *COUNT);
    for (long k = 0; k <= SAMPLES; k++) arguments[k] = argument(k);
    if (single)
        hd_for(i, SAMPLES) evaluate_float(out + i * COUNT, arguments[i], arguments[i + 1]);
    else
        hd_for(i, SAMPLES) evaluate_double(out + i * COUNT, arguments[i], arguments[i + 1]);
    WAIT();
    for (long k = 0; k < SAMPLES; k++) {
        long double complex expected[COUNT];
        evaluate_finely(expected, arguments[k], arguments[k + 1]);
        for (int at = 0; at < COUNT; at++) {
            long double error = cabsl(out[k * COUNT + at] - expected[at]) / cabsl(expected[at]);
            check_context("%s %s, sample %ld, error %Lg", single ? "float" : "double", texts[at], k, error);
            CHECK(error <= 4 * (single ? FLT_EPSILON : DBL_EPSILON));
        }
    }
    hd_free(arguments);
    hd_free(out);
}

// Only some lanes need the slow paths that rescue an infinity from NaN, or scale to avoid overflow.
static void special_values(void) {
    enum { CASES = 4, N = 10 * CASES };
    const double complex left[CASES] = {1 + 2 * I, __builtin_complex((double)INFINITY, (double)NAN), 0x1p1000 * (1 + I),
                                        1};
    const double complex right[CASES] = {3 + 4 * I, 1 + I, 0x1p1000 * (1 - I), 0};
    double complex *products = ZEROED(double complex, N), *quotients = ZEROED(double complex, N);
    float complex *roots = ZEROED(float complex, N);
    hd_for(i, N) {
        products[i] = left[i % CASES] * right[i % CASES];
        quotients[i] = left[i % CASES] / right[i % CASES];
        roots[i] = csqrtf(__builtin_complex(-4.0f, i % 2 ? -0.0f : 0.0f));
    }
    WAIT();
    check_context("special values");
    for (int k = 0; k < N; k += CASES) {
        CHECK(products[k] == -5 + 10 * I);
        CHECK(isinf(cabs(products[k + 1])) && isinf(cabs(quotients[k + 1])));
        CHECK(quotients[k + 2] == I);
        CHECK(isinf(cabs(quotients[k + 3])));
        CHECK(roots[k] == 2 * I && roots[k + 1] == -2 * I);
    }
    hd_free(products);
    hd_free(quotients);
    hd_free(roots);
}

int main(void) {
    close_to_the_reference(true);
    close_to_the_reference(false);
    special_values();
    return verdict();
}
