// Common functions of float, without the tables and divisions that make libclc's several times as long.
#define SINGLE 1
#include "tools.h"

struct sum {
    float head, tail;
};

// log2(1 + f) is 2 atanh(u) / log(2), where u = f / (2 + f).
static struct sum fine_log2(float x) {
    // 2 (atanh(u) - u) / (u^3 log(2)), in u^2
    static const float terms[] = {9.617967e-1f, 5.770788e-1f, 4.1192725e-1f, 3.364908e-1f};
    const float factor = 0x1.715476p+1f, factor_tail = 0x1.4ae0bep-25f;
    float exponent, f = split_near_one(x, &exponent), reciprocal = __estimate_reciprocal(2 + f);
    float u = f * reciprocal, u_tail = fmaf(-u, f, fmaf(-2, u, f)) * reciprocal, square = u * u;
    float head = fmaf(u, factor, exponent), tail = fmaf(u, factor, exponent - head);
    tail = fmaf(u_tail, fmaf(square, factor, factor), tail);
    tail = fmaf(u, fmaf(POLYNOMIAL(square, terms), square, factor_tail), tail);
    float rounded = head + tail;
    return (struct sum){rounded, tail - (rounded - head)};
}

// With a polynomial in place of the estimate, small powers of small integers come out exact.
static float power_of_positive(float x, float y) {
    // (2^r - 1) / r for |r| <= 1/2
    static const float terms[] = {6.931472e-1f, 2.4022648e-1f, 5.5503596e-2f,
                                  9.618506e-3f, 1.3391025e-3f, 1.5326792e-4f};
    struct sum logarithm = fine_log2(x);
    float product = y * logarithm.head, rounded = product + ROUNDER;
    float r = fmaf(y, logarithm.tail, fmaf(y, logarithm.head, ROUNDER - rounded));
    float power = scale_widely(fmaf(POLYNOMIAL(r, terms), r, 1), (int)(bits_of(rounded) - bits_of(ROUNDER)));
    return fabsf(product) < 152 ? power : product < 0 ? 0 : INFINITY;
}

float powf(float x, float y) {
    float size = fabsf(x), power = power_of_positive(size, y);
    if (__builtin_expect(x > 0 && x + fabsf(y) <= FLT_MAX, 1)) return power;
    if (y == 0 || x == 1 || (x == -1 && isinf(y))) return 1;
    if (isnan(x) || isnan(y)) return x + y;
    if (size == 0 || isinf(size)) power = (size == 0) == (y < 0) ? INFINITY : 0;
    else if (x < 0 && y != truncf(y)) return NAN;
    return fabsf(fmaf(-2, truncf(y / 2), y)) == 1 ? copysignf(power, x) : power;
}

float erff(float x) {
    // erf(x) / x - 1, in x^2
    static const float below_one[] = {1.2837917e-1f, -3.761263e-1f,  1.1283618e-1f, -2.6855126e-2f,
                                      5.190734e-3f,  -8.0307614e-4f, 7.920368e-5f};
    // log2(erfc(x)), in x - 1
    static const float to_four[] = {-2.6684167f,   -3.8072214f,    -1.2164017f,  -5.9698768e-2f,
                                    1.3946013e-2f, -2.3766845e-3f, 1.9546544e-4f};
    float size = fabsf(x), far = 1 - __estimate_exp2(POLYNOMIAL(fminf(size, 4) - 1, to_four));
    return size >= 1 ? copysignf(far, x) : fmaf(POLYNOMIAL(x * x, below_one), x, x);
}

float erfcf(float x) {
    // (exp(x^2) erfc(x) / t - 1) / (1 - t), in 1 - t, where t = 2 / (x + 2)
    static const float terms[] = {-1.2567555f,   4.863691e-1f,   2.1328005e-1f,  -1.0969455e-1f, -5.394882e-2f,
                                  -8.824876e-2f, 1.17537566e-1f, -1.4874248e-2f, -1.1597686e-2f};
    float size = fabsf(x) > 10.25f ? 10.25f : fabsf(x), half = size / 2, t = __estimate_reciprocal(half + 1);
    t = fmaf(fmaf(-half, t, 1 - t), t, t);
    float square = size * size, scaled = fmaf(POLYNOMIAL(1 - t, terms), 1 - t, 1) * t;
    float tail = fmaf(scaled, fmaf(-size, size, square), scaled) * expf(-square);
    return x < 0 ? 2 - tail : tail;
}

float atanf(float x) {
    // (atan(x) - x) / x^3 for |x| <= 1, in x^2
    static const float terms[] = {-3.3333167e-1f, 1.9994147e-1f, -1.4214285e-1f, 1.0679223e-1f,
                                  -7.581154e-2f,  4.356009e-2f,  -1.6585084e-2f, 2.975537e-3f};
    float size = fabsf(x), near = size > 1 ? __estimate_reciprocal(size) : size, square = near * near;
    float angle = fmaf(POLYNOMIAL(square, terms) * square, near, near);
    return copysignf(size > 1 ? (float)M_PI_2 - angle : angle, x);
}

float tanhf(float x) {
    // (tanh(x) - x) / x^3 for |x| <= 5/8, in x^2
    static const float terms[] = {-3.3333284e-1f, 1.3331485e-1f, -5.3742997e-2f, 2.0649062e-2f, -5.715443e-3f};
    float size = fabsf(x), square = x * x;
    float far = fmaf(-2, __estimate_reciprocal(__estimate_exp2(size * (float)(2 * M_LOG2E)) + 1), 1);
    return copysignf(size >= 0.625f ? far : fmaf(POLYNOMIAL(square, terms) * square, size, size), x);
}
