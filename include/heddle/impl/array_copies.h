// Copies between arrays of any spaces and layouts. Part of the library, or under HEDDLE_SERIAL of the program.
#ifndef HEDDLE_IMPL_ARRAY_COPIES_H
#define HEDDLE_IMPL_ARRAY_COPIES_H

#include "../kernels.h"
#include "array_storage.h"

// An array of bytes: an element's own are dimension 0.
struct hd_impl_bytes {
    char *start;
    int rank;
    long extent[HD_IMPL_MOST_DIMENSIONS + 1], stride[HD_IMPL_MOST_DIMENSIONS + 1];
};

HD_IMPL_INLINE struct hd_impl_bytes hd_impl_bytes_of(const struct hd_impl_array *array) {
    struct hd_impl_bytes bytes = {array->data, 1, {array->element_bytes}, {1}};
    for (int d = 0; d < array->rank; d++) {
        if (array->extent[d] == 1) continue;
        bytes.extent[bytes.rank] = array->extent[d];
        bytes.stride[bytes.rank++] = array->stride[d] * array->element_bytes;
    }
    return bytes;
}

HD_IMPL_INLINE void hd_impl_swap_with_previous(long *value) {
    long previous = value[-1];
    value[-1] = *value;
    *value = previous;
}

// Puts the dimensions of both in the order of the leader's memory, and joins those that run on in both.
HD_IMPL_INLINE void hd_impl_simplify(struct hd_impl_bytes *leader, struct hd_impl_bytes *other) {
    for (int next = 2; next < leader->rank; next++)
        for (int d = next; d > 1 && leader->stride[d] < leader->stride[d - 1]; d--) {
            hd_impl_swap_with_previous(&leader->extent[d]);
            hd_impl_swap_with_previous(&leader->stride[d]);
            hd_impl_swap_with_previous(&other->stride[d]);
        }
    int last = 0;
    for (int d = 1; d < leader->rank; d++) {
        long run = leader->extent[last];
        bool joins = leader->stride[d] == run * leader->stride[last] && other->stride[d] == run * other->stride[last];
        if (!joins) last++, leader->stride[last] = leader->stride[d], other->stride[last] = other->stride[d];
        leader->extent[last] = leader->extent[d] * (joins ? run : 1);
    }
    other->rank = leader->rank = last + 1;
    __builtin_memcpy(other->extent, leader->extent, sizeof other->extent);
}

// The same extents without gaps. Gives whether it had none already.
HD_IMPL_INLINE bool hd_impl_close_gaps(struct hd_impl_bytes *bytes) {
    bool was_dense = true;
    long size = 1;
    for (int d = 0; d < bytes->rank; size *= bytes->extent[d++])
        was_dense &= bytes->stride[d] == size, bytes->stride[d] = size;
    return was_dense;
}

// The highest or the lowest. An array from DLPack may have negative strides.
HD_IMPL_INLINE uintptr_t hd_impl_outermost_byte(const struct hd_impl_bytes *bytes, bool is_highest) {
    uintptr_t address = (uintptr_t)bytes->start;
    for (int d = 0; d < bytes->rank; d++)
        if ((bytes->stride[d] > 0) == is_highest) address += (uintptr_t)((bytes->extent[d] - 1) * bytes->stride[d]);
    return address;
}

#define HD_IMPL_MOVE_WORD(T)                                                                                           \
    case sizeof(T): {                                                                                                  \
        typedef T __attribute__((may_alias)) any;                                                                      \
        if (!inner) ((any *)(void *)target)[i] = ((const any *)(void *)source)[i];                                     \
        else *(any *)(void *)(target + i * to.stride[1]) = *(const any *)(void *)(source + i * from.stride[1]);        \
        break;                                                                                                         \
    }

// In the widest words that fit. The innermost loop takes the words of a run, or if it has only one, the runs.
HD_IMPL_INLINE void hd_impl_move_words(struct hd_impl_bytes to, struct hd_impl_bytes from) {
    uintptr_t bits = 8 | (uintptr_t)to.start | (uintptr_t)from.start | (uintptr_t)to.extent[0];
    for (int d = 1; d < to.rank; d++) bits |= (uintptr_t)(to.stride[d] | from.stride[d]);
    long word = (long)(bits & -bits), planes = 1;
    int inner = to.extent[0] == word, middle = inner + 1;
    for (int d = middle + 1; d < to.rank; d++) planes *= to.extent[d];
    long rows = middle < to.rank ? to.extent[middle] : 1, columns = inner ? to.extent[1] : to.extent[0] / word;
    long to_row = to.stride[middle], from_row = from.stride[middle];
    hd_for(k, planes)
        hd_for(j, rows)
            hd_for(i, columns) {
                char *target = to.start + j * to_row, *source = from.start + j * from_row;
                long left = k;
                for (int d = middle + 1; d < to.rank; d++) {
                    long index = left;
                    if (d + 1 < to.rank) left /= to.extent[d], index -= left * to.extent[d];
                    target += index * to.stride[d], source += index * from.stride[d];
                }
                switch (word) {
                    HD_IMPL_MOVE_WORD(uint8_t)
                    HD_IMPL_MOVE_WORD(uint16_t)
                    HD_IMPL_MOVE_WORD(uint32_t)
                default: HD_IMPL_MOVE_WORD(uint64_t)
                }
            }
}

