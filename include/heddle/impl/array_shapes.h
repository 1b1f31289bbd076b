// Arrays without their types: laying them out, slicing and reshaping, in host code and kernels alike.
#ifndef HEDDLE_IMPL_ARRAY_SHAPES_H
#define HEDDLE_IMPL_ARRAY_SHAPES_H

#include "array_bounds.h"

// Objects hold these values and layouts, so they never change.
enum { HD_IMPL_MOST_DIMENSIONS = 8 };
enum hd_impl_order { HD_IMPL_C_ORDER = 1, HD_IMPL_FORTRAN_ORDER, HD_IMPL_ANY_ORDER };
enum hd_impl_choice { HD_IMPL_NUMBER, HD_IMPL_SOME, HD_IMPL_ALL };

// What hd_span, hd_bounds and HD_ALL give.
typedef struct hd_indices {
    long kind, first, end, step;
} hd_indices;

// Every array starts with this.
struct hd_impl_head {
    struct hd_impl_storage *storage; // NULL for memory that is the caller's
    const char *label;               // NULL, or a host address that stays valid until exit
    long offset;                     // from `data` to where the indices would all be 0
    long has_reference;
};

// Points into an array of any type, all but `data`, which is a copy.
struct hd_impl_array {
    char *data;
    struct hd_impl_head *head;
    long *lower, *extent, *stride;
    int rank, order;
    long element_bytes;
    const char *file;
    int line;
};

HD_IMPL_INLINE hd_indices hd_impl_indices(long kind, long first, long end, long step) {
    hd_indices indices = {kind, first, end, step};
    return indices;
}

// Dimensions in the order of memory, from the fastest.
HD_IMPL_INLINE int hd_impl_dimension(const struct hd_impl_array *array, int k) {
    return array->order == HD_IMPL_FORTRAN_ORDER ? k : array->rank - 1 - k;
}

// A constant where the type makes it one.
HD_IMPL_INLINE long hd_impl_stride(const struct hd_impl_array *array, int d) {
    return array->order != HD_IMPL_ANY_ORDER && d == hd_impl_dimension(array, 0) ? 1 : array->stride[d];
}

HD_IMPL_INLINE long hd_impl_size(const struct hd_impl_array *array) {
    long size = 1;
    for (int d = 0; d < array->rank; d++) size *= array->extent[d];
    return size;
}

HD_IMPL_INLINE bool hd_impl_is_contiguous(const struct hd_impl_array *array) {
    long size = 1;
    bool follows = true;
    for (int k = 0; k < array->rank; k++) {
        int d = hd_impl_dimension(array, k);
        follows &= array->extent[d] == 1 || array->stride[d] == size;
        size *= array->extent[d];
    }
    return follows || !size;
}

// Gives false.
HD_IMPL_INLINE bool hd_impl_make_empty(struct hd_impl_array *array) {
    array->data = NULL;
    array->head->storage = NULL;
    for (int d = 0; d < array->rank; d++) array->extent[d] = 0;
    return false;
}

// Gives whether to give up, with the array empty.
HD_IMPL_INLINE bool hd_impl_refuses(struct hd_impl_array *array, bool is_wrong, const char *cause) {
    if (is_wrong) hd_impl_invalid(cause, array->file, array->line);
    return !HD_IMPL_GOES_ON(!is_wrong) && !hd_impl_make_empty(array);
}

HD_IMPL_INLINE void hd_impl_find_offset(struct hd_impl_array *array) {
    array->head->offset = 0;
    for (int d = 0; d < array->rank; d++) array->head->offset -= array->lower[d] * array->stride[d];
}

// Sets the strides of contiguous elements.
HD_IMPL_INLINE bool hd_impl_find_strides(struct hd_impl_array *array) {
    long size = 1, bytes = array->element_bytes;
    for (int k = 0; k < array->rank; k++) {
        int d = hd_impl_dimension(array, k);
        long extent = array->extent[d] ? array->extent[d] : 1;
        if (hd_impl_refuses(array, extent < 0, "an extent of the array is negative") ||
            hd_impl_refuses(array, hd_on_host() && __builtin_mul_overflow(bytes, extent, &bytes),
                            "the array's size in bytes overflows"))
            return false;
        array->stride[d] = size;
        size *= extent;
    }
    hd_impl_find_offset(array);
    return true;
}

