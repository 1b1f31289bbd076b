#include "marks.h"

#include <heddle.h>

enum { BLOCK = 128, WORDS_PER_BLOCK = 32 };

bool hd_impl_new_marks(struct hd_impl_work *work, struct marks *marks) {
    long words = pieces_of(work->count, HD_IMPL_TILE) * (HD_IMPL_TILE / WORD);
    marks->words = hd_impl_temporary(work, words * sizeof(uint64_t) + offsets_bytes(words + 1));
    if (!marks->words) return false;
    marks->offsets = (long *)marks->words + words;
    marks->n = work->count;
    return true;
}

void hd_impl_count_marks(const struct hd_impl_work *work, struct marks *marks) {
    const hd_impl_any64 *words = marks->words;
    long *offsets = marks->offsets, count = pieces_of(marks->n, WORD);
    hd_for(k, count + 1) offsets[k] = k < count ? __builtin_popcountll(words[k]) : 0;
    hd_impl_make_offsets(work, offsets, count + 1);
    marks->count = 0;
    hd_impl_memcpy(&marks->count, offsets + count, sizeof(long), work->file, work->line);
}

static inline bool reals_differ(const void *p, long i, long j, int bytes) {
    if (bytes == sizeof(float)) return ((const float *)p)[i] != ((const float *)p)[j];
    uint64_t a = load_bits(p, i, 8), b = load_bits(p, j, 8);
    return rank_of_real(a) != rank_of_real(b) || is_nan(a);
}

static inline bool differs_from_last(const void *p, long index, int type) {
    int bytes = part_bytes(type);
    if (type_class(type) == HD_IMPL_COMPLEX)
        return reals_differ(p, 2 * index, 2 * index - 2, bytes) || reals_differ(p, 2 * index + 1, 2 * index - 1, bytes);
    if (type_class(type) == HD_IMPL_REAL) return reals_differ(p, index, index - 1, bytes);
    if (bytes == 4) return ((const uint32_t *)p)[index] != ((const uint32_t *)p)[index - 1];
    return load_bits(p, index, bytes) != load_bits(p, index - 1, bytes);
}

bool hd_impl_mark_runs(struct hd_impl_work *work, struct marks *marks, const void *p, int type) {
    if (!hd_impl_new_marks(work, marks)) return false;
    hd_impl_any64 *words = marks->words;
    long n = marks->n;
    // The host's warp size is the one that the program pinned, which need not be this kernel's.
    hd_launch(pieces_of(n, WORDS_PER_BLOCK * WORD), BLOCK) {
        long end = (hd_block_idx().x + 1) * WORDS_PER_BLOCK, step = BLOCK / hd_warp_size();
        for (long word = end - WORDS_PER_BLOCK + hd_warp_idx(); word < end && word * WORD < n; word += step) {
            uint64_t bits = word == 0;
            for (int bit = 0; bit < WORD; bit += hd_warp_size()) {
                long index = word * WORD + bit + hd_lane();
                bits |= hd_ballot(index > 0 && index < n && differs_from_last(p, index, type)) << bit;
            }
            if (hd_lane() == 0) words[word] = bits;
        }
    }
    hd_impl_count_marks(work, marks);
    return true;
}
