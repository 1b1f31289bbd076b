// Bessel functions, which libclc lacks. Those of float are computed in double.
#include "tools.h"

#define NEAR 3

// In x^2, up to NEAR.
// (j0(x) - 1) / x^2
static const double j0_terms[] = {-0.25,
                                  0.01562499999999998,
                                  -0.0004340277777777028,
                                  6.781684027670998e-06,
                                  -6.781684020056642e-08,
                                  4.709502476205985e-10,
                                  -2.4027994248642736e-12,
                                  9.384691749213945e-15,
                                  -2.884770476946056e-17,
                                  6.598298784277922e-20};
// (j1(x) / x - 1/2) / x^2
static const double j1_terms[] = {-0.0625,
                                  0.0026041666666666657,
                                  -5.4253472222219075e-05,
                                  6.781684027733021e-07,
                                  -5.651403353245485e-09,
                                  3.363930434877073e-11,
                                  -1.501751314538685e-13,
                                  5.213892008437451e-16,
                                  -1.4433730979505577e-18,
                                  3.0227002507119466e-21};
// y0(x) - 2/pi log(x) j0(x)
static const double y0_terms[] = {-0.07380429510868722,   0.17760601686906702,    -0.016073968025937937,
                                  0.0005386026668608065,  -9.495005204466583e-06, 1.0358475994424958e-07,
                                  -7.693078631059995e-10, 4.143539296095273e-12,  -1.6929172652750063e-14,
                                  5.401488875698831e-17,  -1.263187137961214e-19};
// (y1(x) - 2/pi (log(x) j1(x) - 1/x)) / x
static const double y1_terms[] = {-0.19605709064623894,   0.054348688160510236,   -0.002955305336079813,
                                  7.164268749970355e-05,  -9.926740619103907e-07, 8.931879604557894e-09,
                                  -5.64802401197346e-11,  2.6494702738863053e-13, -9.589982136008472e-16,
                                  2.7490856015385954e-18, -5.880214580099474e-21};

// Beyond it, Hankel's P and Q over the root of pi, in 2 NEAR / x - 1.
static const double p0_terms[] = {
    0.5631309726262214,     -0.002039524337986008,   -0.0008791901646644548,  0.00011562626370661098,
    5.079838822879667e-06,  -6.984369194077223e-06,  1.9610774009294238e-06,  -1.526887274688224e-07,
    -1.467821130396109e-07, 9.680668969186551e-08,   -3.4071518723059836e-08, 5.210865846101968e-09,
    2.9079626931496806e-09, -3.0592428706106103e-09, 1.345298748879363e-09,   -4.598477393176221e-10,
    4.436466595662222e-10,  -1.1593432489357716e-10, -3.0842148901437193e-10, 1.8796199196292546e-10,
    3.8112884995794196e-11, -3.529944078574872e-11};
static const double q0_terms[] = {-0.011576523287665466,   -0.011245442845938617,   0.0004553622289804178,
                                  9.313076996236852e-05,   -2.9985191382739214e-05, 3.1253220394512936e-06,
                                  1.0623949032808831e-06,  -7.103698983151561e-07,  2.1258373412843829e-07,
                                  -1.870126794305551e-08,  -2.0874564611900403e-08, 1.6266438480094958e-08,
                                  -7.018806519040706e-09,  1.565577143559136e-09,   1.709025731090855e-10,
                                  -2.2662297151667958e-10, 3.540407746165727e-10,   -4.5341504688723544e-10,
                                  1.2618964684494803e-10,  1.0665168881534792e-10,  -5.280525499873449e-11};
static const double p1_terms[] = {
    0.5659699233745166,      0.003458999712133594,   0.001544083490120726,    -0.00015500953821408087,
    -9.371858188750214e-06,  8.972815003334617e-06,  -2.2883501280055747e-06, 1.2967749429385118e-07,
    1.8456406497124446e-07,  -1.119815684517606e-07, 3.729301462959091e-08,   -4.898791107782304e-09,
    -3.6253591659679414e-09, 3.476605826002405e-09,  -1.4808035332068697e-09, 4.837830155849465e-10,
    -4.5870313380747665e-10, 1.1018244799329005e-10, 3.364460509838331e-10,   -2.0048211023190345e-10,
    -4.273794873202666e-11,  3.833932329670299e-11};
