// Moving elements of any type, which need not be assignable.
#ifndef HEDDLE_IMPL_MOVES_H
#define HEDDLE_IMPL_MOVES_H

#include "base.h"

typedef uint16_t __attribute__((may_alias)) hd_impl_any16;
typedef uint32_t __attribute__((may_alias)) hd_impl_any32;
typedef uint64_t __attribute__((may_alias)) hd_impl_any64;

// `unit` divides the size and both addresses. A GPU would run memcpy byte by byte, for want of knowing that.
HD_IMPL_INLINE void hd_impl_move(void *to, const void *from, size_t bytes, size_t unit) {
    if (unit >= 8)
        for (size_t k = 0; k < bytes / 8; k++) ((hd_impl_any64 *)to)[k] = ((const hd_impl_any64 *)from)[k];
    else if (unit == 4)
        for (size_t k = 0; k < bytes / 4; k++) ((hd_impl_any32 *)to)[k] = ((const hd_impl_any32 *)from)[k];
    else if (unit == 2)
        for (size_t k = 0; k < bytes / 2; k++) ((hd_impl_any16 *)to)[k] = ((const hd_impl_any16 *)from)[k];
    else
        for (size_t k = 0; k < bytes; k++) ((unsigned char *)to)[k] = ((const unsigned char *)from)[k];
}

HD_IMPL_INLINE void hd_impl_swap(void *a, void *b, size_t bytes, size_t unit) {
    size_t step = unit < 8 ? unit : 8;
    for (size_t k = 0; k < bytes; k += step) {
        uint64_t held = 0;
        hd_impl_move(&held, (char *)a + k, step, step);
        hd_impl_move((char *)a + k, (char *)b + k, step, step);
        hd_impl_move((char *)b + k, &held, step, step);
    }
}

// The size and the alignment of what `p` points to, as two arguments.
#define HD_IMPL_LAYOUT(p) sizeof(__typeof__(*(p))), __alignof__(__typeof__(*(p)))

#endif
