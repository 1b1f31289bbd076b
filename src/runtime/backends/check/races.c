#include "races.h"

#include <stdlib.h>

#include "mistakes.h"

enum { LARGEST_SHIFT = 4, LATEST = HD_CHECK_ACCESSES };

#define BOTH_PLANES(access) ((1U | 1U << LATEST) << (access))
#define PLAIN_PLANES (BOTH_PLANES(HD_CHECK_READ) | BOTH_PLANES(HD_CHECK_WRITE))

static const unsigned conflicting_planes[HD_CHECK_ACCESSES] = {
    [HD_CHECK_READ] = BOTH_PLANES(HD_CHECK_WRITE) | BOTH_PLANES(HD_CHECK_ATOMIC_WRITE),
    [HD_CHECK_WRITE] = (1U << PLANES) - 1,
    [HD_CHECK_ATOMIC_READ] = BOTH_PLANES(HD_CHECK_WRITE),
    [HD_CHECK_ATOMIC_WRITE] = PLAIN_PLANES,
};

void open_shadow(struct shadow *shadow) {
    if (!shadow->made) shadow->shift = LARGEST_SHIFT;
    if (shadow->kernel_start != moment.kernel_start) shadow->in_use = 0;
    shadow->kernel_start = moment.kernel_start;
}

void clear_shadow(struct shadow *shadow) {
    for (int plane = 0; plane < PLANES; plane++) free(shadow->planes[plane]);
    *shadow = (struct shadow){.bytes = shadow->bytes, .is_shared = shadow->is_shared};
}

static size_t cell_count(const struct shadow *shadow, int shift) { return (shadow->bytes >> shift) + 1; }

static uint64_t *new_plane(struct shadow *shadow, int shift) {
    uint64_t *plane = calloc(cell_count(shadow, shift), sizeof *plane);
    if (plane) return plane;
    clear_shadow(shadow);
    stop_for_lack_of_memory();
}

static uint64_t *plane_in_use(struct shadow *shadow, int plane) {
    if (!shadow->planes[plane]) shadow->planes[plane] = new_plane(shadow, shadow->shift);
    shadow->made |= 1U << plane;
    shadow->in_use |= 1U << plane;
    return shadow->planes[plane];
}

static void cut_cells(struct shadow *shadow, int shift) {
    for (int plane = 0; plane < PLANES; plane++) {
        uint64_t *old = shadow->planes[plane], *new = shadow->in_use >> plane & 1 ? new_plane(shadow, shift) : NULL;
        for (size_t k = 0; new && k < cell_count(shadow, shift); k++) {
            uint64_t mark = old[k >> (shadow->shift - shift)];
            if (mark >= moment.kernel_start) new[k] = mark;
        }
        shadow->planes[plane] = new;
        free(old);
    }
    shadow->shift = shift;
}

static void synchronise(const struct shadow *shadow, size_t cell, enum hd_check_access access, uint64_t oldest) {
    for (unsigned left = shadow->in_use & BOTH_PLANES(HD_CHECK_ATOMIC_WRITE); left; left &= left - 1) {
        uint64_t mark = shadow->planes[__builtin_ctz(left)][cell];
        if (mark >= oldest) acquire_from(mark);
    }
    if (access == HD_CHECK_ATOMIC_WRITE) publish_fenced();
}

struct race mark_access(struct shadow *shadow, size_t offset, size_t bytes, enum hd_check_access access,
                        uint32_t site) {
    int shift = __builtin_ctzll(offset | bytes);
    if (shift < shadow->shift) cut_cells(shadow, shift);
    uint64_t oldest = shadow->is_shared ? moment.unit_start : moment.kernel_start;
    size_t cell = offset >> shadow->shift, end = (offset + bytes) >> shadow->shift;
    if (access >= HD_CHECK_ATOMIC_READ && moment.has_fences) synchronise(shadow, cell, access, oldest);
    unsigned conflicting = shadow->in_use & conflicting_planes[access];
    for (uint64_t *first = plane_in_use(shadow, (int)access); cell < end; cell++) {
        for (unsigned left = conflicting; left; left &= left - 1) {
            uint64_t mark = shadow->planes[__builtin_ctz(left)][cell];
            if (mark >= oldest && !is_ordered(mark)) return (struct race){mark, cell << shadow->shift};
        }
        // Without fences, a mark from an earlier block races with all that this one would.
        if (first[cell] < oldest || is_ordered(first[cell])) first[cell] = moment.own | site;
        else if (first[cell] >= moment.unit_start || moment.has_fences)
            plane_in_use(shadow, LATEST + (int)access)[cell] = moment.own | site;
    }
    return (struct race){0};
}
