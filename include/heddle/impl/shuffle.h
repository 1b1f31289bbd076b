// Shuffles of any type and segment width, from shuffles of words across a whole warp.
#ifndef HEDDLE_IMPL_SHUFFLE_H
#define HEDDLE_IMPL_SHUFFLE_H

#include "primitives.h"

HD_IMPL_INLINE unsigned hd_impl_segment(unsigned long width, const char *refusal, const char *file, int line) {
    unsigned lanes = (unsigned)hd_impl_warp_size();
    if (width == 0 || width > lanes) return lanes;
    if (width & (width - 1)) hd_impl_invalid(refusal, file, line);
    return (unsigned)width;
}

HD_IMPL_INLINE unsigned hd_impl_lane_at(unsigned lane, unsigned long source, unsigned width) {
    return (lane & ~(width - 1)) + ((unsigned)source & (width - 1));
}

HD_IMPL_INLINE unsigned hd_impl_lane_below(unsigned lane, unsigned long distance, unsigned width) {
    return distance <= (lane & (width - 1)) ? lane - (unsigned)distance : lane;
}

HD_IMPL_INLINE unsigned hd_impl_lane_above(unsigned lane, unsigned long distance, unsigned width) {
    return distance <= (~lane & (width - 1)) ? lane + (unsigned)distance : lane;
}

HD_IMPL_INLINE unsigned hd_impl_lane_flipped(unsigned lane, unsigned long bits, unsigned width) {
    return (lane ^ bits) <= (lane | (width - 1)) ? lane ^ (unsigned)bits : lane;
}

HD_IMPL_INLINE void hd_impl_shuffle_bytes(void *value, size_t bytes, size_t alignment, unsigned lane) {
    size_t word_bytes = alignment >= 8 ? 8 : 4;
    for (size_t done = 0; done < bytes; done += word_bytes) {
        char *at = (char *)value + done;
        if (word_bytes == 8) {
            uint64_t word;
            __builtin_memcpy(&word, at, 8);
            word = hd_impl_shuffle64(word, (int)lane);
            __builtin_memcpy(at, &word, 8);
        } else {
            size_t used = bytes - done < 4 ? bytes - done : 4;
            uint32_t word = 0;
            __builtin_memcpy(&word, at, used);
            word = hd_impl_shuffle32(word, (int)lane);
            __builtin_memcpy(at, &word, used);
        }
    }
}

#define HD_IMPL_SHUFFLE(source, ...)                                                                                   \
    HD_IMPL_NAMED(HD_IMPL_FOURTH(__VA_ARGS__, HD_IMPL_SHUFFLE3, HD_IMPL_SHUFFLE2, HD_IMPL_SHUFFLE2, ~), source,        \
                  __VA_ARGS__)
#define HD_IMPL_SHUFFLE2(name, source, value, n) HD_IMPL_SHUFFLE3(name, source, value, n, 0)
#define HD_IMPL_SHUFFLE3(name, source, value, n, width)                                                                \
    __extension__({                                                                                                    \
        HD_IMPL_COPY(name, value);                                                                                     \
        hd_impl_shuffle_bytes(&name, sizeof(__typeof__(name)), __alignof__(name),                                      \
                              source((unsigned)hd_impl_lane(), (unsigned long)(n),                                     \
                                     hd_impl_segment((unsigned long)(width),                                           \
                                                     "the width of a shuffle must be a power of two", HD_IMPL_HERE))); \
        name;                                                                                                          \
    })

#endif
