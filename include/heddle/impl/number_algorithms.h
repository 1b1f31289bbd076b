// The algorithms that take no expression. Host code calls the runtime's precompiled kernels, and a kernel runs the loop
// that follows the call.
#ifndef HEDDLE_IMPL_NUMBER_ALGORITHMS_H
#define HEDDLE_IMPL_NUMBER_ALGORITHMS_H

#include "sum_order.h"
#include "types.h"
#include "work.h"

#ifndef HEDDLE_SERIAL
// A value comes in the type that C would compare in, and `common` is that type for two ranges.
HD_IMPL_API long hd_impl_count(const void *p, long n, int type, const void *value, int value_type, const char *file,
                               int line);
HD_IMPL_API long hd_impl_find(const void *p, long n, int type, const void *value, int value_type, const char *file,
                              int line);
HD_IMPL_API long hd_impl_bound(bool is_upper, const void *p, long n, int type, const void *value, int value_type,
                               const char *file, int line);
HD_IMPL_API long hd_impl_mismatch(const char *name, const void *a, int a_type, const void *b, int b_type, int common,
                                  long n, const char *file, int line);
HD_IMPL_API int hd_impl_compare(const void *a, int a_type, const void *b, int b_type, int common, long n,
                                const char *file, int line);
HD_IMPL_API void hd_impl_sum(const void *p, long n, int type, void *sum, const char *file, int line);
HD_IMPL_API long hd_impl_extreme(bool is_greatest, const void *p, long n, int type, const char *file, int line);
HD_IMPL_API void hd_impl_fill(const char *name, void *p, long n, size_t bytes, const void *value, const char *file,
                              int line);
// Takes the first element both ways, and uses the one that suits the type.
HD_IMPL_API void hd_impl_iota(void *p, long n, int type, uint64_t integer, double real, const char *file, int line);
HD_IMPL_API void hd_impl_reverse(void *p, long n, size_t bytes, const char *file, int line);
// Gives whether the calling thread may work on both ranges, and otherwise reports why.
HD_IMPL_API bool hd_impl_cpu_reaches(const char *name, const void *a, size_t a_bytes, const void *b, size_t b_bytes,
                                     long n, const char *file, int line);
#endif

// Makes `call`, or runs the statement that follows. No kernel is precompiled for a type as wide as `widest`'s may be.
#ifdef HEDDLE_SERIAL
#define HD_IMPL_PRECOMPILED(title, a, b, n, widest, call) HD_IMPL_UNLESS_NEGATIVE(title, n)
#else
#define HD_IMPL_PRECOMPILED(title, a, b, n, widest, call)                                                              \
    HD_IMPL_UNLESS_NEGATIVE(title, n)                                                                                  \
    if (hd_on_host() && sizeof(widest) <= (HD_IMPL_CLASS(widest) == HD_IMPL_COMPLEX ? 16 : 8)) call;                   \
    else if (hd_on_device() || hd_impl_cpu_reaches(title, (const void *)(a), sizeof *(a), (const void *)(b),           \
                                                   sizeof *(b), n, HD_IMPL_HERE))
#endif

#ifdef __cplusplus
extern "C++" {
// A scoped enumeration has no promotion of its own.
template <class hd_impl_type,
          bool = std::is_enum<hd_impl_type>::value && !std::is_convertible<hd_impl_type, long>::value>
struct hd_impl_promote {
    typedef decltype(+hd_impl_type()) type;
};
template <class hd_impl_type>
struct hd_impl_promote<hd_impl_type, true> : hd_impl_promote<typename std::underlying_type<hd_impl_type>::type> {};
template <> struct hd_impl_promote<decltype(nullptr), false> : hd_impl_promote<int> {};
template <class hd_impl_type>
using hd_impl_promoted = typename hd_impl_promote<typename std::decay<hd_impl_type>::type>::type;

// Among pointers, an integer stands for NULL.
template <class hd_impl_element, class hd_impl_value>
using hd_impl_common =
    typename std::common_type<hd_impl_element, typename std::conditional<std::is_pointer<hd_impl_element>::value &&
                                                                             std::is_integral<hd_impl_value>::value,
                                                                         hd_impl_element, hd_impl_value>::type>::type;
}
#define HD_IMPL_COMMON_TYPE(element, value)                                                                            \
    hd_impl_common<hd_impl_promoted<decltype(element)>, hd_impl_promoted<decltype(value)>>
#define HD_IMPL_CONVERT(T, given)                                                                                      \
    (T)(typename std::conditional < std::is_pointer<T>::value && std::is_integral<decltype(given)>::value, uintptr_t,  \
        T > ::type)(given)
