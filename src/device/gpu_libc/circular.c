// sin, cos and tan. libclc's hold the long reduction of huge arguments in line, so only those go there.
#include "tools.h"

// The terms are those of (sin(r) - r) / r^3 and (cos(r) - 1) / r^2 for |r| <= pi/4, in r^2.
#if SINGLE
#define HUGE_ANGLE 1e5f
static const float half_pi[] = {0x1.921fb4p+0f, 0x1.4442d0p-24f, 0x1.846988p-48f};
static const float sine_terms[] = {-1.6666654e-1f, 8.332102e-3f, -1.9506796e-4f};
static const float cosine_terms[] = {-5.e-1f, 4.1666646e-2f, -1.38873e-3f, 2.4430423e-5f};
#else
#define HUGE_ANGLE 1e9
static const double half_pi[] = {0x1.921fb54442d18p+0, 0x1.1a62633145c06p-54, 0x1.c1cd129024e08p-107};
static const double sine_terms[] = {-0.16666666666666666,  0.008333333333330946,   -0.0001984126983675497,
                                    2.755731610068303e-06, -2.505113145542795e-08, 1.591810123027421e-10};
static const double cosine_terms[] = {-0.5,
                                      0.04166666666666664,
                                      -0.0013888888888880767,
                                      2.480158729368715e-05,
                                      -2.755731556415141e-07,
                                      2.0875886390883725e-09,
                                      -1.1367978191553243e-11};
#endif

enum { SINE_TERMS = sizeof sine_terms / sizeof(real) };

struct angle {
    real rest;
    unsigned quarter_turns;
};

static struct angle reduce(real x) {
    real rounded = F(fma)(x, (real)M_2_PI, ROUNDER), whole = rounded - ROUNDER;
    real rest = F(fma)(whole, -half_pi[2], F(fma)(whole, -half_pi[1], F(fma)(whole, -half_pi[0], x)));
    return (struct angle){rest, (unsigned)bits_of(rounded)};
}

// The cube is an fma, whose zero is positive, so that the sine of -0 is -0.
static real near_sine(real r) { return F(fma)(POLYNOMIAL(r * r, sine_terms), F(fma)(r * r, r, 0), r); }
static real near_cosine(real r) { return F(fma)(POLYNOMIAL(r * r, cosine_terms), r * r, 1); }

// On most GPUs double arithmetic costs far more than choosing each term does.
static real near_either(real r, bool is_cosine) {
    if (SINGLE) {
        real sine = near_sine(r), cosine = near_cosine(r);
        return is_cosine ? cosine : sine;
    }
    real square = r * r, sum = is_cosine ? cosine_terms[SINE_TERMS] : 0, first = is_cosine ? 1 : r;
#pragma unroll
    for (int k = SINE_TERMS - 1; k >= 0; k--) {
        real sine_term = sine_terms[k], cosine_term = cosine_terms[k];
        sum = F(fma)(sum, square, is_cosine ? cosine_term : sine_term);
    }
    return F(fma)(sum, F(fma)(square, first, 0), first);
}

static real turned_sine(real x, unsigned more_quarter_turns) {
    struct angle angle = reduce(x);
    unsigned turns = angle.quarter_turns + more_quarter_turns;
    return from_bits(bits_of(near_either(angle.rest, turns & 1)) ^ (word)(turns & 2) << (SIGN_BIT - 1));
}

OUT_OF_LINE static real F(huge_sine)(real x) { return F(__libclc_sin)(x); }
OUT_OF_LINE static real F(huge_cosine)(real x) { return F(__libclc_cos)(x); }
OUT_OF_LINE static real F(huge_tangent)(real x) { return F(__libclc_tan)(x); }

// The usual result is computed before the test, where a sine and a cosine of one angle can share the work.
real F(sin)(real x) {
    real sine = turned_sine(x, 0);
    return F(fabs)(x) > HUGE_ANGLE ? F(huge_sine)(x) : sine;
}

real F(cos)(real x) {
    real cosine = turned_sine(x, 1);
    return F(fabs)(x) > HUGE_ANGLE ? F(huge_cosine)(x) : cosine;
}

real F(tan)(real x) {
    if (F(fabs)(x) > HUGE_ANGLE) return F(huge_tangent)(x);
    struct angle angle = reduce(x);
    real sine = near_sine(angle.rest), cosine = near_cosine(angle.rest);
    bool is_turned = angle.quarter_turns & 1;
    return (is_turned ? -cosine : sine) / (is_turned ? sine : cosine);
}
