// The primitives that do not cross lanes.
#include <heddle/impl/primitives.h>

#include "device/cpu/thread.h"

long hd_impl_block_idx(int axis) { return hd_cpu_self()->index[axis]; }
long hd_impl_thread_idx(int axis) { return hd_cpu_self()->index[3 + axis]; }
long hd_impl_block_dim(int axis) { return hd_cpu_self()->block_dim[axis]; }
long hd_impl_grid_dim(int axis) { return hd_cpu_self()->grid_dim[axis]; }
int hd_impl_warp_size(void) { return (int)hd_cpu_self()->warp_size; }
int hd_impl_lane(void) { return (int)(hd_cpu_self()->rank % hd_cpu_self()->warp_size); }
int hd_impl_warp_idx(void) { return (int)(hd_cpu_self()->rank / hd_cpu_self()->warp_size); }
void *hd_impl_shared_memory(void) { return hd_cpu_self()->shared; }

bool hd_impl_folds_words(void) { return true; }

// The system may take a thread off its core for milliseconds.
bool hd_impl_blocks_may_wait(void) { return false; }

void hd_impl_fail_if(bool failed, unsigned kind, const char *text, const char *file, unsigned line) {
    const struct cpu_thread *self = hd_cpu_self();
    const int64_t *at = self->index;
    hd_cpu_fail_if(failed, self->failure, kind, text, file, line, at[0], at[1], at[2], at[3], at[4], at[5], at[6],
                   at[7]);
}

void hd_impl_refuse_index_if(bool failed, const char *file, int line, long label, long dimension, long index,
                             long lower, long extent) {
    hd_cpu_fail_if(failed, hd_cpu_self()->failure, HD_FAILURE_INDEX, "", file, (uint64_t)line, label, dimension, index,
                   lower, extent, 0, 0, 0);
}
