// Checking an index against an array's bounds.
#ifndef HEDDLE_IMPL_ARRAY_BOUNDS_H
#define HEDDLE_IMPL_ARRAY_BOUNDS_H

#include "../sides.h"

#ifndef HEDDLE_CHECK_BOUNDS
#if defined(NDEBUG) || defined(__OPTIMIZE__)
#define HEDDLE_CHECK_BOUNDS 0
#else
#define HEDDLE_CHECK_BOUNDS 1
#endif
#endif

HD_IMPL_INLINE const char *hd_impl_label(const char *label) { return label ? label : "unlabelled"; }

// For snprintf.
#define HD_IMPL_INDEX_MISTAKE(label, dimension, index, lower, extent)                                                  \
    "index %ld is out of bounds for dimension %d of the array '%.200s', which has %ld:%ld", index, dimension,          \
        hd_impl_label(label), lower, (lower) + ((extent) - 1)

HD_IMPL_API void hd_impl_refuse_index(const char *file, int line, const char *label, int dimension, long index,
                                      long lower, long extent);

// Where an access goes that a handler let go on.
HD_IMPL_API void *hd_impl_spare_element(size_t bytes);

#ifdef HD_IMPL_HDCC
// A primitive. The label is a host address, which the device only hands back.
__attribute__((nothrow)) void hd_impl_refuse_index_if(bool failed, const char *file, int line, long label,
                                                      long dimension, long index, long lower, long extent);
// A kernel has ended by then, and is faster without a second path.
#define HD_IMPL_GOES_ON(is_right) (hd_on_device() || (is_right))
#else
#define HD_IMPL_GOES_ON(is_right) (is_right)
#endif

// Gives `index`. The first that is out of bounds is reported, and clears `is_right`.
HD_IMPL_INLINE long hd_impl_check_index(bool *is_right, const char *label, int dimension, long index, long lower,
                                        long extent, const char *file, int line) {
    bool is_outside = (unsigned long)index - (unsigned long)lower >= (unsigned long)extent;
#ifdef HD_IMPL_HDCC
    if (hd_on_device())
        return hd_impl_refuse_index_if(is_outside, file, line, (long)label, dimension, index, lower, extent), index;
#endif
    if (!is_outside) return index;
    if (*is_right) hd_impl_refuse_index(file, line, label, dimension, index, lower, extent);
    *is_right = false;
    return 0;
}

#endif
