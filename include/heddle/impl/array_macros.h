// From the macros of arrays.h, which know an array's type, to the functions, which do not.
#ifndef HEDDLE_IMPL_ARRAY_MACROS_H
#define HEDDLE_IMPL_ARRAY_MACROS_H

#include "array_library.h"

// The order is in the type and takes no room, so that a stride of 1 is known when compiling.
#define HD_IMPL_ARRAY(T, rank, order)                                                                                  \
    struct {                                                                                                           \
        struct hd_impl_head hd_impl;                                                                                   \
        union {                                                                                                        \
            __typeof__(T) *data;                                                                                       \
            char (*hd_impl_order)[order];                                                                              \
        };                                                                                                             \
        long lower[rank], extent[rank], stride[rank];                                                                  \
        HD_IMPL_STATIC_ASSERT((rank) >= 1 && (rank) <= 8, "an array has rank 1 to 8");                                 \
    }

#define HD_IMPL_RANK(array) ((int)(sizeof(array).extent / sizeof(long)))
#define HD_IMPL_ORDER(array) ((int)sizeof *(array).hd_impl_order)

// macro(name, 0, first argument) macro(name, 1, second argument) and so on.
#define HD_IMPL_HOW_MANY(...) HD_IMPL_TENTH(__VA_ARGS__, 9, 8, 7, 6, 5, 4, 3, 2, 1, ~)
#define HD_IMPL_MAP(macro, name, ...)                                                                                  \
    HD_IMPL_JOIN(HD_IMPL_MAP, HD_IMPL_HOW_MANY(__VA_ARGS__))(macro, name, 0, __VA_ARGS__)
#define HD_IMPL_MAP1(macro, name, d, x) macro(name, (d), x)
#define HD_IMPL_MAP2(macro, name, d, x, ...) macro(name, (d), x) HD_IMPL_MAP1(macro, name, (d) + 1, __VA_ARGS__)
#define HD_IMPL_MAP3(macro, name, d, x, ...) macro(name, (d), x) HD_IMPL_MAP2(macro, name, (d) + 1, __VA_ARGS__)
#define HD_IMPL_MAP4(macro, name, d, x, ...) macro(name, (d), x) HD_IMPL_MAP3(macro, name, (d) + 1, __VA_ARGS__)
#define HD_IMPL_MAP5(macro, name, d, x, ...) macro(name, (d), x) HD_IMPL_MAP4(macro, name, (d) + 1, __VA_ARGS__)
#define HD_IMPL_MAP6(macro, name, d, x, ...) macro(name, (d), x) HD_IMPL_MAP5(macro, name, (d) + 1, __VA_ARGS__)
#define HD_IMPL_MAP7(macro, name, d, x, ...) macro(name, (d), x) HD_IMPL_MAP6(macro, name, (d) + 1, __VA_ARGS__)
#define HD_IMPL_MAP8(macro, name, d, x, ...) macro(name, (d), x) HD_IMPL_MAP7(macro, name, (d) + 1, __VA_ARGS__)
#define HD_IMPL_MAP9(macro, name, d, x, ...) macro(name, (d), x) HD_IMPL_MAP8(macro, name, (d) + 1, __VA_ARGS__)

// Refuses anything but an integer.
#define HD_IMPL_INTEGER(x) ((long)((x) | 0))
#define HD_IMPL_SPAN(past, first, last, step, ...)                                                                     \
    hd_impl_indices(HD_IMPL_SOME, HD_IMPL_INTEGER(first), HD_IMPL_INTEGER(last) + (past), HD_IMPL_INTEGER(step))

HD_IMPL_INLINE hd_indices hd_impl_as_indices(hd_indices indices) { return indices; }
HD_IMPL_INLINE hd_indices hd_impl_as_number(long number) { return hd_impl_indices(HD_IMPL_NUMBER, number, 0, 1); }
#ifdef __cplusplus
extern "C++" {
HD_IMPL_INLINE hd_indices hd_impl_as_indices(long number) { return hd_impl_as_number(number); }
}
#define HD_IMPL_INDICES(x) hd_impl_as_indices(x)
#define HD_IMPL_ADDRESS(name, variable) auto name = &(variable)
#define HD_IMPL_SAME_TYPE(a, b) (std::is_same<const volatile __typeof__(a), const volatile __typeof__(b)>::value)
#else
#define HD_IMPL_INDICES(x) _Generic((x), hd_indices: hd_impl_as_indices, default: hd_impl_as_number)(x)
#define HD_IMPL_ADDRESS(name, variable) __auto_type name = &(variable)
#define HD_IMPL_SAME_TYPE(a, b) __builtin_types_compatible_p(__typeof__(a), __typeof__(b))
#endif

