// Labelled arrays of rank 1 to 8. An array is a small struct that points at its elements, so kernels capture it and
// functions take it by value. These fields may be read: data, and lower[d], extent[d] and stride[d], in elements.
//
// A call that gives an array takes its type first. If it fails and the handler returns, it gives an empty one.
#ifndef HEDDLE_ARRAYS_H
#define HEDDLE_ARRAYS_H

#include "impl/array_macros.h"

// Types, each to be named with typedef. Neighbours in memory differ in the last index, in the first, or in any.
// Indices start at 1 in a Fortran array and at 0 in the others, unless bounds are given.
#define hd_array(T, rank) HD_IMPL_ARRAY(T, rank, HD_IMPL_C_ORDER)
#define hd_fortran_array(T, rank) HD_IMPL_ARRAY(T, rank, HD_IMPL_FORTRAN_ORDER)
#define hd_strided_array(T, rank) HD_IMPL_ARRAY(T, rank, HD_IMPL_ANY_ORDER)

// Some indices of one dimension: hd_span(first, end[, step]) stops before `end` as hd_for does,
// hd_bounds(first, last[, step]) includes `last` as Fortran does, and HD_ALL is all of them.
#define hd_span(...) HD_IMPL_SPAN(0, __VA_ARGS__, 1, ~)
#define hd_bounds(...) HD_IMPL_SPAN(1, __VA_ARGS__, 1, ~)
#define HD_ALL hd_impl_indices(HD_IMPL_ALL, 0, 0, 1)

// ---- In host code and kernels. None of these waits. ----

// hd_at(array, index...): an element, as an lvalue. `array` must be an lvalue too. An index out of bounds is an error
// if HEDDLE_CHECK_BOUNDS is 1, which is the default without optimisation and without NDEBUG.
#define hd_at(array, ...) (*HD_IMPL_NAMED(HD_IMPL_AT, array, __VA_ARGS__))

// The count of elements; the index after the last of dimension `d`; and whether the elements follow one another from
// `data` on, in Fortran order for a Fortran array and else in C order.
#define hd_array_size(array) HD_IMPL_NAMED(HD_IMPL_ASK, hd_impl_size, array)
#define hd_array_end(array, d) HD_IMPL_NAMED(HD_IMPL_END, array, d)
#define hd_array_is_contiguous(array) HD_IMPL_NAMED(HD_IMPL_ASK, hd_impl_is_contiguous, array)

// These four give a view, which shares the elements and holds no reference to them.

// hd_array_slice(Type, array, choice...): a choice is an index, which drops its dimension, a span, which is numbered
// anew, or HD_ALL. One out of bounds is an error, in a kernel only if hd_at checks; so is a stride that Type rules out.
#define hd_array_slice(Type, array, ...) HD_IMPL_NAMED(HD_IMPL_SLICE, Type, array, __VA_ARGS__)
// The whole array as another type, with const elements for instance. Fails as hd_array_slice does.
#define hd_array_as(Type, array) HD_IMPL_NAMED(HD_IMPL_AS, Type, array)
// hd_array_reshape(Type, array, dimension...): a dimension is an extent or a span. An array that is not contiguous, or
// has another count of elements, is an error.
#define hd_array_reshape(Type, array, ...) HD_IMPL_NAMED(HD_IMPL_RESHAPE, Type, array, __VA_ARGS__)
// hd_array_wrap(Type, label, pointer, dimension...): over memory that stays the caller's. A kernel's label is dropped.
#define hd_array_wrap(Type, label, pointer, ...) HD_IMPL_NAMED(HD_IMPL_WRAP, Type, label, pointer, __VA_ARGS__)

// Gives the array or view with a reference of its own. Atomic on the host; in a kernel it only gives the array.
#define hd_array_retain(array) HD_IMPL_NAMED(HD_IMPL_RETAIN, array)
// Gives up the variable's reference, if it holds one, and makes it empty. The last one frees the elements, as hd_free
// does. Atomic on the host; does nothing in a kernel.
#define hd_array_release(variable) HD_IMPL_NAMED(HD_IMPL_RELEASE, variable)
// Before the declaration of an array, which must have an initialiser: releases it at the end of its scope.
#define hd_scoped __attribute__((unused, cleanup(hd_impl_release)))

// ---- In host code. Lack of memory is an error that changes nothing. ----

// The label, and how many references the elements have.
#define hd_array_label(array) hd_impl_label((array).hd_impl.label)
#define hd_array_references(array) hd_impl_references((array).hd_impl.storage)

// hd_array_new(Type, label, space, dimension...): uninitialised elements in an hd_space of the current device, with
// one reference. A dimension is an extent or a span. The label is copied.
#define hd_array_new(Type, label, space, ...) HD_IMPL_NAMED(HD_IMPL_ARRAY_NEW, Type, label, space, __VA_ARGS__)

// Copies between any spaces and layouts, which may overlap. Waits as hd_memcpy does. Unequal extents are an error.
#define hd_array_copy(destination, source) HD_IMPL_NAMED(HD_IMPL_ARRAY_COPY, destination, source)

// A new array with the label, the bounds and a copy of the elements of another. Waits as hd_array_copy does.
#define hd_array_clone(Type, array, space) HD_IMPL_NAMED(HD_IMPL_CLONE, Type, array, space)

// For a variable of rank 1: sets the extent, or adds `n` elements from any memory. The elements move if they need more
// room, or are not the variable's alone; other references then keep the old ones. Waits as hd_memcpy does. Gives false
// after an error, such as a negative `n`.
#define hd_array_resize(variable, n) HD_IMPL_NAMED(HD_IMPL_RESIZE, variable, n)
#define hd_array_append(variable, ...) HD_IMPL_NAMED(HD_IMPL_APPEND, variable, HD_IMPL_LAST_FIRST(__VA_ARGS__))

// Before a statement: declares a pointer `p` to the array's `long n` elements, one after another in its memory space,
// for an algorithm to work on. Unless the array is contiguous they are a copy, and hd_array_update copies them back
// however the statement ends. `break` and `continue` end it too. Waits as hd_array_copy does.
#define hd_array_read(p, n, array) HD_IMPL_NAMED(HD_IMPL_PACKED, const, false, p, n, array)
#define hd_array_update(p, n, array) HD_IMPL_NAMED(HD_IMPL_PACKED, , true, p, n, array)

#endif
