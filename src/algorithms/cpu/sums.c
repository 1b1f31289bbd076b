// A share is short, so narrow integers add up in lanes of 32 bits.
#include "../sums.h"

#include "shares.h"

#define DEFINE_SUM(name, T, Partial)                                                                                   \
    static uint64_t name(const T *p, long n, T flip) {                                                                 \
        uint64_t sum = 0;                                                                                              \
        hd_reduce(+, sum) hd_launch(count_shares(n, sizeof(T)), LANES) {                                               \
            long at = share_start(sizeof(T)), end = share_end(n, sizeof(T));                                           \
            Partial partial = 0;                                                                                       \
            for (; at + LANES <= end; at += LANES) partial += (T)(p[at + hd_lane()] ^ flip);                           \
            if (at + hd_lane() < end) partial += (T)(p[at + hd_lane()] ^ flip);                                        \
            sum += partial;                                                                                            \
        }                                                                                                              \
        return sum;                                                                                                    \
    }

DEFINE_SUM(sum8, uint8_t, uint32_t)
DEFINE_SUM(sum16, uint16_t, uint32_t)
DEFINE_SUM(sum32, uint32_t, uint64_t)
DEFINE_SUM(sum64, uint64_t, uint64_t)

uint64_t hd_impl_cpu_sum(const void *p, long n, int bytes, uint64_t flip) {
    switch (bytes) {
    case 1: return sum8(p, n, (uint8_t)flip);
    case 2: return sum16(p, n, (uint16_t)flip);
    case 4: return sum32(p, n, (uint32_t)flip);
    default: return sum64(p, n, flip);
    }
}
