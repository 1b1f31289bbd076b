// Integer arithmetic of every width, and the bit builtins.
#include "device.h"

__extension__ typedef __int128 wide;
__extension__ typedef unsigned __int128 unsigned_wide;

enum { N = 500, RESULTS = 40 };

// Any magnitude, with 0 and all ones among the first few.
static uint64_t operand(long k) { return k % 50 < 2 ? (uint64_t)-(k % 50) : scramble(k) >> scramble(~k) % 64; }

static void bit_builtins(long *out, uint64_t a, uint64_t b) {
    unsigned word = (unsigned)a;
    *out++ = __builtin_popcount(word) + 100 * __builtin_popcountl(a);
    *out++ = __builtin_parity(word) + 2 * __builtin_parityll(a);
    *out++ = __builtin_ffs((int)word) + 100 * __builtin_ffsl((long)a);
    *out++ = word ? __builtin_clz(word) + 100 * __builtin_ctz(word) : -1;
    *out++ = a ? __builtin_clzll(a) + 100 * __builtin_ctzll(a) : -1;
    *out++ = __builtin_clrsb((int)word) + 100 * __builtin_clrsbl((long)a);
    *out++ = __builtin_bswap16((uint16_t)a) + ((long)__builtin_bswap32(word) << 16);
    *out++ = (long)__builtin_bswap64(a);
    *out++ = (long)(a << (b & 63) | a >> (-b & 63));
    *out++ = word >> (b & 31) | word << (-b & 31);
    *out++ = __builtin_expect(a > b, 0) + abs((int)(word | 1));
    *out++ = labs((long)(a | 1)) / 2 + llabs((long long)(b | 1)) / 2;
#ifdef __clang__
    *out++ = (long)(__builtin_bitreverse64(a) ^ __builtin_bitreverse8((uint8_t)b));
    *out++ = __builtin_rotateleft16((uint16_t)a, (uint16_t)b);
#endif
    int narrow;
    unsigned long product;
    *out++ = __builtin_add_overflow((int)word, (int)b, &narrow);
    *out++ = narrow;
    *out++ = __builtin_mul_overflow(a, b, &product);
    *out++ = (long)product;
    long result;
    *out++ = __builtin_mul_overflow((long)a, (long)b, &result) ? 0 : result;
    *out = __builtin_sub_overflow(a, (long)b, &result) ? 0 : result;
}

static void narrow_arithmetic(long *out, uint64_t a, uint64_t b) {
    signed char tiny = (signed char)a, other = (signed char)(b | 1);
    unsigned char byte = (unsigned char)a, amount = b % 8;
    short half = (short)a;
    *out++ = (signed char)(tiny * other);
    *out++ = (signed char)(tiny / other) * 1000L + tiny % other;
    *out++ = (unsigned char)(byte << amount) * 1000L + (signed char)(tiny >> amount);
    *out++ = byte + (unsigned char)b > 255 ? 255 : byte + (unsigned char)b;
    *out++ = (byte + (unsigned char)b + 1) / 2;
    *out++ = half * (short)b >> 16;
    *out++ = half / 7 + half % 16 * 100000L;
    *out++ = (int)a / -8 + (long)((unsigned)a / 10);
    *out++ = (long)a / 1000003 + (long)a % 4096;
    *out++ = (long)(a / (b | 1) ^ a % (b | 1));
    *out++ = (long)(a | 1) / (long)(b | 1) + ((int)a | 1) % ((int)b | 1);
    *out++ = (unsigned)a / ((unsigned)b | 1);
    *out++ = (long)a >> b % 64;
    *out = (tiny < other) + 2 * (byte < (unsigned char)b) + 4 * (a < b) + 8 * ((long)a < (long)b);
}

static long *store_wide(long *out, unsigned_wide value) {
    out[0] = (long)value;
    out[1] = (long)(value >> 64);
    return out + 2;
}

static void wide_arithmetic(long *out, uint64_t a, uint64_t b, wide captured) {
    unsigned_wide product = (unsigned_wide)a * b, joined = (unsigned_wide)b << 64 | a;
    out = store_wide(out, product);
    out = store_wide(out, (wide)(long)a * (long)b);
    out = store_wide(out, joined + product - captured);
    out = store_wide(out, joined * joined);
    out = store_wide(out, joined << a % 128 ^ (wide)joined >> b % 128);
    out = store_wide(out, joined / (product | 1));
    out = store_wide(out, product % (b | 1));
    out = store_wide(out, captured / (wide)(long)(a | 1) + captured % (wide)(long)(b | 1));
    out = store_wide(out, (wide)((double)(wide)(product >> 2) * -0.5));
    *out = (joined < product) + 2 * ((wide)joined < captured);
}

int main(void) {
    wide captured = -((wide)12345 << 80);
    CHECK_WRITES(long, N *RESULTS, N, bit_builtins(out + i * RESULTS, operand(i), operand(i / 2 + 1000)));
    CHECK_WRITES(long, N *RESULTS, N, narrow_arithmetic(out + i * RESULTS, operand(i), operand(i / 2 + 1000)));
    CHECK_WRITES(long, N *RESULTS, N, wide_arithmetic(out + i * RESULTS, operand(i), operand(i / 2 + 1000), captured));
    return verdict();
}
