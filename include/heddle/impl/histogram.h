// hd_histogram. If the bins fit in shared memory, each block counts there and adds its counts to the result.
#ifndef HEDDLE_IMPL_HISTOGRAM_H
#define HEDDLE_IMPL_HISTOGRAM_H

#include "../atomics.h"
#include "../warps.h"
#include "expression_algorithms.h"
#include "types.h"

// A batch is the loads that a GPU has in flight for each thread.
enum { HD_IMPL_HISTOGRAM_BLOCK = 256, HD_IMPL_HISTOGRAM_BATCH = 4 };

struct hd_impl_tally {
    long blocks, batches; // the second is of each thread
    long shared_bins;     // all of them, or 0
};

#ifndef HEDDLE_SERIAL
// As hd_impl_next_piece, for a work whose first range is the counts. Clears them, and plans each piece's launch.
HD_IMPL_API bool hd_impl_next_tally(struct hd_impl_work *work, struct hd_impl_tally *tally);
#endif

// The bin of an integer of any type, or -1.
#define HD_IMPL_BIN(name, bins, ...)                                                                                   \
    __extension__({                                                                                                    \
        HD_IMPL_COPY(name##_value, (__VA_ARGS__) + 0UL);                                                               \
        HD_IMPL_REQUIRE(HD_IMPL_IS_INTEGER(name##_value),                                                              \
                        "hd_histogram: the bin must be an integer; round it and cast it");                             \
        name##_value < (unsigned long)(bins) ? (long)name##_value : -1;                                                \
    })

#define HD_IMPL_TALLY(name, element, ...)                                                                              \
    HD_IMPL_LAUNCH(name##_grid, name##_tally.blocks, HD_IMPL_HISTOGRAM_BLOCK, name##_tally.shared_bins * 4) {          \
        uint32_t *name##_shared = (uint32_t *)hd_shared_memory();                                                      \
        long name##_thread = hd_thread_idx().x, name##_lanes = hd_warp_size();                                         \
        for (long name##_k = name##_thread; name##_k < name##_tally.shared_bins; name##_k += HD_IMPL_HISTOGRAM_BLOCK)  \
            name##_shared[name##_k] = 0;                                                                               \
        hd_barrier();                                                                                                  \
        long name##_at = (hd_block_idx().x * HD_IMPL_HISTOGRAM_BLOCK + hd_warp_idx() * name##_lanes) *                 \
                         name##_tally.batches * HD_IMPL_HISTOGRAM_BATCH;                                               \
        for (long name##_batch = 0; name##_batch < name##_tally.batches && name##_at < name##_length;                  \
             name##_batch++) {                                                                                         \
            long name##_found[HD_IMPL_HISTOGRAM_BATCH];                                                                \
            for (int name##_k = 0; name##_k < HD_IMPL_HISTOGRAM_BATCH; name##_k++, name##_at += name##_lanes) {        \
                name##_found[name##_k] = -1;                                                                           \
                if (name##_at + hd_lane() >= name##_length) continue;                                                  \
                HD_IMPL_ELEMENT(element, name##_in, name##_at + hd_lane());                                            \
                name##_found[name##_k] = HD_IMPL_BIN(name, name##_bins, __VA_ARGS__);                                  \
            }                                                                                                          \
            for (int name##_k = 0; name##_k < HD_IMPL_HISTOGRAM_BATCH; name##_k++) {                                   \
                if (name##_found[name##_k] < 0) continue;                                                              \
                if (name##_tally.shared_bins) hd_atomic_add(&name##_shared[name##_found[name##_k]], 1);                \
                else hd_atomic_add(&name##_out[name##_found[name##_k]], 1);                                            \
            }                                                                                                          \
        }                                                                                                              \
        hd_barrier();                                                                                                  \
        for (long name##_k = name##_thread; name##_k < name##_tally.shared_bins; name##_k += HD_IMPL_HISTOGRAM_BLOCK)  \
            if (name##_shared[name##_k])                                                                               \
                hd_atomic_add(&name##_out[name##_k], (__typeof__(*name##_out))name##_shared[name##_k]);                \
    }

#define HD_IMPL_TALLY_PIECES(id, x, ...)                                                                               \
    struct hd_impl_tally id##_tally;                                                                                   \
    struct hd_impl_work id##_work = {                                                                                  \
        .name = "hd_histogram",                                                                                        \
        .file = __FILE__,                                                                                              \
        .line = __LINE__,                                                                                              \
        .n = id##_n,                                                                                                   \
        .table_length = id##_bins,                                                                                     \
        .ranges = {HD_IMPL_RANGE(id##_counts, HD_IMPL_TABULATES), HD_IMPL_RANGE(id##_p, HD_IMPL_READS)}};              \
    while (hd_impl_next_tally(&id##_work, &id##_tally)) {                                                              \
        HD_IMPL_PIECE(id##_out, id##_counts, id##_work, 0);                                                            \
        HD_IMPL_PIECE(id##_in, id##_p, id##_work, 1);                                                                  \
        long id##_length = id##_work.count;                                                                            \
        HD_IMPL_TALLY(id, x, __VA_ARGS__)                                                                              \
    }

#define HD_IMPL_HISTOGRAM(name, counts, bins, p, n, x, ...)                                                            \
    __extension__({                                                                                                    \
        HD_IMPL_COPY(name##_counts, counts);                                                                           \
        HD_IMPL_COPY(name##_p, p);                                                                                     \
        long name##_bins = (long)(bins), name##_n = (long)(n);                                                         \
        HD_IMPL_REQUIRE(HD_IMPL_IS_INTEGER(*name##_counts) &&                                                          \
                            (sizeof *name##_counts == 4 || sizeof *name##_counts == 8),                                \
                        "hd_histogram: the counts must be integers of 32 or 64 bits");                                 \
        HD_IMPL_UNLESS_NEGATIVE("hd_histogram", name##_n | name##_bins)                                                \
        HD_IMPL_ON_HOST(HD_IMPL_TALLY_PIECES(name, x, __VA_ARGS__))                                                    \
        else {                                                                                                         \
            HD_IMPL_AS_KERNEL(name);                                                                                   \
            for (long name##_k = 0; name##_k < name##_bins; name##_k++) name##_counts[name##_k] = 0;                   \
            for (long name##_k = 0; name##_k < name##_n; name##_k++) {                                                 \
                HD_IMPL_ELEMENT(x, name##_p, name##_k);                                                                \
                long name##_bin = HD_IMPL_BIN(name, name##_bins, __VA_ARGS__);                                         \
                if (name##_bin >= 0) name##_counts[name##_bin]++;                                                      \
            }                                                                                                          \
        }                                                                                                              \
    })

#endif
