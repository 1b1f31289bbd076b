// Counting references to an array's elements, and what host code asks of the library.
#ifndef HEDDLE_IMPL_ARRAY_LIBRARY_H
#define HEDDLE_IMPL_ARRAY_LIBRARY_H

#include "../memory.h"
#include "array_shapes.h"
#include "types.h"

// In host memory. Objects know only the first field.
struct hd_impl_storage {
    long references;
    char *start;
    long bytes;
    hd_space space;
};

// The state of an hd_array_read or hd_array_update.
struct hd_impl_packing {
    void *elements;
    long size;
    bool runs, writes;
    struct hd_impl_storage *temporary; // NULL if the array is contiguous
    struct hd_impl_array array;        // without its pointers to the rest of the array
    long extent[HD_IMPL_MOST_DIMENSIONS], stride[HD_IMPL_MOST_DIMENSIONS];
};

HD_IMPL_API const char *hd_impl_keep_label(const char *label);
HD_IMPL_API void hd_impl_free_storage(struct hd_impl_storage *storage);
HD_IMPL_API void hd_impl_array_new(struct hd_impl_array *array, const char *label, hd_space space,
                                   const hd_indices *dimensions);
HD_IMPL_API bool hd_impl_array_copy(const struct hd_impl_array *to, const struct hd_impl_array *from);
HD_IMPL_API void hd_impl_array_clone(struct hd_impl_array *clone, const struct hd_impl_array *array, hd_space space);
HD_IMPL_API bool hd_impl_array_resize(struct hd_impl_array *array, long n);
HD_IMPL_API bool hd_impl_array_append(struct hd_impl_array *array, const void *elements, long n);
HD_IMPL_API struct hd_impl_packing hd_impl_array_pack(const struct hd_impl_array *array, bool writes);
HD_IMPL_API void hd_impl_array_unpack(struct hd_impl_packing *packing);

HD_IMPL_INLINE void hd_impl_must_be_writable(void *elements) { (void)elements; }

HD_IMPL_INLINE void hd_impl_wrap(struct hd_impl_array *array, const char *label, const hd_indices *dimensions) {
    if (hd_on_host()) array->head->label = hd_impl_keep_label(label);
    if (hd_impl_lay_out(array, dimensions) && hd_on_host())
        hd_impl_refuses(array, !array->data && hd_impl_size(array),
                        "hd_array_wrap: the pointer is null, and the array is not empty");
}

HD_IMPL_INLINE long hd_impl_references(const struct hd_impl_storage *storage) {
    return storage ? __atomic_load_n(&storage->references, __ATOMIC_ACQUIRE) : 0;
}

HD_IMPL_INLINE void hd_impl_retain(struct hd_impl_head *head) {
    if (hd_on_device() || !head->storage) return;
    __atomic_fetch_add(&head->storage->references, 1, __ATOMIC_RELAXED);
    head->has_reference = true;
}

// Takes an array of any type.
HD_IMPL_INLINE void hd_impl_release(const void *array) {
    const struct hd_impl_head *head = (const struct hd_impl_head *)array;
    if (hd_on_host() && head->has_reference && __atomic_fetch_sub(&head->storage->references, 1, __ATOMIC_ACQ_REL) == 1)
        hd_impl_free_storage(head->storage);
}

#endif
