// A ballot counts a whole vector's matches at once.
#include "../matches.h"

#include "shares.h"

// A search that meets a match in the streams goes back to find the first.
#define DEFINE_MATCHES(name, T)                                                                                        \
    static struct matches name(const T *p, long n, T mask, T wanted, bool is_search) {                                 \
        long count = 0, first = n;                                                                                     \
        hd_reduce(+, count) hd_reduce(min, first) hd_launch(count_shares(n, sizeof(T)), LANES) {                       \
            long at = share_start(sizeof(T)), end = share_end(n, sizeof(T)), found = 0;                                \
            long length = stream_length(at, end);                                                                      \
            for (long step = 0; step < length && !(is_search && found); step += LANES)                                 \
                for (int k = 0; k < STREAMS; k++)                                                                      \
                    found += hd_mask_count(hd_ballot((T)(p[at + k * length + step + hd_lane()] & mask) == wanted));    \
            if (!is_search || !found) at += STREAMS * length;                                                          \
            for (; at < end; at += LANES) {                                                                            \
                hd_mask lanes = hd_ballot(at + hd_lane() < end && (T)(p[at + hd_lane()] & mask) == wanted);            \
                found += hd_mask_count(lanes);                                                                         \
                if (!is_search || !lanes) continue;                                                                    \
                long index = at + hd_mask_first(lanes);                                                                \
                if (index < first) first = index;                                                                      \
                break;                                                                                                 \
            }                                                                                                          \
            count += hd_lane() == 0 ? found : 0;                                                                       \
        }                                                                                                              \
        return (struct matches){count, first};                                                                         \
    }

DEFINE_MATCHES(match8, uint8_t)
DEFINE_MATCHES(match16, uint16_t)
DEFINE_MATCHES(match32, uint32_t)
DEFINE_MATCHES(match64, uint64_t)

struct matches hd_impl_cpu_matches(const void *p, long n, struct pattern pattern, bool is_search) {
    switch (pattern.bytes) {
    case 1: return match8(p, n, (uint8_t)pattern.mask, (uint8_t)pattern.wanted, is_search);
    case 2: return match16(p, n, (uint16_t)pattern.mask, (uint16_t)pattern.wanted, is_search);
    case 4: return match32(p, n, (uint32_t)pattern.mask, (uint32_t)pattern.wanted, is_search);
    default: return match64(p, n, pattern.mask, pattern.wanted, is_search);
    }
}
