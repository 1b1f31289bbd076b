// The marks that accesses leave on memory, and the races that they show.
#pragma once

#include "order.h"

// A plane holds one mark for each cell. Each kind of access has two: the first mark that is not ordered before the
// later ones, and the latest of those. A plane is made when it is first needed.
enum { PLANES = 2 * HD_CHECK_ACCESSES };

struct shadow {
    size_t bytes;
    int shift; // a cell has 2^shift bytes: as many as no access has yet cut
    uint64_t *planes[PLANES];
    unsigned made, in_use; // masks of planes; those in use hold marks of the kernel that started at `kernel_start`
    uint64_t kernel_start;
    bool is_shared; // so marks count only within a block
};

struct race {
    uint64_t mark; // 0 if there is none
    size_t offset;
};

// Comes before a kernel's accesses to it, any number of times.
void open_shadow(struct shadow *shadow);
void clear_shadow(struct shadow *shadow);

// Marks an access of the running thread, unless it races with an earlier one.
struct race mark_access(struct shadow *shadow, size_t offset, size_t bytes, enum hd_check_access access, uint32_t site);

// Does the same in the most common case: the first write to one cell of memory that the kernel has only written.
static inline bool mark_first_write(struct shadow *shadow, size_t offset, size_t bytes, uint32_t site) {
    if (shadow->in_use != 1U << HD_CHECK_WRITE || bytes != (size_t)1 << shadow->shift || offset & (bytes - 1))
        return false;
    uint64_t *cell = &shadow->planes[HD_CHECK_WRITE][offset >> shadow->shift];
    if (*cell >= moment.kernel_start) return false;
    *cell = moment.own | site;
    return true;
}
