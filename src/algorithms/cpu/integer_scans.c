// A scan of integers goes in rounds, with a chunk for each thread. While a thread scans one chunk it adds up its next,
// which is then still in its cache, so memory is read once. A launch on the CPU is done when it returns.
#include <heddle.h>

#include "../scans.h"

enum {
    LANES = 32,
    MOST_TASKS = 256,
    CHUNK_BYTES = 128 << 10,
    LEAST_SHARED = 32 << 10, // elements; one thread scans fewer before two have added them up
};

struct task {
    uint64_t carry, sum_ahead;
};

// Task t scans the chunk from `first + t * chunk`, and adds up the one from `ahead + t * chunk`. Both stop at `end`.
struct round {
    struct task *tasks;
    long count, chunk, first, ahead, end;
};

static inline long length_from(struct round round, long start) {
    return round.end - start < round.chunk ? round.end - start : round.chunk;
}

#define DEFINE_ROUND(name, T, from_type, to_bytes)                                                                     \
    static void name(struct scan scan, struct round round) {                                                           \
        hd_launch(round.count, LANES) {                                                                                \
            long number = hd_block_idx().x, lane = hd_lane();                                                          \
            long first = round.first + number * round.chunk, length = length_from(round, first);                       \
            long ahead = round.ahead + number * round.chunk, length_ahead = length_from(round, ahead);                 \
            T carry = (T)round.tasks[number].carry, sum_ahead = 0, own_part = scan.is_exclusive ? ~(T)0 : 0;           \
            for (long k = 0; k < length || k < length_ahead; k += LANES) {                                             \
                if (k < length_ahead) sum_ahead += (T)load_integer(scan.from, ahead + k + lane, from_type);            \
                if (k >= length) continue;                                                                             \
                T x = (T)load_integer(scan.from, first + k + lane, from_type), sum = hd_warp_inclusive_scan(+, x);     \
                store_bits(scan.to, first + k + lane, to_bytes, carry + sum - (x & own_part));                         \
                carry += hd_shfl(sum, LANES - 1);                                                                      \
            }                                                                                                          \
            struct task done = {carry, hd_warp_reduce(+, sum_ahead)};                                                  \
            if (lane == 0) round.tasks[number] = done;                                                                 \
        }                                                                                                              \
    }

DEFINE_ROUND(round32, uint32_t, HD_IMPL_CODE(HD_IMPL_UNSIGNED, 4), 4)
DEFINE_ROUND(round64, uint64_t, HD_IMPL_CODE(HD_IMPL_UNSIGNED, 8), 8)
DEFINE_ROUND(round_of_any, uint64_t, scan.from_type, type_bytes(scan.to_type))

// Gives the total.
static uint64_t scan_whole_vectors(struct scan scan, long end, int threads) {
    void (*run)(struct scan, struct round) = is_scan_of(scan, 4)   ? round32
                                             : is_scan_of(scan, 8) ? round64
                                                                   : round_of_any;
    struct task tasks[MOST_TASKS];
    if (threads == 1 || end < LEAST_SHARED) {
        tasks[0].carry = 0;
        run(scan, (struct round){tasks, 1, end, 0, end, end});
        return tasks[0].carry;
    }
    long count = threads < MOST_TASKS ? threads : MOST_TASKS, chunk = CHUNK_BYTES / type_bytes(scan.from_type);
    if (chunk * count > end) chunk = pieces_of(end, count * LANES) * LANES;
    for (long t = 0; t < count; t++) tasks[t].carry = 0;
    run(scan, (struct round){tasks, count, chunk, end, 0, end});
    uint64_t total = 0;
    for (long first = 0; first < end; first += count * chunk) {
        for (long t = 0; t < count; t++) {
            tasks[t].carry = total;
            total += tasks[t].sum_ahead;
        }
        run(scan, (struct round){tasks, count, chunk, first, first + count * chunk, end});
    }
    return total;
}

void hd_impl_cpu_scan_integers(struct scan scan, int threads) {
    long end = scan.n / LANES * LANES;
    uint64_t sum = end ? scan_whole_vectors(scan, end, threads) : 0;
    for (long k = end; k < scan.n; k++) {
        uint64_t before = sum;
        sum += load_integer(scan.from, k, scan.from_type);
        store_bits(scan.to, k, type_bytes(scan.to_type), scan.is_exclusive ? before : sum);
    }
}