// For two that do not overlap, and that are both dense or within one device's reach.
HD_IMPL_INLINE void hd_impl_move_array(const struct hd_impl_array *array, struct hd_impl_bytes to,
                                       struct hd_impl_bytes from) {
    hd_impl_simplify(&to, &from);
    if (to.rank == 1) hd_impl_memcpy(to.start, from.start, (size_t)to.extent[0], array->file, array->line);
    else if (hd_space_of(to.start) == HD_HOST)
        HD_IMPL_BESIDE(from.start, array, HD_IMPL_ANSWERS) hd_impl_move_words(to, from);
    else HD_IMPL_BESIDE(to.start, array, hd_space_of(from.start) == HD_HOST ? HD_IMPL_ANSWERS : HD_IMPL_QUEUES)
    hd_impl_move_words(to, from);
}

// Moves `bytes` to new memory of the same device.
HD_IMPL_INLINE struct hd_impl_storage *hd_impl_stage(const struct hd_impl_array *array, struct hd_impl_bytes *bytes) {
    struct hd_impl_storage *storage =
        hd_impl_new_storage(array, hd_space_of(bytes->start) == HD_HOST ? HD_HOST : HD_DEVICE,
                            hd_impl_size(array) * array->element_bytes, bytes->start);
    bytes->start = storage ? storage->start : NULL;
    return storage;
}

// Only dense bytes pass between two devices. They are in the host's order, so that the other device does the turning.
HD_IMPL_INLINE bool hd_impl_copy_bytes(const struct hd_impl_array *array, struct hd_impl_bytes to,
                                       struct hd_impl_bytes from) {
    bool is_local = hd_impl_share_device(to.start, from.start);
    bool overlaps = hd_impl_outermost_byte(&to, false) <= hd_impl_outermost_byte(&from, true) &&
                    hd_impl_outermost_byte(&from, false) <= hd_impl_outermost_byte(&to, true);
    if (is_local && !overlaps) return hd_impl_move_array(array, to, from), true;
    if (hd_space_of(from.start) == HD_HOST) hd_impl_simplify(&from, &to);
    else hd_impl_simplify(&to, &from);
    struct hd_impl_bytes sent = from, received = to;
    struct hd_impl_storage *packed = !hd_impl_close_gaps(&sent) || overlaps ? hd_impl_stage(array, &sent) : NULL;
    struct hd_impl_storage *arrived =
        sent.start && !is_local && !hd_impl_close_gaps(&received) ? hd_impl_stage(array, &received) : NULL;
    if (sent.start && received.start) {
        if (packed) hd_impl_move_array(array, sent, from);
        hd_impl_move_array(array, received, sent);
        if (arrived) hd_impl_move_array(array, to, received);
    }
    hd_impl_free_storage(packed);
    hd_impl_free_storage(arrived);
    return sent.start && received.start;
}

HD_IMPL_API bool hd_impl_array_copy(const struct hd_impl_array *to, const struct hd_impl_array *from) {
    for (int d = 0; d < to->rank; d++) {
        if (to->extent[d] == from->extent[d]) continue;
        char cause[HD_IMPL_MESSAGE_BYTES];
        (void)snprintf(
            cause, sizeof cause,
            "hd_array_copy: dimension %d has extent %ld in the destination '%.200s', and %ld in the source '%.200s'", d,
            to->extent[d], hd_impl_label(to->head->label), from->extent[d], hd_impl_label(from->head->label));
        return hd_impl_invalid(cause, to->file, to->line), false;
    }
    return !hd_impl_size(to) || hd_impl_copy_bytes(to, hd_impl_bytes_of(to), hd_impl_bytes_of(from));
}

HD_IMPL_API void hd_impl_array_clone(struct hd_impl_array *clone, const struct hd_impl_array *array, hd_space space) {
    clone->head->label = array->head->label;
    for (int d = 0; d < array->rank; d++) clone->lower[d] = array->lower[d], clone->extent[d] = array->extent[d];
    if (!hd_impl_find_strides(clone) || !hd_impl_allocate(clone, space) || hd_impl_array_copy(clone, array)) return;
    hd_impl_release(clone->head);
    clone->head->has_reference = hd_impl_make_empty(clone);
}

// Both lie on one device and do not overlap, so nothing more is allocated.
HD_IMPL_INLINE void hd_impl_repack(struct hd_impl_packing *packing, bool unpacks) {
    long lower[HD_IMPL_MOST_DIMENSIONS] = {0}, stride[HD_IMPL_MOST_DIMENSIONS];
    struct hd_impl_head head = {NULL, NULL, 0, 0};
    struct hd_impl_array array = packing->array, packed;
    array.head = &head, array.lower = lower, array.extent = packing->extent, array.stride = packing->stride;
    packed = array, packed.data = (char *)packing->elements, packed.stride = stride;
    hd_impl_find_strides(&packed);
    hd_impl_array_copy(unpacks ? &array : &packed, unpacks ? &packed : &array);
}

HD_IMPL_API struct hd_impl_packing hd_impl_array_pack(const struct hd_impl_array *array, bool writes) {
    struct hd_impl_packing packing = {array->data, hd_impl_size(array), true, writes, NULL, *array, {0}, {0}};
    if (hd_impl_is_contiguous(array)) return packing;
    for (int d = 0; d < array->rank; d++) packing.extent[d] = array->extent[d], packing.stride[d] = array->stride[d];
    packing.temporary =
        hd_impl_new_storage(array, hd_space_of(array->data), packing.size * array->element_bytes, array->data);
    packing.runs = packing.temporary != NULL;
    if (packing.runs) packing.elements = packing.temporary->start, hd_impl_repack(&packing, false);
    return packing;
}

HD_IMPL_API void hd_impl_array_unpack(struct hd_impl_packing *packing) {
    if (packing->temporary && packing->writes) hd_impl_repack(packing, true);
    hd_impl_free_storage(packing->temporary);
}

#endif
