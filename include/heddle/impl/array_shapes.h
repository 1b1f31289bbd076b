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

HD_IMPL_INLINE bool hd_impl_refuse_array(struct hd_impl_array *array, const char *cause) {
    hd_impl_invalid(cause, array->file, array->line);
    return hd_impl_make_empty(array);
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
        if (extent < 0) return hd_impl_refuse_array(array, "an extent of the array is negative");
        if (__builtin_mul_overflow(bytes, extent, &bytes))
            return hd_impl_refuse_array(array, "the array's size in bytes overflows");
        array->stride[d] = size;
        size *= extent;
    }
    hd_impl_find_offset(array);
    return true;
}

HD_IMPL_INLINE bool hd_impl_lay_out(struct hd_impl_array *array, const hd_indices *dimensions) {
    for (int d = 0; d < array->rank; d++) {
        hd_indices given = dimensions[d];
        if (given.kind == HD_IMPL_ALL || given.step != 1)
            return hd_impl_refuse_array(array, "only a slice takes HD_ALL or a step; give an extent or bounds");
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

HD_IMPL_INLINE bool hd_impl_reshape(struct hd_impl_array *view, const struct hd_impl_array *array,
                                    const hd_indices *dimensions) {
    hd_impl_share(view, array);
    if (!hd_impl_lay_out(view, dimensions)) return false;
    if (!hd_impl_is_contiguous(array))
        return hd_impl_refuse_array(view, "hd_array_reshape: the array is not contiguous; reshape a clone of it");
    if (hd_impl_size(view) == hd_impl_size(array)) return true;
    return hd_impl_refuse_array(view, "hd_array_reshape: the two shapes differ in their count of elements");
}

// Gives the count of indices chosen, or -1 after an error.
HD_IMPL_INLINE long hd_impl_count_chosen(const struct hd_impl_array *array, int d, hd_indices choice) {
    bool is_right = choice.step > 0;
    if (!is_right) return hd_impl_invalid("the step of a span must be positive", array->file, array->line), -1;
    if (choice.kind == HD_IMPL_ALL) return array->extent[d];
    if (choice.kind == HD_IMPL_SOME && choice.end <= choice.first) return 0;
    long steps = choice.kind == HD_IMPL_SOME ? (choice.end - 1 - choice.first) / choice.step : 0;
    for (int k = 0; k < 2 && (HEDDLE_CHECK_BOUNDS || hd_on_host()); k++)
        hd_impl_check_index(&is_right, array->head->label, d, choice.first + k * steps * choice.step, array->lower[d],
                            array->extent[d], array->file, array->line);
    return is_right ? steps + 1 : -1;
}

// Without `choices`, takes all.
HD_IMPL_INLINE bool hd_impl_slice(struct hd_impl_array *view, const struct hd_impl_array *array,
                                  const hd_indices *choices) {
    long skipped = 0;
    hd_impl_share(view, array);
    for (int d = 0, kept = 0; d < array->rank; d++) {
        hd_indices choice = choices ? choices[d] : hd_impl_indices(HD_IMPL_ALL, 0, 0, 1);
        long count = hd_impl_count_chosen(array, d, choice);
        if (count < 0) return hd_impl_make_empty(view);
        if (count && choice.kind != HD_IMPL_ALL) skipped += (choice.first - array->lower[d]) * array->stride[d];
        if (choice.kind == HD_IMPL_NUMBER) continue;
        view->lower[kept] = choice.kind == HD_IMPL_ALL ? array->lower[d] : view->order == HD_IMPL_FORTRAN_ORDER;
        view->extent[kept] = count;
        view->stride[kept++] = array->stride[d] * choice.step;
    }
    if (view->order != HD_IMPL_ANY_ORDER) {
        int d = hd_impl_dimension(view, 0);
        if (view->stride[d] != 1 && view->extent[d] > 1 && hd_impl_size(view))
            return hd_impl_refuse_array(view, "the view's type says that its fastest index has stride 1, and here it "
                                              "has not; declare the type with hd_strided_array");
        view->stride[d] = 1;
    }
    view->data += skipped * view->element_bytes;
    hd_impl_find_offset(view);
    return true;
}

#endif
