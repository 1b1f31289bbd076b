// The host's part of hd_histogram.
#include <heddle.h>

enum {
    BLOCKS_PER_UNIT = 8,
    // A block clears and adds up all its bins, so it should have several elements for each.
    ELEMENTS_PER_BIN = 8,
    // Every GPU has this much shared memory, and room for more than one such block.
    GPU_SHARED_BYTES = 32 << 10,
};

static struct hd_impl_tally plan_tally(const struct hd_impl_work *work) {
    size_t room = work->is_on_cpu ? hd_device_info(hd_current_device())->shared_bytes : GPU_SHARED_BYTES;
    long shared_bins = (size_t)work->table_length <= room / sizeof(uint32_t) ? work->table_length : 0;
    long share = work->count / ((long)work->compute_units * BLOCKS_PER_UNIT);
    if (share < shared_bins * ELEMENTS_PER_BIN) share = shared_bins * ELEMENTS_PER_BIN;
    long block_batch = HD_IMPL_HISTOGRAM_BLOCK * HD_IMPL_HISTOGRAM_BATCH, batches = share / block_batch + 1;
    return (struct hd_impl_tally){(work->count - 1) / (batches * block_batch) + 1, batches, shared_bins};
}

bool hd_impl_next_tally(struct hd_impl_work *work, struct hd_impl_tally *tally) {
    struct hd_impl_range counts = work->ranges[0];
    if (!work->n || !work->table_length) {
        hd_impl_fill(work->name, (void *)counts.start, work->table_length, counts.element_bytes, &(uint64_t){0},
                     work->file, work->line);
        return false;
    }
    // So that a block's counts fit 32 bits.
    work->manner = HD_IMPL_SHORT_PIECES;
    if (!hd_impl_next_piece(work)) return false;
    if (!work->first)
        hd_impl_memset(work->at[0], 0, (size_t)work->table_length * counts.element_bytes, work->file, work->line);
    *tally = plan_tally(work);
    return true;
}
