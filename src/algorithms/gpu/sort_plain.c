// A radix sort in one thread, for a device that acts out its threads in turn: there, ranking by ballots only costs.
#include <heddle.h>

#include "../sorts.h"

enum { DIGIT_BITS = 8, DIGITS = 1 << DIGIT_BITS };

DEFINE_RANK(rank_of_narrow, uint32_t)
DEFINE_RANK(rank_of_wide, uint64_t)

static unsigned digit_of(struct sort sort, uint64_t bits, int shift) {
    uint64_t rank = sort.key_bytes == 8 ? rank_of_wide(bits, 8, sort.is_real, sort.zero)
                                        : rank_of_narrow((uint32_t)bits, 4, sort.is_real, (uint32_t)sort.zero);
    return (rank >> shift) % DIGITS;
}

static void distribute(struct sort sort, struct columns to, struct columns from, int shift) {
    hd_launch(1, 1) {
        long places[DIGITS] = {0};
        for (long k = 0; k < sort.n; k++) places[digit_of(sort, load_bits(from.keys, k, sort.key_bytes), shift)]++;
        for (long digit = DIGITS - 1, end = sort.n; digit >= 0; digit--) places[digit] = end -= places[digit];
        for (long k = 0; k < sort.n; k++) {
            uint64_t bits = load_bits(from.keys, k, sort.key_bytes);
            long place = places[digit_of(sort, bits, shift)]++;
            store_bits(to.keys, place, sort.key_bytes, bits);
            if (sort.value_bytes) move_value(sort, to, place, from, k);
        }
    }
}

void hd_impl_gpu_sort_plainly(struct hd_impl_work *work, struct sort sort) {
    for (int byte = 0; byte < sort.key_bytes; byte++)
        distribute(sort, byte % 2 ? sort.home : sort.spare, byte % 2 ? sort.spare : sort.home, byte * DIGIT_BITS);
    if (sort.key_bytes % 2) hd_impl_bring_home(work, sort, 0, sort.n);
}
