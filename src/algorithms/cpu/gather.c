// Copies marked elements: those of 4 or 8 bytes a vector at a time where many are marked, and others one by one.
#include <heddle.h>

#include "../marks.h"

enum { WORDS_PER_TASK = 256, LANES = 8, LEAST_FOR_VECTORS = 6 };

// The positions of the bits of a number below 16, in a hexadecimal digit each.
static const uint32_t positions[16] = {0,   0,    0x1,  0x10,  0x2,  0x20,  0x21,  0x210,
                                       0x3, 0x30, 0x31, 0x310, 0x32, 0x320, 0x321, 0x3210};

// May write up to a vector past the last marked element. An element is `parts` lanes wide.
static inline void gather_by_vectors(hd_impl_any32 *to, const hd_impl_any32 *from, uint64_t bits, unsigned parts) {
    unsigned lane = (unsigned)hd_lane(), step = LANES / parts;
    for (unsigned k = 0; k < WORD / step; k++, bits >>= step) {
        unsigned own = bits % (1U << step), low = own % 16;
        uint32_t picks = positions[low] | (positions[own / 16] + 0x4444) << 4 * __builtin_popcount(low);
        unsigned source = (picks >> lane / parts * 4) * parts + lane % parts;
        to[lane] = hd_shfl(from[k * LANES + lane], source, LANES);
        to += __builtin_popcount(own) * parts;
    }
}

static inline void gather_words(struct marks marks, char *to, const char *from, size_t bytes, size_t unit,
                                bool in_lanes) {
    long first = hd_block_idx().x * WORDS_PER_TASK, words = pieces_of(marks.n, WORD);
    long end = words - first < WORDS_PER_TASK ? words : first + WORDS_PER_TASK, limit = marks.offsets[end];
    for (long word = first; word < end; word++) {
        long place = marks.offsets[word], next = marks.offsets[word + 1];
        const char *row = from + word * WORD * bytes;
        if (in_lanes && next - place >= LEAST_FOR_VECTORS && next + LANES <= limit)
            gather_by_vectors((void *)(to + place * bytes), (const void *)row, marks.words[word], bytes / 4);
        else
            for (uint64_t bits = marks.words[word]; bits; bits &= bits - 1)
                hd_impl_move(to + place++ * bytes, row + __builtin_ctzll(bits) * bytes, bytes, unit);
    }
}

// Outside gather_by_vectors all lanes do the same, which the CPU does once.
void hd_impl_cpu_gather(struct marks marks, void *to, const void *from, size_t bytes) {
    size_t unit = unit_for(to, from, bytes);
    hd_launch(pieces_of(marks.n, WORDS_PER_TASK * WORD), LANES) {
        if (bytes == 1) gather_words(marks, to, from, 1, 1, false);
        else if (bytes == 4 && unit == 4) gather_words(marks, to, from, 4, 4, true);
        else if (bytes == 8 && unit >= 4) gather_words(marks, to, from, 8, 4, true);
        else gather_words(marks, to, from, bytes, unit, false);
    }
}
