// Selection by marks: a bit for each element, and for each word of them the number of marks before it.
#pragma once

#include <heddle/impl/moves.h>

#include "scans.h"

enum { WORD = 64 };

struct marks {
    hd_impl_any64 *words;
    long *offsets; // one more than there are words
    long n, count; // of elements, and of those that are marked
};

// The widest unit for hd_impl_move between two arrays.
static inline size_t unit_for(const void *a, const void *b, size_t bytes) {
    size_t bits = (uintptr_t)a | (uintptr_t)b | bytes | 8;
    return bits & -bits;
}

// Each of these fails as hd_impl_temporary does. This one has room for whole tiles of the piece.
HIDDEN bool hd_impl_new_marks(struct hd_impl_work *work, struct marks *marks);
// Marks the first of each run of equal elements, and counts them.
HIDDEN bool hd_impl_mark_runs(struct hd_impl_work *work, struct marks *marks, const void *p, int type);

// Sets the offsets and the count. Waits.
HIDDEN void hd_impl_count_marks(const struct hd_impl_work *work, struct marks *marks);

// Copies the marked elements, in order, to memory apart from them.
HIDDEN void hd_impl_cpu_gather(struct marks marks, void *to, const void *from, size_t bytes);
HIDDEN void hd_impl_gpu_gather(struct marks marks, void *to, const void *from, size_t bytes);

static inline void gather(const struct hd_impl_work *work, struct marks marks, void *to, const void *from,
                          size_t bytes) {
    (work->is_on_cpu ? hd_impl_cpu_gather : hd_impl_gpu_gather)(marks, to, from, bytes);
}
