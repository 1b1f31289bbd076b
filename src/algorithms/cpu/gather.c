#include <heddle.h>
#include <string.h>

#include "../marks.h"

enum { WORDS_PER_TASK = 256 };

static inline void gather_words(struct marks marks, long first, char *to, const char *from, size_t bytes, size_t unit) {
    long words = pieces_of(marks.n, WORD), end = words - first < WORDS_PER_TASK ? words : first + WORDS_PER_TASK;
    to += marks.offsets[first] * bytes;
    for (long word = first; word < end; word++) {
        const char *row = from + word * WORD * bytes;
        for (uint64_t bits = marks.words[word]; bits; bits &= bits - 1, to += bytes)
            hd_impl_move(to, row + __builtin_ctzll(bits) * bytes, bytes, unit);
    }
}

void hd_impl_cpu_gather(struct marks marks, void *to, const void *from, size_t bytes) {
    size_t unit = unit_for(to, from, bytes);
    hd_launch(pieces_of(marks.n, WORDS_PER_TASK * WORD), 1) {
        long first = hd_block_idx().x * WORDS_PER_TASK;
        if (bytes == 1) gather_words(marks, first, to, from, 1, 1);
        else if (bytes == 4 && unit == 4) gather_words(marks, first, to, from, 4, 4);
        else if (bytes == 8 && unit == 8) gather_words(marks, first, to, from, 8, 8);
        else gather_words(marks, first, to, from, bytes, unit);
    }
}
