// One kernel for every width: it finds the elements of a word that are 0 by a carry into each one's top bit.
#include "../matches.h"

#include "packs.h"

// `low` has all bits of each element but the top one. An element of two words is first folded into one.
static int count_zeros(pack words, uint32_t low, bool are_pairs) {
    if (are_pairs) words = (pack){words[0] | words[1], 1, words[2] | words[3], 1};
    int count = 0;
    for (int k = 0; k < PACK_WORDS; k++) count += __builtin_popcount(~(((words[k] & low) + low) | words[k] | low));
    return count;
}

static bool is_match(const void *p, long index, struct pattern pattern) {
    return (load_bits(p, index, pattern.bytes) & pattern.mask) == pattern.wanted;
}

struct matches hd_impl_gpu_matches(const void *p, long n, struct pattern pattern, bool is_search, int compute_units) {
    int bytes = pattern.bytes, word_part = bytes < 4 ? bytes : 4;
    struct packs packs = find_packs(p, n, bytes, compute_units);
    pack mask = repeated(pattern.mask, bytes), wanted = repeated(pattern.wanted, bytes);
    uint32_t low = repeated(sign_bit(word_part) - 1, word_part)[0];
    long count = 0, first = n, per_pack = (long)sizeof(pack) / bytes;
    hd_reduce(+, count) hd_reduce(min, first) hd_launch(packs.blocks, PACK_BLOCK) {
        long at = first_batch();
        for (; at < packs.count; at = next_batch(packs, at)) {
            pack batch[PACK_BATCH];
            load_batch(batch, packs, at, ~wanted);
            int found = 0;
            for (int k = 0; k < PACK_BATCH; k++) found += count_zeros((batch[k] & mask) ^ wanted, low, bytes == 8);
            count += found;
            if (is_search && found) break;
        }
        if (at < packs.count) {
            long index = packs.head + at * per_pack;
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
