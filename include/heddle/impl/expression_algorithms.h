// The algorithms that take an expression. Each is one kernel in the user's file.
#ifndef HEDDLE_IMPL_EXPRESSION_ALGORITHMS_H
#define HEDDLE_IMPL_EXPRESSION_ALGORITHMS_H

#include "../kernels.h"
#include "work.h"

#define HD_IMPL_ELEMENT(x, p, k) __attribute__((unused)) HD_IMPL_COPY(x, (p)[k])

// Declares `piece`, which is range `k` of the work's piece, with the type of `p`.
#define HD_IMPL_PIECE(piece, p, work, k) __typeof__(p) piece = (__typeof__(p))(work).at[k]

// Comes first in the block where the calling thread evaluates the expression, which is device code.
#ifdef HEDDLE_SERIAL
#define HD_IMPL_AS_KERNEL(name)                                                                                        \
    long name##_nested __attribute__((unused, cleanup(hd_impl_serial_leave))) = hd_impl_serial_enter()
#else
#define HD_IMPL_AS_KERNEL(name) (void)0
#endif

// Lanes of 32 bits are faster than those of 64, and a short piece needs no more.
#define HD_IMPL_COUNT_IF(name, p, n, x, ...)                                                                           \
    __extension__({                                                                                                    \
        HD_IMPL_COPY(name##_p, p);                                                                                     \
        long name##_n = (long)(n), name = 0;                                                                           \
        HD_IMPL_UNLESS_NEGATIVE("hd_count_if", name##_n)                                                               \
        HD_IMPL_ON_HOST(HD_IMPL_EACH_PIECE(name##_work, "hd_count_if", __FILE__, __LINE__, name##_n,                   \
                                           HD_IMPL_ANSWERS | HD_IMPL_SHORT_PIECES,                                     \
                                           HD_IMPL_RANGE(name##_p, HD_IMPL_READS)) {                                   \
            HD_IMPL_PIECE(name##_piece, name##_p, name##_work, 0);                                                     \
            int name##_found = 0;                                                                                      \
            hd_reduce(+, name##_found) hd_for(name##_k, name##_work.count) {                                           \
                HD_IMPL_ELEMENT(x, name##_piece, name##_k);                                                            \
                name##_found += (bool)(__VA_ARGS__);                                                                   \
            }                                                                                                          \
            name += name##_found;                                                                                      \
        })                                                                                                             \
        else {                                                                                                         \
            HD_IMPL_AS_KERNEL(name);                                                                                   \
            for (long name##_k = 0; name##_k < name##_n; name##_k++) {                                                 \
                HD_IMPL_ELEMENT(x, name##_p, name##_k);                                                                \
                name += (bool)(__VA_ARGS__);                                                                           \
            }                                                                                                          \
        }                                                                                                              \
        name;                                                                                                          \
    })

#define HD_IMPL_FIND_IF(name, title, answer, p, n, x, ...)                                                             \
    __extension__({                                                                                                    \
        HD_IMPL_COPY(name##_p, p);                                                                                     \
        long name##_n = (long)(n), name = name##_n;                                                                    \
        HD_IMPL_UNLESS_NEGATIVE(title, name##_n)                                                                       \
        HD_IMPL_ON_HOST(HD_IMPL_EACH_PIECE(name##_work, title, __FILE__, __LINE__, name##_n, HD_IMPL_SEARCHES,         \
                                           HD_IMPL_RANGE(name##_p, HD_IMPL_READS)) {                                   \
            HD_IMPL_PIECE(name##_piece, name##_p, name##_work, 0);                                                     \
            uint32_t name##_first = UINT32_MAX;                                                                        \
            hd_reduce(min, name##_first) hd_for(name##_k, name##_work.count) {                                         \
                HD_IMPL_ELEMENT(x, name##_piece, name##_k);                                                            \
                uint32_t name##_at = (bool)(__VA_ARGS__) ? (uint32_t)name##_k : UINT32_MAX;                            \
                name##_first = name##_at < name##_first ? name##_at : name##_first;                                    \
            }                                                                                                          \
            name##_work.is_done = name##_first != UINT32_MAX;                                                          \
            if (name##_work.is_done) name = name##_work.first + name##_first;                                          \
        })                                                                                                             \
        else {                                                                                                         \
            HD_IMPL_AS_KERNEL(name);                                                                                   \
            for (name = 0; name < name##_n; name++) {                                                                  \
                HD_IMPL_ELEMENT(x, name##_p, name);                                                                    \
                if ((bool)(__VA_ARGS__)) break;                                                                        \
            }                                                                                                          \
        }                                                                                                              \
        answer(name, name##_n);                                                                                        \
    })

#define HD_IMPL_TRANSFORM(name, destination, source, n, x, ...)                                                        \
    __extension__({                                                                                                    \
        HD_IMPL_COPY(name##_to, destination);                                                                          \
        HD_IMPL_COPY(name##_from, source);                                                                             \
        long name##_n = (long)(n);                                                                                     \
        HD_IMPL_UNLESS_NEGATIVE("hd_transform", name##_n)                                                              \
        HD_IMPL_ON_HOST(HD_IMPL_EACH_PIECE(name##_work, "hd_transform", __FILE__, __LINE__, name##_n, HD_IMPL_QUEUES,  \
                                           HD_IMPL_RANGE(name##_to, HD_IMPL_WRITES),                                   \
                                           HD_IMPL_RANGE(name##_from, HD_IMPL_READS)) {                                \
            HD_IMPL_PIECE(name##_out, name##_to, name##_work, 0);                                                      \
            HD_IMPL_PIECE(name##_in, name##_from, name##_work, 1);                                                     \
            hd_for(name##_k, name##_work.count) {                                                                      \
                HD_IMPL_ELEMENT(x, name##_in, name##_k);                                                               \
                name##_out[name##_k] = (__VA_ARGS__);                                                                  \
            }                                                                                                          \
        })                                                                                                             \
        else {                                                                                                         \
            HD_IMPL_AS_KERNEL(name);                                                                                   \
            for (long name##_k = 0; name##_k < name##_n; name##_k++) {                                                 \
                HD_IMPL_ELEMENT(x, name##_from, name##_k);                                                             \
                name##_to[name##_k] = (__VA_ARGS__);                                                                   \
            }                                                                                                          \
        }                                                                                                              \
    })

#endif
