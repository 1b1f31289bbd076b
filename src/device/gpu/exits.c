// Ways for a thread to leave early. The compiler makes the calls.
#include "device/gpu/entry.h"

void hd_gpu_exit_if(bool finished) {
    if (finished) hd_gpu_exit();
}

// A trap would disable the GPU for the rest of the process, so the thread only exits.
static void fail(uint64_t site, const int64_t *at) {
    struct hd_gpu_channel *channel = hd_gpu_call()->channel;
    if (!__atomic_exchange_n(&channel->is_claimed, 1, __ATOMIC_RELAXED))
        *channel->failure = (struct hd_gpu_failure){
            hd_gpu_call()->kernel, site, {at[0], at[1], at[2], at[3], at[4], at[5], at[6], at[7]}};
    hd_gpu_exit();
}

void hd_gpu_fail_if(bool failed, uint64_t site) {
    if (__builtin_expect(failed, false)) fail(site, hd_gpu_indices());
}

void hd_gpu_refuse_index_if(bool failed, uint64_t site, long label, long dimension, long index, long lower,
                            long extent) {
    if (__builtin_expect(failed, false))
        fail(site, (int64_t[HD_MAX_DIMENSIONS]){label, dimension, index, lower, extent});
}
