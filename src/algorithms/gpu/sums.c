// One kernel for every width. Narrow elements are first added up within their word.
#include "../sums.h"

#include "packs.h"

uint64_t hd_impl_gpu_sum(const void *p, long n, int bytes, uint64_t flip, int compute_units) {
    struct packs packs = find_packs(p, n, bytes, compute_units);
    pack flips = repeated(flip, bytes);
    uint64_t sum = 0;
    hd_reduce(+, sum) hd_launch(packs.blocks, PACK_BLOCK) {
        uint64_t even = 0, odd = 0;
        for (long at = first_batch(); at < packs.count; at = next_batch(packs, at)) {
            pack batch[PACK_BATCH];
            load_batch(batch, packs, at, flips);
            for (int k = 0; k < PACK_BATCH; k++) {
                pack words = batch[k] ^ flips;
                if (bytes == 1) words = (words & 0xff00ff) + (words >> 8 & 0xff00ff);
                if (bytes <= 2) words = (words & 0xffff) + (words >> 16);
                even += (uint64_t)words[0] + words[2];
                odd += (uint64_t)words[1] + words[3];
            }
        }
        sum += even + (bytes == 8 ? odd << 32 : odd);
        long edge = own_edge(packs, n);
        if (edge >= 0) sum += load_bits(p, edge, bytes) ^ flip;
    }
    return sum;
}
