// A share is short, so integers of up to 32 bits add up in lanes of 32 bits.
#include "../sums.h"

#include "shares.h"

// Integers of 32 bits make `partial` wrap. The sum of their upper halves is `upper`, and that of the lower ones is what
// the wrapped sum has beyond it.
#define DEFINE_SUM(name, T, Partial)                                                                                   \
    static void name##_add(T x, Partial *partial, Partial *upper) {                                                    \
        *partial += x;                                                                                                 \
        if (sizeof x == 4) *upper += (Partial)x >> 16;                                                                 \
    }                                                                                                                  \
                                                                                                                       \
    static uint64_t name(const T *p, long n, T flip) {                                                                 \
        uint64_t sum = 0;                                                                                              \
        hd_reduce(+, sum) hd_launch(count_shares(n, sizeof(T)), LANES) {                                               \
            long at = share_start(sizeof(T)), end = share_end(n, sizeof(T)), length = stream_length(at, end);          \
            Partial partial = 0, upper = 0;                                                                            \
            for (long step = 0; step < length; step += LANES)                                                          \
                for (int k = 0; k < STREAMS; k++)                                                                      \
                    name##_add(p[at + k * length + step + hd_lane()] ^ flip, &partial, &upper);                        \
            for (at += STREAMS * length; at < end; at += LANES)                                                        \
                if (at + hd_lane() < end) name##_add(p[at + hd_lane()] ^ flip, &partial, &upper);                      \
            sum += ((uint64_t)upper << 16) + (Partial)(partial - (upper << 16));                                       \
        }                                                                                                              \
        return sum;                                                                                                    \
    }

DEFINE_SUM(sum8, uint8_t, uint32_t)
DEFINE_SUM(sum16, uint16_t, uint32_t)
DEFINE_SUM(sum32, uint32_t, uint32_t)
DEFINE_SUM(sum64, uint64_t, uint64_t)

uint64_t hd_impl_cpu_sum(const void *p, long n, int bytes, uint64_t flip) {
    switch (bytes) {
    case 1: return sum8(p, n, (uint8_t)flip);
    case 2: return sum16(p, n, (uint16_t)flip);
    case 4: return sum32(p, n, (uint32_t)flip);
    default: return sum64(p, n, flip);
    }
}
