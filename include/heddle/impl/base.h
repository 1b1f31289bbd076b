// What the other headers are built from. Names that start with hd_impl_ or HD_IMPL_ are not for programs to use.
#ifndef HEDDLE_IMPL_BASE_H
#define HEDDLE_IMPL_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// A file is compiled in one of three ways: by hdcc, with HEDDLE_SERIAL, or as host code that calls the runtime.
#if defined(__HDCC__) && !defined(HEDDLE_SERIAL) && !defined(__cplusplus)
#define HD_IMPL_HDCC 1
#endif

#ifdef __cplusplus
#define HD_IMPL_EXTERN extern "C"
#define HD_IMPL_STATIC_ASSERT static_assert
#else
#define HD_IMPL_EXTERN extern
#define HD_IMPL_STATIC_ASSERT _Static_assert
#endif

// Declares a function of the runtime.
#ifdef HEDDLE_SERIAL
#define HD_IMPL_API static inline __attribute__((unused))
#else
#define HD_IMPL_API HD_IMPL_EXTERN __attribute__((visibility("default")))
#endif

// Without debug information of their own, these helpers take their caller's line in hdcc's messages.
#ifdef HD_IMPL_HDCC
#define HD_IMPL_INLINE static inline __attribute__((unused, nodebug))
#else
#define HD_IMPL_INLINE static inline __attribute__((unused))
#endif

#define HD_IMPL_HERE __FILE__, __LINE__

#define HD_IMPL_PASTE(a, b) a##b
#define HD_IMPL_JOIN(a, b) HD_IMPL_PASTE(a, b)

// Chooses a macro by the number of arguments: HD_IMPL_FOURTH(__VA_ARGS__, for_three, for_two, for_one, ~).
#define HD_IMPL_FOURTH(a, b, c, chosen, ...) chosen

// Moves the last of up to nine arguments to the front, so that the others may be one compound literal with commas.
#define HD_IMPL_LAST_FIRST(...)                                                                                        \
    HD_IMPL_JOIN(HD_IMPL_ROTATE, HD_IMPL_TENTH(__VA_ARGS__, 9, 8, 7, 6, 5, 4, 3, 2, 1, ~))(__VA_ARGS__)
#define HD_IMPL_TENTH(a, b, c, d, e, f, g, h, i, chosen, ...) chosen
#define HD_IMPL_ROTATE2(a, last) last, a
#define HD_IMPL_ROTATE3(a, b, last) last, a, b
#define HD_IMPL_ROTATE4(a, b, c, last) last, a, b, c
#define HD_IMPL_ROTATE5(a, b, c, d, last) last, a, b, c, d
#define HD_IMPL_ROTATE6(a, b, c, d, e, last) last, a, b, c, d, e
#define HD_IMPL_ROTATE7(a, b, c, d, e, f, last) last, a, b, c, d, e, f
#define HD_IMPL_ROTATE8(a, b, c, d, e, f, g, last) last, a, b, c, d, e, f, g
#define HD_IMPL_ROTATE9(a, b, c, d, e, f, g, h, last) last, a, b, c, d, e, f, g, h

// Clang 22 counts __COUNTER__ as an extension even in a system header, and before a _Pragma beside it could act.
#if defined(__clang__) && __clang_major__ >= 22
#pragma clang diagnostic ignored "-Wc2y-extensions"
#endif

// Calls macro(name, ...) with a new name, so that a use inside another's arguments shadows nothing.
#define HD_IMPL_NAMED(macro, ...) HD_IMPL_CALL(macro, HD_IMPL_JOIN(hd_impl_, __COUNTER__), __VA_ARGS__)
#define HD_IMPL_CALL(macro, ...) macro(__VA_ARGS__)

// Declares `name` as a copy of the value, with the value's own type. The comma lets a bit-field or NULL through.
#ifdef __cplusplus
#define HD_IMPL_COPY(name, ...) auto name = ((void)0, (__VA_ARGS__))
#else
#define HD_IMPL_COPY(name, ...) __auto_type name = ((void)0, (__VA_ARGS__))
#endif

// Reports a wrong argument. In a kernel, that ends the kernel.
HD_IMPL_API void hd_impl_invalid(const char *cause, const char *file, int line);
HD_IMPL_API void hd_impl_out_of_memory(const char *cause, const char *file, int line);

#endif
