// Kernel statements as hdcc reads them: ordinary C around calls that mark where each part begins and ends.
// Every marker that bounds a body stands in a basic block of its own, so a body is a run of whole blocks.
#ifndef HEDDLE_IMPL_MARKERS_H
#define HEDDLE_IMPL_MARKERS_H

#include "dim.h"
#include "types.h"

// hdcc names this after the targets, so that a compiler cache sees a change of HEDDLE_TARGETS in the preprocessed text.
// ccache looks at that text only if it finds __TIME__ somewhere, as it does in this comment.
struct HD_IMPL_TARGETS;

// Begins a statement or a clause, before any of its arguments is evaluated.
__attribute__((nothrow)) long hd_impl_open(void);
// Each of these is followed by a body, which hd_impl_leave or hd_impl_leave_eval ends.
__attribute__((nothrow)) bool hd_impl_enter_for(long *range, long *index, const char *file, int line);
__attribute__((nothrow)) bool hd_impl_enter_launch(struct hd_impl_grid *grid, const char *file, int line);
__attribute__((nothrow)) void hd_impl_enter_eval(const char *file, int line);
__attribute__((nothrow)) bool hd_impl_enter_combine(void *variable, size_t bytes, void *other);
__attribute__((nothrow)) void hd_impl_leave(long unused);
__attribute__((nothrow)) void hd_impl_leave_eval(const void *value);
// Ends a clause. `operation` is NULL after hd_impl_enter_combine.
__attribute__((nothrow)) int hd_impl_clause(const char *operation, volatile void *variable, size_t bytes, int type);
__attribute__((nothrow)) int hd_impl_clause_into(const char *operation, const volatile void *pointer_variable,
                                                 long count, int type);

#define HD_IMPL_FOR(i, lower, upper, step)                                                                             \
    for (long hd_impl_open_##i = hd_impl_open(),                                                                       \
              hd_impl_range_##i[3] = {HD_IMPL_BOUND(lower), HD_IMPL_BOUND(upper), (long)(step)}, i;                    \
         hd_impl_enter_for(hd_impl_range_##i, &i, HD_IMPL_HERE); hd_impl_leave(hd_impl_open_##i))

#define HD_IMPL_LAUNCH(name, grid, block, bytes)                                                                       \
    for (struct hd_impl_grid *name##_open = (hd_impl_open(), NULL),                                                    \
                             name = {HD_IMPL_AS_DIM(grid), HD_IMPL_AS_DIM(block), (long)(bytes)};                      \
         hd_impl_enter_launch(&name, HD_IMPL_HERE); hd_impl_leave(sizeof(*name##_open)))

#define HD_IMPL_EVAL(name, ...)                                                                                        \
    __extension__({                                                                                                    \
        do hd_impl_enter_eval(HD_IMPL_HERE);                                                                           \
        while (0);                                                                                                     \
        HD_IMPL_COPY(name, __VA_ARGS__);                                                                               \
        do hd_impl_leave_eval(&name);                                                                                  \
        while (0);                                                                                                     \
        name;                                                                                                          \
    })

// The element type of an array type; any other type is left as it is.
#define HD_IMPL_PEEL(T)                                                                                                \
    __typeof__(*__builtin_choose_expr(__builtin_types_compatible_p(T, __typeof__((void)0, *(T *)0)), (T *)0, *(T *)0))

#define HD_IMPL_REDUCE(operation, variable)                                                                            \
    switch (__extension__({                                                                                            \
        hd_impl_open();                                                                                                \
        typedef __typeof__(variable) hd_impl_rank0;                                                                    \
        typedef HD_IMPL_PEEL(hd_impl_rank0) hd_impl_rank1;                                                             \
        typedef HD_IMPL_PEEL(hd_impl_rank1) hd_impl_rank2;                                                             \
        typedef HD_IMPL_PEEL(hd_impl_rank2) hd_impl_rank3;                                                             \
        typedef HD_IMPL_PEEL(hd_impl_rank3) hd_impl_rank4;                                                             \
        typedef HD_IMPL_PEEL(hd_impl_rank4) hd_impl_rank5;                                                             \
        typedef HD_IMPL_PEEL(hd_impl_rank5) hd_impl_rank6;                                                             \
        typedef HD_IMPL_PEEL(hd_impl_rank6) hd_impl_rank7;                                                             \
        typedef HD_IMPL_PEEL(hd_impl_rank7) hd_impl_element;                                                           \
        hd_impl_clause(operation, &(variable), sizeof(variable),                                                       \
                       __builtin_types_compatible_p(hd_impl_element, __typeof__((void)0, *(hd_impl_element *)0))       \
                           ? HD_IMPL_TYPE(*(hd_impl_element *)0)                                                       \
                           : 0);                                                                                       \
    }))                                                                                                                \
    default:

#define HD_IMPL_REDUCE_INTO(operation, pointer, count)                                                                 \
    switch (__extension__({                                                                                            \
        hd_impl_open();                                                                                                \
        HD_IMPL_STATIC_ASSERT(HD_IMPL_IS_POINTER(pointer),                                                             \
                              "hd_reduce_into needs a pointer; for an array, use hd_reduce");                          \
        hd_impl_clause_into(operation, &(pointer), (long)(count), HD_IMPL_TYPE(*(pointer)));                           \
    }))                                                                                                                \
    default:
#define HD_IMPL_IS_POINTER(value) __builtin_types_compatible_p(__typeof__(value), __typeof__(&*(value)))

// The loop never runs where it stands. Its body becomes the function that combines two partial results.
#define HD_IMPL_REDUCE_WITH(name, combine, variable, ...)                                                              \
    switch (__extension__({                                                                                            \
        hd_impl_open();                                                                                                \
        __typeof__(variable) name = __VA_ARGS__;                                                                       \
        for (; hd_impl_enter_combine(&(variable), sizeof(variable), &name); hd_impl_leave(0))                          \
            (variable) = combine(variable, name);                                                                      \
        hd_impl_clause(NULL, &(variable), sizeof(variable), 0);                                                        \
    }))                                                                                                                \
    default:

// hdcc knows these variables by their section, and moves them to the block's memory.
#define HD_IMPL_SHARED static __attribute__((loader_uninitialized, section("hd_impl_shared")))

#endif