HD_IMPL_INLINE bool hd_impl_lay_out(struct hd_impl_array *array, const hd_indices *dimensions) {
    for (int d = 0; d < array->rank; d++) {
        hd_indices given = dimensions[d];
        if (hd_impl_refuses(array, given.kind == HD_IMPL_ALL || given.step != 1,
                            "only a slice takes HD_ALL or a step; give an extent or bounds"))
            return false;
        array->lower[d] = given.kind == HD_IMPL_SOME ? given.first : array->order == HD_IMPL_FORTRAN_ORDER;
        array->extent[d] = given.kind != HD_IMPL_SOME ? given.first
                           : given.end > given.first  ? given.end - given.first
                                                      : 0;
    }
    return hd_impl_find_strides(array);
}

HD_IMPL_INLINE void hd_impl_share(struct hd_impl_array *view, const struct hd_impl_array *array) {
    view->data = array->data;
    view->head->storage = array->head->storage;
    view->head->label = array->head->label;
}

HD_IMPL_INLINE void hd_impl_reshape(struct hd_impl_array *view, const struct hd_impl_array *array,
                                    const hd_indices *dimensions) {
    hd_impl_share(view, array);
    if (hd_impl_lay_out(view, dimensions) &&
        !hd_impl_refuses(view, !hd_impl_is_contiguous(array),
                         "hd_array_reshape: the array is not contiguous; reshape a clone of it"))
        hd_impl_refuses(view, hd_impl_size(view) != hd_impl_size(array),
                        "hd_array_reshape: the two shapes differ in their count of elements");
}

// A slice takes one call for each dimension. A loop over them would be too long to unroll, and keep the view in memory.
struct hd_impl_slicing {
    struct hd_impl_array *view;
    const struct hd_impl_array *array;
    int kept;
    bool is_right;
    long skipped; // elements before the view's first
};

HD_IMPL_INLINE void hd_impl_keep(struct hd_impl_slicing *slicing, long lower, long extent, long stride) {
    slicing->view->lower[slicing->kept] = lower;
    slicing->view->extent[slicing->kept] = extent;
    slicing->view->stride[slicing->kept++] = stride;
}

HD_IMPL_INLINE void hd_impl_choose(struct hd_impl_slicing *slicing, int d, hd_indices choice) {
    const struct hd_impl_array *array = slicing->array;
    long lower = array->lower[d], extent = array->extent[d], stride = hd_impl_stride(array, d), count = 1;
    if (choice.kind == HD_IMPL_ALL) {
        hd_impl_keep(slicing, lower, extent, stride);
        return;
    }
    if (choice.kind == HD_IMPL_SOME) {
        if (slicing->is_right)
            slicing->is_right =
                !hd_impl_refuses(slicing->view, choice.step <= 0, "the step of a span must be positive");
        count = choice.end > choice.first && choice.step > 0 ? (choice.end - 1 - choice.first) / choice.step + 1 : 0;
        hd_impl_keep(slicing, slicing->view->order == HD_IMPL_FORTRAN_ORDER, count, stride * choice.step);
    }
    if (count && (HEDDLE_CHECK_BOUNDS || hd_on_host())) {
        long first = choice.first, last = first + (count - 1) * choice.step;
        bool starts_inside = first >= lower && first < lower + extent;
        hd_impl_check_index(&slicing->is_right, array->head->label, d, starts_inside ? last : first, lower, extent,
                            array->file, array->line);
    }
    slicing->skipped += count ? (choice.first - lower) * stride : 0;
}

HD_IMPL_INLINE void hd_impl_choose_all(struct hd_impl_slicing *slicing) {
    const struct hd_impl_array *array = slicing->array;
    for (int d = 0; d < array->rank; d++)
        hd_impl_keep(slicing, array->lower[d], array->extent[d], hd_impl_stride(array, d));
}

HD_IMPL_INLINE void hd_impl_end_slice(const struct hd_impl_slicing *slicing) {
    struct hd_impl_array *view = slicing->view;
    hd_impl_share(view, slicing->array);
    if (!slicing->is_right) {
        hd_impl_make_empty(view);
        return;
    }
    if (view->order != HD_IMPL_ANY_ORDER) {
        int d = hd_impl_dimension(view, 0);
        if (hd_impl_refuses(view, view->stride[d] != 1 && view->extent[d] > 1 && hd_impl_size(view),
                            "the view's type says that its fastest index has stride 1, and here it has not; declare "
                            "the type with hd_strided_array"))
            return;
        view->stride[d] = 1;
    }
    view->data += slicing->skipped * view->element_bytes;
    hd_impl_find_offset(view);
}

#endif
