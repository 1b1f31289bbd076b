// The operations of the collectives: reading one's name, its identity, and applying it.
#ifndef HEDDLE_IMPL_OPERATIONS_H
#define HEDDLE_IMPL_OPERATIONS_H

#include "types.h"

enum hd_impl_operation {
    HD_IMPL_ADD,
    HD_IMPL_MULTIPLY,
    HD_IMPL_MIN,
    HD_IMPL_MAX,
    HD_IMPL_AND,
    HD_IMPL_OR,
    HD_IMPL_XOR,
    HD_IMPL_NO_OPERATION
};

// Compilers fold this to a constant.
#define HD_IMPL_OPERATION(text)                                                                                        \
    (!__builtin_strcmp(text, "+")     ? HD_IMPL_ADD                                                                    \
     : !__builtin_strcmp(text, "*")   ? HD_IMPL_MULTIPLY                                                               \
     : !__builtin_strcmp(text, "min") ? HD_IMPL_MIN                                                                    \
     : !__builtin_strcmp(text, "max") ? HD_IMPL_MAX                                                                    \
     : !__builtin_strcmp(text, "&")   ? HD_IMPL_AND                                                                    \
     : !__builtin_strcmp(text, "|")   ? HD_IMPL_OR                                                                     \
     : !__builtin_strcmp(text, "^")   ? HD_IMPL_XOR                                                                    \
                                      : HD_IMPL_NO_OPERATION)

// The first operation that a type with this code lacks.
#define HD_IMPL_OPERATIONS_OF(type)                                                                                    \
    ((type) / 256 >= HD_IMPL_BOOL && (type) / 256 <= HD_IMPL_UNSIGNED ? HD_IMPL_NO_OPERATION                           \
     : (type) / 256 == HD_IMPL_REAL && (type) % 256 <= 8              ? HD_IMPL_AND                                    \
     : (type) / 256 == HD_IMPL_COMPLEX && (type) % 32                 ? HD_IMPL_MIN                                    \
                                                                      : HD_IMPL_ADD)

__extension__ typedef __int128 hd_impl_int128;
__extension__ typedef unsigned __int128 hd_impl_uint128;

HD_IMPL_INLINE double hd_impl_real_identity(int operation) {
    if (operation == HD_IMPL_MIN) return __builtin_inf();
    return operation == HD_IMPL_MAX ? -__builtin_inf() : operation == HD_IMPL_MULTIPLY;
}

HD_IMPL_INLINE hd_impl_uint128 hd_impl_integer_identity(int operation, int type) {
    hd_impl_uint128 ones = ~(hd_impl_uint128)0;
    hd_impl_uint128 greatest = type / 256 == HD_IMPL_SIGNED ? ones >> (129 - type % 256 * 8) : ones;
    if (operation == HD_IMPL_MIN) return greatest;
    if (operation == HD_IMPL_MAX) return ~greatest;
    return operation == HD_IMPL_AND ? ones : operation == HD_IMPL_MULTIPLY;
}

#ifdef HD_IMPL_HDCC
// Integers of either sign travel as unsigned ones, whose sums wrap.
#define HD_IMPL_DEFINE_INTEGER_OPERATIONS(name, T, Signed)                                                             \
    HD_IMPL_INLINE T hd_impl_apply_##name(int operation, bool is_signed, T a, T b) {                                   \
        switch (operation) {                                                                                           \
        case HD_IMPL_ADD: return a + b;                                                                                \
        case HD_IMPL_MULTIPLY: return a * b;                                                                           \
        case HD_IMPL_AND: return a & b;                                                                                \
        case HD_IMPL_OR: return a | b;                                                                                 \
        case HD_IMPL_XOR: return a ^ b;                                                                                \
        default: return (is_signed ? (Signed)a < (Signed)b : a < b) == (operation == HD_IMPL_MIN) ? a : b;             \
        }                                                                                                              \
    }

// Each gives the same bits with its operands swapped. Products have statements of their own, so that none is fused.
#define HD_IMPL_DEFINE_FLOATING_OPERATIONS(T)                                                                          \
    HD_IMPL_INLINE T hd_impl_apply_##T(int operation, bool is_signed, T a, T b) {                                      \
        (void)is_signed;                                                                                               \
        if (operation == HD_IMPL_MIN) return __builtin_elementwise_minimumnum(a, b);                                   \
        if (operation == HD_IMPL_MAX) return __builtin_elementwise_maximumnum(a, b);                                   \
        return operation == HD_IMPL_ADD ? a + b : a * b;                                                               \
    }                                                                                                                  \
    HD_IMPL_INLINE T _Complex hd_impl_apply_complex_##T(int operation, bool is_signed, T _Complex a, T _Complex b) {   \
        (void)is_signed;                                                                                               \
        if (operation == HD_IMPL_ADD) return a + b;                                                                    \
        T reals = __real__ a * __real__ b, imaginaries = __imag__ a * __imag__ b;                                      \
        T across = __real__ a * __imag__ b, back = __imag__ a * __real__ b;                                            \
        return __builtin_complex(reals - imaginaries, across + back);                                                  \
    }

HD_IMPL_DEFINE_INTEGER_OPERATIONS(32, uint32_t, int32_t)
HD_IMPL_DEFINE_INTEGER_OPERATIONS(64, uint64_t, int64_t)
HD_IMPL_DEFINE_INTEGER_OPERATIONS(128, hd_impl_uint128, hd_impl_int128)
HD_IMPL_DEFINE_FLOATING_OPERATIONS(float)
HD_IMPL_DEFINE_FLOATING_OPERATIONS(double)
#endif

#endif
