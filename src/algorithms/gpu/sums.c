// Adds up integers in packs, with one kernel for every width.
#include "../sums.h"

#include "packs.h"

// Narrow elements are first added up within their word.
static uint64_t sum_pack(pack words, int bytes) {
    if (bytes == 8) return ((uint64_t)words[1] << 32 | words[0]) + ((uint64_t)words[3] << 32 | words[2]);
    if (bytes == 4) return (uint64_t)words[0] + words[1] + words[2] + words[3];
    words = bytes == 1 ? (words & 0xff00ff) + (words >> 8 & 0xff00ff) : (words & 0xffff) + (words >> 16);
    uint32_t sum = words[0] + words[1] + words[2] + words[3];
    return bytes == 1 ? (sum & 0xffff) + (sum >> 16) : sum;
}

static uint64_t sum_packs(struct packs packs, pack flips, int bytes) {
    uint64_t sum = 0;
    long at = first_batch();
    for (; is_whole_batch(packs, at); at = next_batch(packs, at)) {
        pack batch[PACK_BATCH];
        load_batch(batch, packs, at);
        for (int k = 0; k < PACK_BATCH; k++) sum += sum_pack(batch[k] ^ flips, bytes);
    }
#pragma clang loop unroll(disable)
    for (; at < packs.count; at += PACK_BLOCK) sum += sum_pack(packs.start[at] ^ flips, bytes);
    return sum;
}

uint64_t hd_impl_gpu_sum(const void *p, long n, int bytes, uint64_t flip, int compute_units) {
    struct packs packs = find_packs(p, n, bytes, compute_units);
    pack flips = repeated(flip, bytes);
    uint64_t sum = 0;
    hd_reduce(+, sum) hd_launch(packs.blocks, PACK_BLOCK) {
        sum += BY_WIDTH(bytes, sum_packs, packs, flips);
        long edge = own_edge(packs, n);
        if (edge >= 0) sum += load_bits(p, edge, bytes) ^ flip;
    }
    return sum;
}
