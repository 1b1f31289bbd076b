// The primitives of the check target. Those that cross lanes leave their operands for the runtime, and stop.
#include <heddle/impl/primitives.h>

#include "abi/check.h"

// The check target gives these two their meanings.
struct hd_check_thread *hd_check_self(void);
void hd_check_stop(void);

long hd_impl_block_idx(int axis) { return hd_check_self()->index[axis]; }
long hd_impl_thread_idx(int axis) { return hd_check_self()->index[3 + axis]; }
long hd_impl_block_dim(int axis) { return hd_check_self()->space->block[axis]; }
long hd_impl_grid_dim(int axis) { return hd_check_self()->space->grid[axis]; }
int hd_impl_warp_size(void) { return (int)hd_check_self()->warp_size; }
int hd_impl_lane(void) { return (int)(hd_check_self()->rank & (hd_check_self()->warp_size - 1)); }
int hd_impl_warp_idx(void) { return (int)((unsigned)hd_check_self()->rank / (unsigned)hd_check_self()->warp_size); }
void *hd_impl_shared_memory(void) { return hd_check_self()->shared; }
bool hd_impl_blocks_may_wait(void) { return true; }

static void stop_at(enum hd_check_call call) {
    hd_check_self()->call = call;
    hd_check_stop();
}

static uint64_t exchange(enum hd_check_call call, uint64_t value) {
    hd_check_self()->value = value;
    stop_at(call);
    return hd_check_self()->value;
}

uint64_t hd_impl_shuffle64(uint64_t value, int lane) {
    hd_check_self()->source_lane = (unsigned)lane;
    return exchange(HD_CHECK_SHUFFLE, value);
}

uint32_t hd_impl_shuffle32(uint32_t value, int lane) { return (uint32_t)hd_impl_shuffle64(value, lane); }
uint64_t hd_impl_ballot(bool vote) { return exchange(HD_CHECK_BALLOT, vote); }
void hd_impl_warp_sync(void) { stop_at(HD_CHECK_WARP_SYNC); }
void hd_impl_barrier(void) { stop_at(HD_CHECK_BARRIER); }

void hd_impl_fail_if(bool failed, unsigned kind, const char *text, const char *file, unsigned line) {
    hd_impl_check_fail_if(failed, kind, text, file, line);
}

void hd_impl_refuse_index_if(bool failed, const char *file, int line, long label, long dimension, long index,
                             long lower, long extent) {
    hd_impl_check_refuse_index_if(failed, file, (uint32_t)line, label, dimension, index, lower, extent);
}
