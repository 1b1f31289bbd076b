// The memory behind arrays, and their labels. Part of the library, or under HEDDLE_SERIAL of the program.
#ifndef HEDDLE_IMPL_ARRAY_STORAGE_H
#define HEDDLE_IMPL_ARRAY_STORAGE_H

#include <stdio.h>
#include <stdlib.h>

#include "array_library.h"
#include "work.h"

enum { HD_IMPL_ALIGNMENT = 256, HD_IMPL_MESSAGE_BYTES = 640, HD_IMPL_LABEL_LISTS = 256 };

// Runs the statement that follows in a queue of the device that owns `p`.
#ifdef HEDDLE_SERIAL
#define HD_IMPL_BESIDE(p, array, manner) for (bool hd_impl_once = ((void)(p), true); hd_impl_once; hd_impl_once = false)
#else
#define HD_IMPL_BESIDE(p, array, manner)                                                                               \
    HD_IMPL_EACH_PIECE(work, "an array", (array)->file, (array)->line, 1, manner, {p, 1, HD_IMPL_READS})
#endif

HD_IMPL_INLINE char *hd_impl_align(void *p) { return (char *)p + (-(uintptr_t)p & (HD_IMPL_ALIGNMENT - 1)); }

// A kernel's failure may name a label after its array is gone, so each distinct text is kept until exit.
HD_IMPL_API const char *hd_impl_keep_label(const char *label) {
    static struct entry {
        struct entry *next;
    } *lists[HD_IMPL_LABEL_LISTS];
    if (!label) return NULL;
    size_t hash = 0, length = 0;
    while (label[length]) hash = hash * 31 + (unsigned char)label[length++];
    struct entry **list = &lists[hash % HD_IMPL_LABEL_LISTS], *entry = __atomic_load_n(list, __ATOMIC_ACQUIRE);
    for (; entry; entry = entry->next)
        if (!__builtin_strcmp((const char *)(entry + 1), label)) return (const char *)(entry + 1);
    entry = (struct entry *)calloc(1, sizeof *entry + length + 1);
    if (!entry) return NULL;
    __builtin_memcpy(entry + 1, label, length);
    while (!__atomic_compare_exchange_n(list, &entry->next, entry, true, __ATOMIC_ACQ_REL, __ATOMIC_RELAXED)) continue;
    return (const char *)(entry + 1);
}

HD_IMPL_API void hd_impl_refuse_index(const char *file, int line, const char *label, int dimension, long index,
                                      long lower, long extent) {
    char cause[HD_IMPL_MESSAGE_BYTES];
    (void)snprintf(cause, sizeof cause, HD_IMPL_INDEX_MISTAKE(label, dimension, index, lower, extent));
    hd_impl_invalid(cause, file, line);
}

// Nothing says when the access is over, so a large element is never freed.
HD_IMPL_API void *hd_impl_spare_element(size_t bytes) {
    static char spare[4096];
    if (bytes > sizeof spare - HD_IMPL_ALIGNMENT) return hd_impl_align(calloc(1, bytes + HD_IMPL_ALIGNMENT));
    return __builtin_memset(hd_impl_align(spare), 0, bytes);
}

// With one reference, on the device that owns `neighbour`, or the current one if that is NULL. NULL after an error.
HD_IMPL_INLINE struct hd_impl_storage *hd_impl_new_storage(const struct hd_impl_array *array, hd_space space,
                                                           long bytes, const void *neighbour) {
    size_t room = bytes ? (size_t)bytes : 1, own = sizeof(struct hd_impl_storage);
    struct hd_impl_storage *storage =
        (struct hd_impl_storage *)malloc(space == HD_HOST ? own + HD_IMPL_ALIGNMENT + room : own);
    void *start = NULL;
    if (storage && space == HD_HOST) start = hd_impl_align(storage + 1);
    else if (storage && !neighbour) start = hd_impl_malloc(room, space, array->file, array->line);
    else if (storage)
        HD_IMPL_BESIDE(neighbour, array, HD_IMPL_QUEUES) start = hd_impl_malloc(room, space, array->file, array->line);
    if (start) {
        struct hd_impl_storage made = {1, (char *)start, bytes, space};
        *storage = made;
        return storage;
    }
    free(storage);
    char cause[HD_IMPL_MESSAGE_BYTES];
    (void)snprintf(cause, sizeof cause, "out of memory: the array '%.200s' needs %ld bytes",
                   hd_impl_label(array->head->label), bytes);
    hd_impl_out_of_memory(cause, array->file, array->line);
    return NULL;
}

