// Ways for a thread to leave early. The compiler makes the calls.
#include "device/gpu/entry.h"

void hd_gpu_exit_if(bool finished) {
    if (finished) hd_gpu_exit();
}

// A trap would disable the GPU for the rest of the process, so the thread only exits.
void hd_gpu_fail_if(bool failed, uint64_t site) {
    if (__builtin_expect(!failed, true)) return;
    struct hd_gpu_channel *channel = hd_gpu_call()->channel;
    if (!__atomic_exchange_n(&channel->is_claimed, 1, __ATOMIC_RELAXED)) {
        const int64_t *at = hd_gpu_indices();
        *channel->failure = (struct hd_gpu_failure){
            hd_gpu_call()->kernel, site, {at[0], at[1], at[2], at[3], at[4], at[5], at[6], at[7]}};
    }
    hd_gpu_exit();
}
