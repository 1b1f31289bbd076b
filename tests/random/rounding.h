// Floating-point arithmetic that rounds, as both the model and the generated programs know it. No expression both
// multiplies and adds, so none is fused, and every device must give the same bits.
#pragma once

#include <math.h>
#include <stdint.h>
#include <string.h>

enum { ROUNDING_FORMS = 6 };

#define DEFINE_ROUNDED(name, Bits, Real, suffix, subnormal)                                                            \
    static inline Bits name(int form, int32_t a, int32_t b) {                                                          \
        Real x = (Real)a, y = (Real)(b | 1) * (Real)0.1, product = x * y;                                              \
        Real result = form == 0   ? x / y                                                                              \
                      : form == 1 ? x - sqrt##suffix(fabs##suffix(y))                                                  \
                      : form == 2 ? fma##suffix(x, y, (Real)0.7)                                                       \
                      : form == 3 ? product + (Real)0.7                                                                \
                      : form == 4 ? (Real)(float)((double)(uint32_t)a / 3) + (Real)((int64_t)b * 1000003)              \
                                  : y * (subnormal);                                                                   \
        Bits bits;                                                                                                     \
        memcpy(&bits, &result, sizeof bits);                                                                           \
        return bits;                                                                                                   \
    }
DEFINE_ROUNDED(rounded_u32, uint32_t, float, f, 1e-41f)
DEFINE_ROUNDED(rounded_u64, uint64_t, double, , 1e-312)
