#include <heddle.h>

#include "../marks.h"

void hd_impl_gpu_gather(struct marks marks, void *to, const void *from, size_t bytes) {
    size_t unit = unit_for(to, from, bytes);
    hd_for(i, marks.n) {
        uint64_t word = marks.words[i / WORD], own = UINT64_C(1) << i % WORD;
        long place = marks.offsets[i / WORD] + __builtin_popcountll(word & (own - 1));
        if (word & own) hd_impl_move((char *)to + place * bytes, (const char *)from + i * bytes, bytes, unit);
    }
}
