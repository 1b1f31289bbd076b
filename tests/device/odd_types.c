// Integers of unusual widths, and the built-in functions for which a target may have no instruction.
#include <math.h>

#include "device.h"

__extension__ typedef unsigned _BitInt(100) u100;
__extension__ typedef _BitInt(100) s100;
__extension__ typedef _BitInt(37) s37;

static uint64_t mix(uint64_t hash, unsigned __int128 value) {
    return scramble(scramble(hash ^ (uint64_t)value) ^ (uint64_t)(value >> 64));
}

static uint64_t widths(long i) {
    u100 a = (u100)scramble(i) << 40 ^ scramble(i + 1), b = a * a >> i % 97 | 1;
    s100 c = (s100)(a ^ b << 3);
    s37 d = (s37)scramble(i + 2), e = (s37)(scramble(i + 3) >> 44) + 2;
    uint64_t hash = mix(mix(a + b, a - b), a << i % 100);
    hash = mix(mix(hash, a / b), c % (s100)(b >> 1 | 1));
    hash = mix(mix(hash, c >> i % 100), (c < (s100)a) + 2 * (a <= b));
    return mix(mix(hash, d / e), (d >> i % 37) + (d < e) + (long)(float)d);
}

static uint64_t bits(long i) {
    uint64_t a = scramble(i) >> i % 64, b = scramble(i + 1) >> i % 7 * 9;
    long product, sum;
    short difference;
    int overflows = __builtin_mul_overflow((long)a, -(long)(b >> 1), &product) +
                    2 * __builtin_add_overflow((long)(a << i % 64), (long)b, &sum) +
                    4 * __builtin_sub_overflow((short)a, (short)b, &difference);
    uint64_t hash = mix(mix(mix(overflows, product), sum), difference);
    hash = mix(mix(hash, __builtin_bswap64(a)), __builtin_bitreverse16((uint16_t)b));
    hash = mix(mix(hash, __builtin_rotateleft64(a, b)), __builtin_rotateright16((uint16_t)a, (uint16_t)i));
    hash = mix(hash, __builtin_elementwise_add_sat((int)a, (int)b));
    hash = mix(hash, __builtin_elementwise_sub_sat(a, b));
    u100 wide = (u100)a << i % 36;
    hash = mix(mix(hash, __builtin_clzg(wide, 100)), __builtin_ctzg(wide, 100));
    return mix(mix(hash, __builtin_popcountg(wide)), __builtin_clzg((unsigned char)b, 8));
}

static int classes(long i) {
    static const float values[] = {0.0f, -0.0f, 1e-40f, -1e-40f, 1, -1, INFINITY, -INFINITY, NAN};
    float x = values[i % 9];
    return __builtin_isfpclass(x, 0x090) + 2 * __builtin_isfpclass(x, 0x10a) + 4 * __builtin_isfpclass(x, 0x225);
}

int main(void) {
    CHECK_VALUES(2000, widths(i));
    CHECK_VALUES(2000, bits(i) + classes(i));
    return verdict();
}