#define HD_IMPL_STRIDE(array, d)                                                                                       \
    (HD_IMPL_ORDER(array) == HD_IMPL_C_ORDER && (d) == HD_IMPL_RANK(array) - 1 ? 1                                     \
     : HD_IMPL_ORDER(array) == HD_IMPL_FORTRAN_ORDER && (d) == 0               ? 1                                     \
                                                                               : (array).stride[d])
#if HEDDLE_CHECK_BOUNDS
#define HD_IMPL_TERM(name, d, index)                                                                                   \
    +hd_impl_check_index(&name##_is_right, name->hd_impl.label, d, HD_IMPL_INTEGER(index), name->lower[d],             \
                         name->extent[d], HD_IMPL_HERE) *                                                              \
        HD_IMPL_STRIDE(*name, d)
#define HD_IMPL_PLACE_OF(name, position)                                                                               \
    bool name##_is_right = true;                                                                                       \
    long name##_position = position;                                                                                   \
    HD_IMPL_GOES_ON(name##_is_right) ? name->data + name##_position                                                    \
                                     : (__typeof__(name->data + 0))hd_impl_spare_element(sizeof *name->data)
#else
#define HD_IMPL_TERM(name, d, index) +HD_IMPL_INTEGER(index) * HD_IMPL_STRIDE(*name, d)
#define HD_IMPL_PLACE_OF(name, position) name->data + (position)
#endif

#define HD_IMPL_AT(name, array, ...)                                                                                   \
    __extension__({                                                                                                    \
        HD_IMPL_ADDRESS(name, array);                                                                                  \
        HD_IMPL_STATIC_ASSERT(HD_IMPL_HOW_MANY(__VA_ARGS__) == HD_IMPL_RANK(*name),                                    \
                              "hd_at needs one index for each dimension of the array");                                \
        HD_IMPL_PLACE_OF(name, name->hd_impl.offset HD_IMPL_MAP(HD_IMPL_TERM, name, __VA_ARGS__));                     \
    })

// Each of these three declares `name`_untyped. The second also copies an array to `name`, and the third makes an empty
// one.
#define HD_IMPL_UNTYPED(name, array)                                                                                   \
    struct hd_impl_array name##_untyped = {(char *)(array).data, &(array).hd_impl,     (array).lower,                  \
                                           (array).extent,       (array).stride,       HD_IMPL_RANK(array),            \
                                           HD_IMPL_ORDER(array), sizeof *(array).data, HD_IMPL_HERE}
#define HD_IMPL_GIVEN(name, array)                                                                                     \
    HD_IMPL_COPY(name, array);                                                                                         \
    HD_IMPL_UNTYPED(name, name)
#define HD_IMPL_RESULT(name, Type)                                                                                     \
    Type name;                                                                                                         \
    __builtin_memset(&name, 0, sizeof name);                                                                           \
    HD_IMPL_UNTYPED(name, name)
#define HD_IMPL_GIVE(name)                                                                                             \
    name.data = (__typeof__(name.data + 0))(void *)name##_untyped.data;                                                \
    name

#define HD_IMPL_ONE_EACH(what, rank, ...)                                                                              \
    HD_IMPL_STATIC_ASSERT(HD_IMPL_HOW_MANY(__VA_ARGS__) == (rank), what " needs one argument for each dimension")
#define HD_IMPL_LISTED(name, d, x) HD_IMPL_INDICES(x),
#define HD_IMPL_DIMENSIONS(name, what, ...)                                                                            \
    HD_IMPL_ONE_EACH(what, HD_IMPL_RANK(name), __VA_ARGS__);                                                           \
    hd_indices name##_dimensions[] = {HD_IMPL_MAP(HD_IMPL_LISTED, name, __VA_ARGS__)}
#define HD_IMPL_SAME_ELEMENTS(what, a, b)                                                                              \
    HD_IMPL_STATIC_ASSERT(HD_IMPL_SAME_TYPE(*(a), *(b)), what ": the elements differ in type")
