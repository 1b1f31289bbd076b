// hd_min_element and hd_max_element. Both look for the least of unsigned keys, so the kernels know only a width.
#include <heddle.h>

#include "elements.h"

enum {
    BLOCK = 128,
    STEPS = 128, // elements of each thread. A warp's are consecutive, so that a CPU streams through memory
    BATCH = 8,   // loads that a GPU has in flight for each thread
};

struct candidate {
    uint64_t key;
    long index;
};

static struct candidate better(struct candidate a, struct candidate b) {
    return b.key < a.key || (b.key == a.key && b.index < a.index) ? b : a;
}

// `flip` inverts bits of every key. `infinity` is 0 for an integer.
struct key_order {
    uint64_t flip, infinity;
};

// A real number's key counts its magnitude up or down from the middle, so both zeros have one. A NaN's is the greatest.
#define DEFINE_EXTREME(name, T, Key)                                                                                   \
    static Key name##_key(Key bits, Key flip, Key infinity) {                                                          \
        if (sizeof(T) < sizeof(float) || !infinity) return bits ^ flip;                                                \
        Key sign = (Key)sign_bit(sizeof(T)), magnitude = bits & ~sign;                                                 \
        return magnitude > infinity ? (Key) - 1 : (bits & sign ? sign - magnitude : sign + magnitude) ^ flip;          \
    }                                                                                                                  \
                                                                                                                       \
    static long name(const T *p, long n, struct key_order order) {                                                     \
        struct candidate none = {UINT64_MAX, n}, best = none;                                                          \
        Key flip = (Key)order.flip, infinity = (Key)order.infinity;                                                    \
        hd_reduce_with(better, none, best) hd_launch((n - 1) / (BLOCK * STEPS) + 1, BLOCK) {                           \
            long width = hd_warp_size(), start = (hd_block_idx().x * BLOCK + hd_warp_idx() * width) * STEPS;           \
            const T *own = p + start + hd_lane();                                                                      \
            Key least = (Key) - 1, least_step = 0;                                                                     \
            long step = 0;                                                                                             \
            for (; step < STEPS && start + (step + BATCH) * width <= n; step += BATCH) {                               \
                T batch[BATCH];                                                                                        \
                for (int k = 0; k < BATCH; k++) batch[k] = own[(step + k) * width];                                    \
                for (int k = 0; k < BATCH; k++) {                                                                      \
                    Key key = name##_key(batch[k], flip, infinity);                                                    \
                    if (key < least) least = key, least_step = (Key)(step + k);                                        \
                }                                                                                                      \
            }                                                                                                          \
            for (; step < STEPS && start + step * width + hd_lane() < n; step++) {                                     \
                Key key = name##_key(own[step * width], flip, infinity);                                               \
                if (key < least) least = key, least_step = (Key)step;                                                  \
            }                                                                                                          \
            if (step) best = better(best, (struct candidate){least, start + (long)least_step * width + hd_lane()});    \
        }                                                                                                              \
        return best.index;                                                                                             \
    }

DEFINE_EXTREME(least8, uint8_t, uint32_t)
DEFINE_EXTREME(least16, uint16_t, uint32_t)
DEFINE_EXTREME(least32, uint32_t, uint32_t)
DEFINE_EXTREME(least64, uint64_t, uint64_t)

static struct key_order order_of(int type, bool is_greatest) {
    int bytes = type_bytes(type);
    struct key_order order = {is_greatest ? all_bits(bytes) : 0, 0};
    if (type_class(type) == HD_IMPL_SIGNED) order.flip ^= sign_bit(bytes);
    if (type_class(type) == HD_IMPL_REAL) order.infinity = bytes == sizeof(float) ? 0x7f800000 : 0x7ff0000000000000;
    return order;
}

long hd_impl_extreme(bool is_greatest, const void *p, long n, int type, const char *file, int line) {
    const char *name = is_greatest ? "hd_max_element" : "hd_min_element";
    struct key_order order = order_of(type, is_greatest);
    long index = 0;
    HD_IMPL_EACH_PIECE(work, name, file, line, n, HD_IMPL_ANSWERS, {p, type_bytes(type), HD_IMPL_READS}) {
        switch (type_bytes(type)) {
        case 1: index = least8(p, n, order); break;
        case 2: index = least16(p, n, order); break;
        case 4: index = least32(p, n, order); break;
        default: index = least64(p, n, order);
        }
    }
    return index;
}
