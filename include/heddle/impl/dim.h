// Extents and bounds, as kernel statements take them.
#ifndef HEDDLE_IMPL_DIM_H
#define HEDDLE_IMPL_DIM_H

#include "base.h"

// An extent or a position in three dimensions.
typedef struct hd_dim3 {
    long x, y, z;
} hd_dim3;

struct hd_impl_grid {
    hd_dim3 grid, block;
    long shared_bytes;
};

// The least long that is not below `value`, so that `i < 2.5` keeps its meaning.
HD_IMPL_INLINE long hd_impl_round_up(double value) {
    if (!(value > -9223372036854775808.0)) return -__LONG_MAX__ - 1;
    if (value >= 9223372036854775808.0) return __LONG_MAX__;
    return (long)value + ((double)(long)value < value);
}

// 8 is the class of real floating types.
#define HD_IMPL_BOUND(value) (__builtin_classify_type(value) == 8 ? hd_impl_round_up((double)(value)) : (long)(value))

#ifdef __cplusplus
#define HD_IMPL_DIM3(x, y, z) (hd_dim3{(long)(x), (long)(y), (long)(z)})
extern "C++" {
HD_IMPL_INLINE hd_dim3 hd_impl_as_dim(hd_dim3 extent) { return extent; }
HD_IMPL_INLINE hd_dim3 hd_impl_as_dim(long extent) { return HD_IMPL_DIM3(extent, 1, 1); }
}
#define HD_IMPL_AS_DIM(extent) hd_impl_as_dim(extent)
#else
#define HD_IMPL_DIM3(x, y, z) ((hd_dim3){(long)(x), (long)(y), (long)(z)})
// No function is called, so that hdcc sees a constant block size.
#define HD_IMPL_AS_DIM(extent)                                                                                         \
    _Generic((extent),                                                                                                 \
        hd_dim3: (extent),                                                                                             \
        default: HD_IMPL_DIM3(_Generic((extent), hd_dim3: 0, default: (extent)), 1, 1))
#endif

#define HD_IMPL_DIM2(x, y) HD_IMPL_DIM3(x, y, 1)
#define HD_IMPL_DIM1(x) HD_IMPL_DIM3(x, 1, 1)

// Gives `range` {next, upper, step} its next value, without overflow at the end of long's range.
HD_IMPL_INLINE bool hd_impl_advance(long *range, long *index) {
    if (range[0] >= range[1]) return false;
    *index = range[0];
    bool more = range[2] == 1 || (unsigned long)range[1] - (unsigned long)range[0] > (unsigned long)range[2];
    range[0] = more ? range[0] + range[2] : range[1];
    return true;
}

#endif