#define HD_IMPL_SAME_RANK(what, a, b) HD_IMPL_STATIC_ASSERT(HD_IMPL_RANK(a) == (b), what)
// The assignment is there for the compiler to refuse the loss of a const.
#define HD_IMPL_VIEW(name, what, Type, array)                                                                          \
    HD_IMPL_GIVEN(name##_whole, array);                                                                                \
    HD_IMPL_RESULT(name, Type);                                                                                        \
    HD_IMPL_SAME_ELEMENTS(what, name.data, name##_whole.data);                                                         \
    name.data = name##_whole.data

#define HD_IMPL_ASK(name, question, array)                                                                             \
    __extension__({                                                                                                    \
        HD_IMPL_GIVEN(name, array);                                                                                    \
        question(&name##_untyped);                                                                                     \
    })

#define HD_IMPL_END(name, array, d)                                                                                    \
    __extension__({                                                                                                    \
        HD_IMPL_COPY(name, array);                                                                                     \
        long name##_d = HD_IMPL_INTEGER(d);                                                                            \
        name.lower[name##_d] + name.extent[name##_d];                                                                  \
    })

#define HD_IMPL_SLICING(name, ...)                                                                                     \
    struct hd_impl_slicing name##_slicing = {&name##_untyped, &name##_whole_untyped, 0, true, 0};                      \
    __VA_ARGS__ hd_impl_end_slice(&name##_slicing)
#define HD_IMPL_CHOOSE(name, d, x) hd_impl_choose(&name##_slicing, d, HD_IMPL_INDICES(x));
#define HD_IMPL_KEPT(name, d, x) +(sizeof(__typeof__((void)0, (x))) == sizeof(hd_indices))
#define HD_IMPL_SLICE(name, Type, array, ...)                                                                          \
    __extension__({                                                                                                    \
        HD_IMPL_VIEW(name, "hd_array_slice", Type, array);                                                             \
        HD_IMPL_ONE_EACH("hd_array_slice", HD_IMPL_RANK(name##_whole), __VA_ARGS__);                                   \
        HD_IMPL_SAME_RANK("hd_array_slice: the type's rank must be the count of spans and HD_ALLs", name,              \
                          HD_IMPL_MAP(HD_IMPL_KEPT, name, __VA_ARGS__));                                               \
        HD_IMPL_SLICING(name, HD_IMPL_MAP(HD_IMPL_CHOOSE, name, __VA_ARGS__));                                         \
        HD_IMPL_GIVE(name);                                                                                            \
    })

#define HD_IMPL_AS(name, Type, array)                                                                                  \
    __extension__({                                                                                                    \
        HD_IMPL_VIEW(name, "hd_array_as", Type, array);                                                                \
        HD_IMPL_SAME_RANK("hd_array_as: the ranks differ; use hd_array_reshape", name, HD_IMPL_RANK(name##_whole));    \
        HD_IMPL_SLICING(name, hd_impl_choose_all(&name##_slicing););                                                   \
        HD_IMPL_GIVE(name);                                                                                            \
    })

#define HD_IMPL_RESHAPE(name, Type, array, ...)                                                                        \
    __extension__({                                                                                                    \
        HD_IMPL_VIEW(name, "hd_array_reshape", Type, array);                                                           \
        HD_IMPL_DIMENSIONS(name, "hd_array_reshape", __VA_ARGS__);                                                     \
        hd_impl_reshape(&name##_untyped, &name##_whole_untyped, name##_dimensions);                                    \
        HD_IMPL_GIVE(name);                                                                                            \
    })

#define HD_IMPL_WRAP(name, Type, text, pointer, ...)                                                                   \
    __extension__({                                                                                                    \
        HD_IMPL_RESULT(name, Type);                                                                                    \
        HD_IMPL_DIMENSIONS(name, "hd_array_wrap", __VA_ARGS__);                                                        \
        name##_untyped.data = (char *)(name.data = (pointer));                                                         \
        hd_impl_wrap(&name##_untyped, text, name##_dimensions);                                                        \
        HD_IMPL_GIVE(name);                                                                                            \
    })

#define HD_IMPL_RETAIN(name, array)                                                                                    \
    __extension__({                                                                                                    \
        HD_IMPL_COPY(name, array);                                                                                     \
        hd_impl_retain(&name.hd_impl);                                                                                 \
        name;                                                                                                          \
    })

#define HD_IMPL_RELEASE(name, variable)                                                                                \
    __extension__({                                                                                                    \
        HD_IMPL_ADDRESS(name, variable);                                                                               \
        hd_impl_release(&name->hd_impl);                                                                               \
        if (hd_on_host()) __builtin_memset(name, 0, sizeof *name);                                                     \
    })

#define HD_IMPL_ARRAY_NEW(name, Type, text, space, ...)                                                                \
    __extension__({                                                                                                    \
        HD_IMPL_RESULT(name, Type);                                                                                    \
        HD_IMPL_DIMENSIONS(name, "hd_array_new", __VA_ARGS__);                                                         \
        hd_impl_array_new(&name##_untyped, text, space, name##_dimensions);                                            \
        HD_IMPL_GIVE(name);                                                                                            \
    })

#define HD_IMPL_ARRAY_COPY(name, destination, source)                                                                  \
    __extension__({                                                                                                    \
        HD_IMPL_GIVEN(name, destination);                                                                              \
        HD_IMPL_GIVEN(name##_from, source);                                                                            \
        HD_IMPL_SAME_ELEMENTS("hd_array_copy", name.data, name##_from.data);                                           \
        HD_IMPL_SAME_RANK("hd_array_copy: the ranks differ; use hd_array_reshape", name, HD_IMPL_RANK(name##_from));   \
        hd_impl_must_be_writable(name.data);                                                                           \
        hd_impl_array_copy(&name##_untyped, &name##_from_untyped);                                                     \
    })

#define HD_IMPL_CLONE(name, Type, array, space)                                                                        \
    __extension__({                                                                                                    \
        HD_IMPL_GIVEN(name##_from, array);                                                                             \
        HD_IMPL_RESULT(name, Type);                                                                                    \
        HD_IMPL_SAME_ELEMENTS("hd_array_clone", name.data, name##_from.data);                                          \
        HD_IMPL_SAME_RANK("hd_array_clone: the ranks differ", name, HD_IMPL_RANK(name##_from));                        \
        hd_impl_array_clone(&name##_untyped, &name##_from_untyped, space);                                             \
        HD_IMPL_GIVE(name);                                                                                            \
    })

// `function` is hd_array_resize or hd_array_append, less its hd_.
#define HD_IMPL_GROW(name, function, ...)                                                                              \
    HD_IMPL_SAME_RANK("hd_" #function " needs an array of rank 1", *name, 1);                                          \
    HD_IMPL_UNTYPED(name, *name);                                                                                      \
    bool name##_done = hd_impl_##function(&name##_untyped, __VA_ARGS__);                                               \
    name->data = (__typeof__(name->data + 0))(void *)name##_untyped.data;                                              \
    name##_done

#define HD_IMPL_RESIZE(name, variable, n)                                                                              \
    __extension__({                                                                                                    \
        HD_IMPL_ADDRESS(name, variable);                                                                               \
        HD_IMPL_GROW(name, array_resize, HD_IMPL_INTEGER(n));                                                          \
    })

#define HD_IMPL_APPEND(name, variable, n, ...)                                                                         \
    __extension__({                                                                                                    \
        HD_IMPL_ADDRESS(name, variable);                                                                               \
        HD_IMPL_COPY(name##_from, __VA_ARGS__);                                                                        \
        HD_IMPL_SAME_ELEMENTS("hd_array_append", name->data, name##_from);                                             \
        HD_IMPL_GROW(name, array_append, name##_from, HD_IMPL_INTEGER(n));                                             \
    })

#define HD_IMPL_PACKED(name, qualifier, writes, p, n, array)                                                           \
    for (struct hd_impl_packing name __attribute__((cleanup(hd_impl_array_unpack))) = __extension__({                  \
             HD_IMPL_GIVEN(name##_array, array);                                                                       \
             hd_impl_array_pack(&name##_array_untyped, writes);                                                        \
         });                                                                                                           \
         name.runs; name.runs = false)                                                                                 \
        for (__attribute__((unused)) long n = name.size; name.runs; name.runs = false)                                 \
            for (qualifier __typeof__(*(array).data) *p = (qualifier __typeof__(*(array).data) *)name.elements;        \
                 name.runs; name.runs = false)

#endif
