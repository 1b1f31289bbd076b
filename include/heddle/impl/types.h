// Tells hdcc and the precompiled algorithms what type an expression has.
#ifndef HEDDLE_IMPL_TYPES_H
#define HEDDLE_IMPL_TYPES_H

#include "base.h"

// A type's code is its class times 256 plus its size. Objects hold these values, so they never change.
enum hd_impl_class {
    HD_IMPL_OTHER,
    HD_IMPL_BOOL,
    HD_IMPL_SIGNED,
    HD_IMPL_UNSIGNED,
    HD_IMPL_REAL,
    HD_IMPL_COMPLEX,
    HD_IMPL_POINTER
};

#ifdef __cplusplus
extern "C++" {
#include <type_traits>
template <class hd_impl_type, bool = std::is_enum<hd_impl_type>::value> struct hd_impl_classify {
    static const int value = std::is_same<hd_impl_type, bool>::value       ? HD_IMPL_BOOL
                             : std::is_floating_point<hd_impl_type>::value ? HD_IMPL_REAL
                             : std::is_pointer<hd_impl_type>::value        ? HD_IMPL_POINTER
                             : std::is_signed<hd_impl_type>::value         ? HD_IMPL_SIGNED
                             : std::is_unsigned<hd_impl_type>::value       ? HD_IMPL_UNSIGNED
                                                                           : HD_IMPL_OTHER;
};
template <class hd_impl_type>
struct hd_impl_classify<hd_impl_type, true> : hd_impl_classify<typename std::underlying_type<hd_impl_type>::type> {};
}
#define HD_IMPL_CLASS(x) (+hd_impl_classify<typename std::decay<decltype(x)>::type>::value)
#else
// clang-format off
#define HD_IMPL_CLASS(value) __extension__ _Generic((value),                                                           \
    _Bool: HD_IMPL_BOOL,                                                                                               \
    char: (char)-1 < 0 ? HD_IMPL_SIGNED : HD_IMPL_UNSIGNED,                                                            \
    signed char: HD_IMPL_SIGNED, short: HD_IMPL_SIGNED, int: HD_IMPL_SIGNED, long: HD_IMPL_SIGNED,                     \
    long long: HD_IMPL_SIGNED, __int128: HD_IMPL_SIGNED,                                                               \
    unsigned char: HD_IMPL_UNSIGNED, unsigned short: HD_IMPL_UNSIGNED, unsigned: HD_IMPL_UNSIGNED,                     \
    unsigned long: HD_IMPL_UNSIGNED, unsigned long long: HD_IMPL_UNSIGNED, unsigned __int128: HD_IMPL_UNSIGNED,        \
    float: HD_IMPL_REAL, double: HD_IMPL_REAL, long double: HD_IMPL_REAL,                                              \
    float _Complex: HD_IMPL_COMPLEX, double _Complex: HD_IMPL_COMPLEX, long double _Complex: HD_IMPL_COMPLEX,          \
    default: __builtin_classify_type(value) == 5 ? HD_IMPL_POINTER : HD_IMPL_OTHER)
// clang-format on
#endif

#define HD_IMPL_IS_INTEGER(value) (HD_IMPL_CLASS(value) == HD_IMPL_SIGNED || HD_IMPL_CLASS(value) == HD_IMPL_UNSIGNED)

// A static assertion about types. Clang would print the whole of the condition before the text.
#define HD_IMPL_REQUIRE(condition, text)                                                                               \
    do {                                                                                                               \
        enum { hd_impl_type_is_right = (condition) };                                                                  \
        HD_IMPL_STATIC_ASSERT(hd_impl_type_is_right, text);                                                            \
    } while (0)

#define HD_IMPL_CODE(class, size) ((int)(class) * 256 + (int)((size) % 256))
#define HD_IMPL_TYPE(value) HD_IMPL_CODE(HD_IMPL_CLASS(value), sizeof(__typeof__(value)))

#endif
