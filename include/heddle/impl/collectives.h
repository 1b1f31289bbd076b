// From the macros of collectives.h to the functions for their values' types.
#ifndef HEDDLE_IMPL_COLLECTIVES_H
#define HEDDLE_IMPL_COLLECTIVES_H

#include "../warps.h"
#include "exchanges.h"
#include "operations.h"

enum hd_impl_result { HD_IMPL_TOTAL, HD_IMPL_INCLUSIVE, HD_IMPL_EXCLUSIVE };

#ifdef HD_IMPL_HDCC
#define HD_IMPL_T uint32_t
#define HD_IMPL_SUFFIX 32
#include "folds.h"
#define HD_IMPL_T uint64_t
#define HD_IMPL_SUFFIX 64
#include "folds.h"
#define HD_IMPL_T hd_impl_uint128
#define HD_IMPL_SUFFIX 128
#include "folds.h"
#define HD_IMPL_T float
#define HD_IMPL_SUFFIX float
#include "folds.h"
#define HD_IMPL_T double
#define HD_IMPL_SUFFIX double
#include "folds.h"
#define HD_IMPL_T float _Complex
#define HD_IMPL_SUFFIX complex_float
#include "folds.h"
#define HD_IMPL_T double _Complex
#define HD_IMPL_SUFFIX complex_double
#include "folds.h"

// clang-format off
#define HD_IMPL_FOLD(scope, value) _Generic((value),                                                                   \
    float: scope##_float, double: scope##_double,                                                                      \
    float _Complex: scope##_complex_float, double _Complex: scope##_complex_double,                                    \
    default: __builtin_choose_expr(sizeof(value) <= 4, scope##_32,                                                     \
                                   __builtin_choose_expr(sizeof(value) == 8, scope##_64, scope##_128)))
// clang-format on
#define HD_IMPL_CARRIER(scope, value) __typeof__(HD_IMPL_FOLD(scope, value)(0, 0, 0, 0, 0, 0))
#define HD_IMPL_FOLD_LANES(name, scope, result)                                                                        \
    name = (__typeof__(name))HD_IMPL_FOLD(scope, name)(result, name##_operation, name##_type / 256,                    \
                                                       (HD_IMPL_CARRIER(scope, name))name,                             \
                                                       (HD_IMPL_CARRIER(scope, name))name##_identity, name##_width)
#else
#define HD_IMPL_FOLD_LANES(name, scope, result)                                                                        \
    if ((void)name##_width, (int)(result) == (int)HD_IMPL_EXCLUSIVE) name = name##_identity
#endif

#define HD_IMPL_COLLECTIVE(name, what, scope, result, text, width, ...)                                                \
    __extension__({                                                                                                    \
        hd_impl_launch_only(what, HD_IMPL_HERE);                                                                       \
        HD_IMPL_COPY(name, __VA_ARGS__);                                                                               \
        enum { name##_operation = HD_IMPL_OPERATION(text), name##_type = HD_IMPL_TYPE(name) };                         \
        HD_IMPL_STATIC_ASSERT((int)name##_operation != (int)HD_IMPL_NO_OPERATION,                                      \
                              what " has no operator " text "; use one of + * min max & | ^");                         \
        HD_IMPL_STATIC_ASSERT((int)name##_operation == (int)HD_IMPL_NO_OPERATION ||                                    \
                                  (int)name##_operation < (int)HD_IMPL_OPERATIONS_OF(name##_type),                     \
                              what " cannot apply " text " to this type: integers have every operator, float and "     \
                                   "double + * min max, and their complex types + *");                                 \
        unsigned name##_width =                                                                                        \
            hd_impl_segment((unsigned long)(width), "the width of " what " must be a power of two", HD_IMPL_HERE);     \
        __typeof__(name) name##_identity =                                                                             \
            name##_type / 256 >= HD_IMPL_REAL                                                                          \
                ? (__typeof__(name))hd_impl_real_identity(name##_operation)                                            \
                : (__typeof__(name))hd_impl_integer_identity(name##_operation, name##_type);                           \
        if (name##_type / 256 == HD_IMPL_REAL && (int)name##_operation >= (int)HD_IMPL_MIN)                            \
            name = __builtin_isnan((double)name) ? name##_identity : name;                                             \
        if (hd_on_device()) {                                                                                          \
            HD_IMPL_FOLD_LANES(name, scope, result);                                                                   \
        }                                                                                                              \
        name;                                                                                                          \
    })

#define HD_IMPL_IN_WARP(what, result, text, ...)                                                                       \
    HD_IMPL_FOURTH(__VA_ARGS__, ~, HD_IMPL_IN_SEGMENT, HD_IMPL_IN_WHOLE_WARP, ~)(what, result, text, __VA_ARGS__)
#define HD_IMPL_IN_WHOLE_WARP(what, result, text, value) HD_IMPL_IN_SEGMENT(what, result, text, value, 0)
#define HD_IMPL_IN_SEGMENT(what, result, text, value, width)                                                           \
    HD_IMPL_NAMED(HD_IMPL_COLLECTIVE, what, hd_impl_fold_warp, result, text, width, value)
#define HD_IMPL_IN_BLOCK(what, result, text, ...)                                                                      \
    HD_IMPL_NAMED(HD_IMPL_COLLECTIVE, what, hd_impl_fold_block, result, text, 0, __VA_ARGS__)

#define HD_IMPL_MATCH(name, ...)                                                                                       \
    __extension__({                                                                                                    \
        HD_IMPL_COPY(name, __VA_ARGS__);                                                                               \
        hd_impl_match_bytes(&name, sizeof(__typeof__(name)));                                                          \
    })

#define HD_IMPL_BROADCAST(name, thread, ...)                                                                           \
    __extension__({                                                                                                    \
        HD_IMPL_COPY(name, __VA_ARGS__);                                                                               \
        hd_impl_broadcast_bytes(&name, sizeof(__typeof__(name)), (unsigned long)(thread), HD_IMPL_HERE);               \
        name;                                                                                                          \
    })

#endif
