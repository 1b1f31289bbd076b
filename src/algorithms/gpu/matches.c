// Counts or finds in packs, with one kernel for every width.
#include "../matches.h"

#include "packs.h"

// A narrow element is 0 if adding to its lower bits carries nothing into its top one, and that is not set either.
static int count_zeros(pack words, int bytes) {
    if (bytes == 8) return !(words[0] | words[1]) + !(words[2] | words[3]);
    uint32_t low = bytes == 1 ? 0x7f7f7f7f : 0x7fff7fff;
    int count = 0;
    for (int k = 0; k < PACK_WORDS; k++)
        count += bytes == 4 ? !words[k] : __builtin_popcount(~(((words[k] & low) + low) | words[k] | low));
    return count;
}

// `first` is the start of the thread's batch at which a search stopped, or else of its last one.
static struct matches match_packs(struct packs packs, pack mask, pack wanted, bool is_search, int bytes) {
    long count = 0, at = first_batch();
    for (; is_whole_batch(packs, at); at = next_batch(packs, at)) {
        pack batch[PACK_BATCH];
        load_batch(batch, packs, at);
        int found = 0;
        for (int k = 0; k < PACK_BATCH; k++) found += count_zeros((batch[k] & mask) ^ wanted, bytes);
        count += found;
        if (is_search && found) return (struct matches){count, at};
    }
#pragma clang loop unroll(disable)
    for (long k = at; k < packs.count; k += PACK_BLOCK) count += count_zeros((packs.start[k] & mask) ^ wanted, bytes);
    return (struct matches){count, at};
}

static bool is_match(const void *p, long index, struct pattern pattern) {
    return (load_bits(p, index, pattern.bytes) & pattern.mask) == pattern.wanted;
}

struct matches hd_impl_gpu_matches(const void *p, long n, struct pattern pattern, bool is_search, int compute_units) {
    int bytes = pattern.bytes;
    struct packs packs = find_packs(p, n, bytes, compute_units);
    pack mask = repeated(pattern.mask, bytes), wanted = repeated(pattern.wanted, bytes);
    long count = 0, first = n, per_pack = (long)sizeof(pack) / bytes;
    hd_reduce(+, count) hd_reduce(min, first) hd_launch(packs.blocks, PACK_BLOCK) {
        struct matches own = BY_WIDTH(bytes, match_packs, packs, mask, wanted, is_search);
        count += own.count;
        if (is_search && own.count) {
            long index = packs.head + own.first * per_pack;
            for (long k = 1; !is_match(p, index, pattern); k++)
                index += k & (per_pack - 1) ? 1 : 1 + (PACK_BLOCK - 1) * per_pack;
            if (index < first) first = index;
        }
        long edge = own_edge(packs, n);
        if (edge < 0 || !is_match(p, edge, pattern)) continue;
        count++;
        if (edge < first) first = edge;
    }
    return (struct matches){count, first};
}