HD_IMPL_API void hd_impl_free_storage(struct hd_impl_storage *storage) {
    if (storage && storage->space != HD_HOST) hd_impl_free(storage->start, "", 0);
    free(storage);
}

HD_IMPL_INLINE void hd_impl_adopt(struct hd_impl_array *array, struct hd_impl_storage *storage) {
    array->head->storage = storage;
    array->head->has_reference = true;
    array->data = storage->start;
}

HD_IMPL_INLINE bool hd_impl_allocate(struct hd_impl_array *array, hd_space space) {
    if (hd_impl_refuses(array, (unsigned)space > (unsigned)HD_PINNED,
                        "an array's space must be HD_HOST, HD_DEVICE, HD_UNIFIED or HD_PINNED"))
        return false;
    struct hd_impl_storage *storage =
        hd_impl_new_storage(array, space, hd_impl_size(array) * array->element_bytes, NULL);
    if (!storage) return hd_impl_make_empty(array);
    hd_impl_adopt(array, storage);
    return true;
}

HD_IMPL_API void hd_impl_array_new(struct hd_impl_array *array, const char *label, hd_space space,
                                   const hd_indices *dimensions) {
    array->head->label = hd_impl_keep_label(label);
    if (hd_impl_lay_out(array, dimensions)) hd_impl_allocate(array, space);
}

// Makes an array of rank 1 `n` long. It ends with `added` elements from `tail`, which may lie in the array itself.
HD_IMPL_INLINE bool hd_impl_set_extent(struct hd_impl_array *array, long n, const void *tail, long added) {
    struct hd_impl_head *head = array->head, old_head = *head;
    struct hd_impl_array old = *array;
    long size = array->element_bytes, had = *array->extent, old_stride = *array->stride, bytes;
    if (__builtin_mul_overflow(n, size, &bytes))
        return hd_impl_invalid("the array's size in bytes overflows", array->file, array->line), false;
    bool is_alone = head->has_reference && hd_impl_references(head->storage) == 1 && old_stride == 1;
    bool moves = n > had && !(is_alone && bytes <= head->storage->bytes - (array->data - head->storage->start));
    if (moves) {
        // Doubling keeps the cost of many small steps in proportion to their sum.
        const void *neighbour = head->storage ? head->storage->start : had ? array->data : NULL;
        hd_space space = hd_space_of(neighbour ? neighbour : array->data);
        struct hd_impl_storage *storage =
            hd_impl_new_storage(array, space, n / 2 < had ? 2 * had * size : bytes, neighbour);
        if (!storage) return false;
        hd_impl_adopt(array, storage);
        *array->stride = 1;
        hd_impl_find_offset(array);
        old.stride = &old_stride;
        hd_impl_array_copy(array, &old);
    }
    if (added) hd_impl_memcpy(array->data + had * size, tail, (size_t)(added * size), array->file, array->line);
    *array->extent = n;
    if (moves) hd_impl_release(&old_head);
    return true;
}

HD_IMPL_API bool hd_impl_array_resize(struct hd_impl_array *array, long n) {
    if (n >= 0) return hd_impl_set_extent(array, n, NULL, 0);
    return hd_impl_invalid("hd_array_resize: the extent is negative", array->file, array->line), false;
}

HD_IMPL_API bool hd_impl_array_append(struct hd_impl_array *array, const void *elements, long n) {
    const char *cause = n < 0            ? "hd_array_append: the count is negative"
                        : n && !elements ? "hd_array_append: the pointer is null, and the count is not 0"
                        : n > __LONG_MAX__ - *array->extent ? "the array's size in bytes overflows"
                                                            : NULL;
    if (!cause) return hd_impl_set_extent(array, *array->extent + n, elements, n);
    return hd_impl_invalid(cause, array->file, array->line), false;
}

#endif