#else
// An int 0 that stands for NULL must first be as wide as a pointer.
#define HD_IMPL_CONVERT(T, value)                                                                                      \
    (T) __builtin_choose_expr(HD_IMPL_CLASS((T)0) == HD_IMPL_POINTER && HD_IMPL_IS_INTEGER(value), (uintptr_t)(value), \
                              value)
// Casting a constant keeps the compiler from warning that the two differ in signedness.
#define HD_IMPL_COMMON_TYPE(element, value)                                                                            \
    __typeof__(1 ? (__typeof__((void)0, (element)))0 : (__typeof__((void)0, (value)))0)
#endif

#define HD_IMPL_NEEDS_EQUALITY(title, element)                                                                         \
    HD_IMPL_REQUIRE(HD_IMPL_CLASS(element) != HD_IMPL_OTHER, title " compares numbers or pointers")
#define HD_IMPL_NEEDS_ORDER(title, element)                                                                            \
    HD_IMPL_REQUIRE(HD_IMPL_CLASS(element) != HD_IMPL_OTHER && HD_IMPL_CLASS(element) != HD_IMPL_COMPLEX,              \
                    title " compares real numbers or pointers")

// Declares name_p, name_n, name_common, and the value in that type.
#define HD_IMPL_RANGE_AND_VALUE(name, p, n, value)                                                                     \
    HD_IMPL_COPY(name##_p, p);                                                                                         \
    long name##_n = (long)(n);                                                                                         \
    HD_IMPL_COPY(name##_given, value);                                                                                 \
    typedef HD_IMPL_COMMON_TYPE(*name##_p, name##_given) name##_common;                                                \
    name##_common name##_value = HD_IMPL_CONVERT(name##_common, name##_given)

#define HD_IMPL_PASS_RANGE_AND_VALUE(name)                                                                             \
    (const void *)name##_p, name##_n, HD_IMPL_TYPE(*name##_p), &name##_value, HD_IMPL_TYPE(name##_value), HD_IMPL_HERE

#define HD_IMPL_COUNT(name, p, n, value)                                                                               \
    __extension__({                                                                                                    \
        HD_IMPL_RANGE_AND_VALUE(name, p, n, value);                                                                    \
        HD_IMPL_NEEDS_EQUALITY("hd_count", *name##_p);                                                                 \
        long name = 0;                                                                                                 \
        HD_IMPL_PRECOMPILED("hd_count", name##_p, name##_p, name##_n, *name##_p,                                       \
                            name = hd_impl_count(HD_IMPL_PASS_RANGE_AND_VALUE(name)))                                  \
        for (long name##_k = 0; name##_k < name##_n; name##_k++)                                                       \
            name += (name##_common)name##_p[name##_k] == name##_value;                                                 \
        name;                                                                                                          \
    })

#define HD_IMPL_FIND(name, p, n, value)                                                                                \
    __extension__({                                                                                                    \
        HD_IMPL_RANGE_AND_VALUE(name, p, n, value);                                                                    \
        HD_IMPL_NEEDS_EQUALITY("hd_find", *name##_p);                                                                  \
        long name = name##_n;                                                                                          \
        HD_IMPL_PRECOMPILED("hd_find", name##_p, name##_p, name##_n, *name##_p,                                        \
                            name = hd_impl_find(HD_IMPL_PASS_RANGE_AND_VALUE(name)))                                   \
        for (name = 0; name < name##_n; name++)                                                                        \
            if ((name##_common)name##_p[name] == name##_value) break;                                                  \
        name;                                                                                                          \
    })

#define HD_IMPL_BOUND_OF(name, title, is_upper, p, n, value)                                                           \
    __extension__({                                                                                                    \
        HD_IMPL_RANGE_AND_VALUE(name, p, n, value);                                                                    \
        HD_IMPL_NEEDS_ORDER(title, name##_value);                                                                      \
        long name = name##_n;                                                                                          \
        HD_IMPL_PRECOMPILED(title, name##_p, name##_p, name##_n, name##_value,                                         \
                            name = hd_impl_bound(is_upper, HD_IMPL_PASS_RANGE_AND_VALUE(name)))                        \
        for (long name##_low = 0; name##_low < name;) {                                                                \
            long name##_middle = name##_low + (name - name##_low) / 2;                                                 \
            name##_common name##_x = (name##_common)name##_p[name##_middle];                                           \
            if (is_upper ? name##_value < name##_x || name##_x != name##_x : !(name##_x < name##_value))               \
                name = name##_middle;                                                                                  \
            else name##_low = name##_middle + 1;                                                                       \
        }                                                                                                              \
        name;                                                                                                          \
    })

// Declares name_a, name_b, and name_x and name_y of the type that their elements compare in.
#define HD_IMPL_TWO_RANGES(name, a, b)                                                                                 \
    HD_IMPL_COPY(name##_a, a);                                                                                         \
    HD_IMPL_COPY(name##_b, b);                                                                                         \
    typedef HD_IMPL_COMMON_TYPE(*name##_a, *name##_b) name##_common;                                                   \
    name##_common name##_x, name##_y

#define HD_IMPL_PASS_TWO_RANGES(name)                                                                                  \
    (const void *)name##_a, HD_IMPL_TYPE(*name##_a), (const void *)name##_b, HD_IMPL_TYPE(*name##_b),                  \
        HD_IMPL_TYPE(name##_x), name##_n, HD_IMPL_HERE

#define HD_IMPL_MISMATCH(name, title, answer, a, b, n)                                                                 \
    __extension__({                                                                                                    \
        HD_IMPL_TWO_RANGES(name, a, b);                                                                                \
        HD_IMPL_NEEDS_EQUALITY(title, name##_x);                                                                       \
        long name##_n = (long)(n), name = 0;                                                                           \
        HD_IMPL_PRECOMPILED(title, name##_a, name##_b, name##_n, name##_x,                                             \
                            name = hd_impl_mismatch(title, HD_IMPL_PASS_TWO_RANGES(name)))                             \
        for (; name < name##_n; name++) {                                                                              \
            name##_x = (name##_common)name##_a[name], name##_y = (name##_common)name##_b[name];                        \
            if (name##_x != name##_y) break;                                                                           \
        }                                                                                                              \
        answer(name, name##_n);                                                                                        \
    })

#define HD_IMPL_COMPARE(name, a, na, b, nb)                                                                            \
    __extension__({                                                                                                    \
        HD_IMPL_TWO_RANGES(name, a, b);                                                                                \
        HD_IMPL_NEEDS_ORDER("hd_compare", name##_x);                                                                   \
        long name##_na = (long)(na), name##_nb = (long)(nb), name##_n = name##_na < name##_nb ? name##_na : name##_nb; \
        int name = 0;                                                                                                  \
        HD_IMPL_PRECOMPILED("hd_compare", name##_a, name##_b, name##_n, name##_x,                                      \
                            name = hd_impl_compare(HD_IMPL_PASS_TWO_RANGES(name)))                                     \
        for (long name##_k = 0; name##_k < name##_n && !name; name##_k++) {                                            \
            name##_x = (name##_common)name##_a[name##_k], name##_y = (name##_common)name##_b[name##_k];                \
            name = (name##_y < name##_x) - (name##_x < name##_y);                                                      \
        }                                                                                                              \
        name ? name : (name##_na > name##_nb) - (name##_na < name##_nb);                                               \
    })

#define HD_IMPL_SUM(name, p, n)                                                                                        \
    __extension__({                                                                                                    \
        HD_IMPL_COPY(name##_p, p);                                                                                     \
        long name##_n = (long)(n);                                                                                     \
        HD_IMPL_REQUIRE(HD_IMPL_CLASS(*name##_p) != HD_IMPL_OTHER && HD_IMPL_CLASS(*name##_p) != HD_IMPL_POINTER,      \
                        "hd_sum adds up numbers");                                                                     \
        HD_IMPL_COMMON_TYPE(*name##_p, 0UL) name = 0;                                                                  \
        HD_IMPL_PRECOMPILED(                                                                                           \
            "hd_sum", name##_p, name##_p, name##_n, name,                                                              \
            hd_impl_sum((const void *)name##_p, name##_n, HD_IMPL_TYPE(*name##_p), &name, HD_IMPL_HERE)) {             \
            if (HD_IMPL_IS_INTEGER(name))                                                                              \
                for (long name##_k = 0; name##_k < name##_n; name##_k++) name += (__typeof__(name))name##_p[name##_k]; \
            else if (name##_n) HD_IMPL_SUM_IN_ORDER(name, name##_p, name##_n);                                         \
        }                                                                                                              \
        (HD_IMPL_COMMON_TYPE(*name##_p, 0L)) name;                                                                     \
    })

#define HD_IMPL_EXTREME(name, title, is_greatest, p, n)                                                                \
    __extension__({                                                                                                    \
        HD_IMPL_COPY(name##_p, p);                                                                                     \
        long name##_n = (long)(n), name = 0;                                                                           \
        HD_IMPL_NEEDS_ORDER(title, *name##_p);                                                                         \
        HD_IMPL_PRECOMPILED(title, name##_p, name##_p, name##_n, *name##_p,                                            \
                            name = hd_impl_extreme(is_greatest, (const void *)name##_p, name##_n,                      \
                                                   HD_IMPL_TYPE(*name##_p), HD_IMPL_HERE))                             \
        if (name##_n) {                                                                                                \
            HD_IMPL_COPY(name##_best, *name##_p);                                                                      \
            for (long name##_k = 1; name##_k < name##_n; name##_k++) {                                                 \
                HD_IMPL_COPY(name##_x, name##_p[name##_k]);                                                            \
                if (name##_x == name##_x && !(is_greatest ? name##_x <= name##_best : name##_best <= name##_x))        \
                    name = name##_k, name##_best = name##_x;                                                           \
            }                                                                                                          \
        }                                                                                                              \
        name;                                                                                                          \
    })

#ifdef __cplusplus
#define HD_IMPL_NEEDS_PLAIN_DATA(title, p)                                                                             \
    static_assert(std::is_trivially_copyable<__typeof__(*(p))>::value, title " copies the elements as bytes")
#else
#define HD_IMPL_NEEDS_PLAIN_DATA(title, p) (void)0
#endif

#define HD_IMPL_FILL(name, p, n, ...)                                                                                  \
    __extension__({                                                                                                    \
        HD_IMPL_COPY(name##_p, p);                                                                                     \
        long name##_n = (long)(n);                                                                                     \
        __typeof__(*name##_p) name = __VA_ARGS__;                                                                      \
        HD_IMPL_NEEDS_PLAIN_DATA("hd_fill", name##_p);                                                                 \
        HD_IMPL_UNLESS_NEGATIVE("hd_fill", name##_n)                                                                   \
        HD_IMPL_ON_HOST(                                                                                               \
            hd_impl_fill("hd_fill", (void *)name##_p, name##_n, sizeof name, (const void *)&name, HD_IMPL_HERE))       \
        else for (long name##_k = 0; name##_k < name##_n; name##_k++) name##_p[name##_k] = name;                       \
    })

#define HD_IMPL_IOTA(name, p, n, first)                                                                                \
    __extension__({                                                                                                    \
        HD_IMPL_COPY(name##_p, p);                                                                                     \
        long name##_n = (long)(n);                                                                                     \
        HD_IMPL_COPY(name, first);                                                                                     \
        typedef __typeof__(*name##_p) name##_element;                                                                  \
        HD_IMPL_REQUIRE(HD_IMPL_IS_INTEGER(*name##_p) || HD_IMPL_CLASS(*name##_p) == HD_IMPL_REAL,                     \
                        "hd_iota writes integers or real numbers");                                                    \
        HD_IMPL_PRECOMPILED("hd_iota", name##_p, name##_p, name##_n, *name##_p,                                        \
                            hd_impl_iota((void *)name##_p, name##_n, HD_IMPL_TYPE(*name##_p),                          \
                                         HD_IMPL_IS_INTEGER(*name##_p) ? (uint64_t)(name##_element)name : 0,           \
                                         (double)name, HD_IMPL_HERE))                                                  \
        for (long name##_k = 0; name##_k < name##_n; name##_k++) {                                                     \
            typedef HD_IMPL_COMMON_TYPE(*name##_p, 0.0) name##_real;                                                   \
            typedef HD_IMPL_COMMON_TYPE(*name##_p, 0UL) name##_integer;                                                \
            if (HD_IMPL_IS_INTEGER(*name##_p))                                                                         \
                name##_p[name##_k] =                                                                                   \
                    (name##_element)((name##_integer)(name##_element)name + (name##_integer)name##_k);                 \
            else name##_p[name##_k] = (name##_element)((name##_real)name + (name##_real)name##_k);                     \
        }                                                                                                              \
    })

#define HD_IMPL_REVERSE(name, p, n)                                                                                    \
    __extension__({                                                                                                    \
        HD_IMPL_COPY(name##_p, p);                                                                                     \
        long name##_n = (long)(n);                                                                                     \
        HD_IMPL_NEEDS_PLAIN_DATA("hd_reverse", name##_p);                                                              \
        HD_IMPL_UNLESS_NEGATIVE("hd_reverse", name##_n)                                                                \
        HD_IMPL_ON_HOST(hd_impl_reverse(name##_p, name##_n, sizeof(__typeof__(*name##_p)), HD_IMPL_HERE))              \
        else for (long name##_k = 0; name##_k < name##_n / 2; name##_k++) {                                            \
            __typeof__(*name##_p) name;                                                                                \
            __builtin_memcpy(&name, name##_p + name##_k, sizeof name);                                                 \
            __builtin_memcpy(name##_p + name##_k, name##_p + (name##_n - 1 - name##_k), sizeof name);                  \
            __builtin_memcpy(name##_p + (name##_n - 1 - name##_k), &name, sizeof name);                                \
        }                                                                                                              \
    })

#endif