static const double q1_terms[] = {0.035011137041521985,    0.03453927301053234,     -0.0006560983471596831,
                                  -0.0001445501205330115,  3.883959300336868e-05,   -3.326364893893905e-06,
                                  -1.4324998260285398e-06, 8.493958838500529e-07,   -2.3674574801144263e-07,
                                  1.5216101994569627e-08,  2.5705758485727474e-08,  -1.8541999130835308e-08,
                                  7.657338702922769e-09,   -1.5886264105170456e-09, -2.6623367320798176e-10,
                                  2.9839213644130585e-10,  -4.014996811066131e-10,  4.780839166774059e-10,
                                  -1.2519891007090085e-10, -1.1524795445472986e-10, 5.573729849288067e-11};

struct kinds {
    double first, second;
};

__attribute__((noinline)) static struct kinds far_bessel(int order, double x) {
    if (isinf(x)) return (struct kinds){0, 0};
    double u = 2 * NEAR / x - 1, root = sqrt(x), sum = sin(x) + cos(x), difference = sin(x) - cos(x);
    double p = order ? POLYNOMIAL(u, p1_terms) : POLYNOMIAL(u, p0_terms);
    double q = order ? POLYNOMIAL(u, q1_terms) : POLYNOMIAL(u, q0_terms);
    double cosine = order ? difference : sum, sine = order ? -sum : difference;
    return (struct kinds){fma(p, cosine, -q * sine) / root, fma(p, sine, q * cosine) / root};
}

static double near_j0(double x) { return fma(POLYNOMIAL(x * x, j0_terms), x * x, 1); }
static double near_j1(double x) { return x * fma(POLYNOMIAL(x * x, j1_terms), x * x, 0.5); }

double j0(double x) { return fabs(x) > NEAR ? far_bessel(0, fabs(x)).first : near_j0(x); }
double j1(double x) { return fabs(x) > NEAR ? copysign(1, x) * far_bessel(1, fabs(x)).first : near_j1(x); }

double y0(double x) {
    return x > NEAR ? far_bessel(0, x).second : fma(M_2_PI * log(x), near_j0(x), POLYNOMIAL(x * x, y0_terms));
}

double y1(double x) {
    if (x == 0) return -INFINITY;
    if (x > NEAR) return far_bessel(1, x).second;
    return fma(M_2_PI * log(x), near_j1(x), x * POLYNOMIAL(x * x, y1_terms)) - M_2_PI / x;
}

// Stable for the second kind, and for the first up to the order x.
static double recur_upwards(unsigned order, double x, double zeroth, double first) {
    double previous = zeroth, current = order ? first : zeroth;
    for (unsigned k = 1; k < order && isfinite(current); k++) {
        double next = fma(2.0 * k / x, current, -previous);
        previous = current, current = next;
    }
    return current;
}

// Above the order x, each function is the one before times a ratio, and the ratios recur downwards.
static double j_of_positive(unsigned order, double x) {
    unsigned stable = x < order ? (unsigned)x : order;
    if (stable < order && order * log(M_E / 2 * x / order) < -750) return 0;
    double value = recur_upwards(stable, x, j0(x), j1(x)), ratio = 0;
    for (unsigned k = stable < order ? order + 12 + 8 * (unsigned)cbrt(order) : 0; k > stable; k--) {
        ratio = x / fma(-x, ratio, 2.0 * k);
        if (k <= order) value *= ratio;
    }
    return value;
}

static unsigned size_of(int order) { return order < 0 ? -(unsigned)order : (unsigned)order; }

__attribute__((noinline)) double jn(int order, double x) {
    double value = isnan(x) ? x : j_of_positive(size_of(order), fabs(x));
    return order % 2 && (order < 0) == !signbit(x) ? -value : value;
}

__attribute__((noinline)) double yn(int order, double x) {
    double value = recur_upwards(size_of(order), x, y0(x), y1(x));
    return order % 2 && order < 0 ? -value : value;
}

float j0f(float x) { return (float)j0(x); }
float j1f(float x) { return (float)j1(x); }
float y0f(float x) { return (float)y0(x); }
float y1f(float x) { return (float)y1(x); }
float jnf(int order, float x) { return (float)jn(order, x); }
float ynf(int order, float x) { return (float)yn(order, x); }
