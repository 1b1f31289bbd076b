// Random numbers without state: each is a function of a seed, a stream and an index, and has the same bits on the host
// and on every device. The functions work anywhere, never wait and cannot fail. With the same arguments they all draw
// on the same words, so numbers that should be independent need different streams or indices.
#ifndef HEDDLE_RANDOM_H
#define HEDDLE_RANDOM_H

#include "impl/normal.h"

// What hd_random_words gives.
typedef struct hd_words {
    uint32_t word[4];
} hd_words;

// 128 random bits: Philox4x32-10 with the key `seed` and the counter `index`, `stream`, low words first.
HD_IMPL_INLINE hd_words hd_random_words(uint64_t seed, uint64_t stream, uint64_t index) {
    uint32_t a = (uint32_t)index, b = (uint32_t)(index >> 32), c = (uint32_t)stream, d = (uint32_t)(stream >> 32);
    for (uint32_t k = 0; k < 10; k++) {
        uint64_t first = a * UINT64_C(0xD2511F53), second = c * UINT64_C(0xCD9E8D57);
        a = (uint32_t)(second >> 32) ^ b ^ ((uint32_t)seed + k * 0x9E3779B9U);
        c = (uint32_t)(first >> 32) ^ d ^ ((uint32_t)(seed >> 32) + k * 0xBB67AE85U);
        b = (uint32_t)second;
        d = (uint32_t)first;
    }
    hd_words words = {{a, b, c, d}};
    return words;
}

// The first 64 of those bits.
HD_IMPL_INLINE uint64_t hd_random_bits(uint64_t seed, uint64_t stream, uint64_t index) {
    hd_words words = hd_random_words(seed, stream, index);
    return (uint64_t)words.word[1] << 32 | words.word[0];
}

// Uniform in [0, 1): the highest 53 or 24 bits of hd_random_bits, as a fraction.
HD_IMPL_INLINE double hd_random_uniform(uint64_t seed, uint64_t stream, uint64_t index) {
    hd_words words = hd_random_words(seed, stream, index);
    // In two exact parts, because few processors convert vectors of 64-bit integers.
    return (double)words.word[1] * HD_IMPL_TWO_TO_MINUS(double, 32) +
           (double)(words.word[0] >> 11) * HD_IMPL_TWO_TO_MINUS(double, 53);
}

HD_IMPL_INLINE float hd_random_uniformf(uint64_t seed, uint64_t stream, uint64_t index) {
    hd_words words = hd_random_words(seed, stream, index);
    return (float)(words.word[1] >> 8) * HD_IMPL_TWO_TO_MINUS(float, 24);
}

// Normal, with mean 0 and variance 1, and within 9.5 of the mean. These two need libm.
HD_IMPL_INLINE double hd_random_normal(uint64_t seed, uint64_t stream, uint64_t index) {
    hd_words words = hd_random_words(seed, stream, index);
    return hd_impl_normal_double(words.word);
}

HD_IMPL_INLINE float hd_random_normalf(uint64_t seed, uint64_t stream, uint64_t index) {
    hd_words words = hd_random_words(seed, stream, index);
    return hd_impl_normal_float(words.word);
}

#endif
