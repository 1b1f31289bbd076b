// hd_sort, hd_sort_by_key and hd_sort_by.
#ifndef HEDDLE_IMPL_SORTS_H
#define HEDDLE_IMPL_SORTS_H

#include "expression_algorithms.h"
#include "moves.h"
#include "number_algorithms.h"

#ifndef HEDDLE_SERIAL
// There are no values if their size is 0.
HD_IMPL_API void hd_impl_sort(const char *name, void *keys, int type, void *values, size_t value_bytes, long n,
                              const char *file, int line);
// The same within a work of one piece.
HD_IMPL_API void hd_impl_sort_piece(struct hd_impl_work *work, void *keys, int type, void *values, size_t value_bytes);
#endif

// What one thread moves while it sorts.
struct hd_impl_columns {
    void *first;
    size_t first_bytes, first_unit;
    void *second;
    size_t second_bytes, second_unit;
};

HD_IMPL_INLINE void hd_impl_swap_rows(struct hd_impl_columns columns, long a, long b) {
    char *first = (char *)columns.first, *second = (char *)columns.second;
    size_t bytes = columns.first_bytes;
    hd_impl_swap(first + (size_t)a * bytes, first + (size_t)b * bytes, bytes, columns.first_unit);
    bytes = columns.second_bytes;
    if (bytes) hd_impl_swap(second + (size_t)a * bytes, second + (size_t)b * bytes, bytes, columns.second_unit);
}

// Exchanges the rows before `middle` with those from there on.
HD_IMPL_INLINE void hd_impl_rotate_rows(struct hd_impl_columns columns, long first, long middle, long end) {
    for (long next = middle; first < middle && middle < end;) {
        hd_impl_swap_rows(columns, first++, next++);
        if (next == end) next = middle;
        else if (first == middle) middle = next;
    }
}

#define HD_IMPL_KEY_AT(p, k, x, ...)                                                                                   \
    __extension__({                                                                                                    \
        HD_IMPL_ELEMENT(x, p, k);                                                                                      \
        (__VA_ARGS__);                                                                                                 \
    })

// Only a NaN is not at most itself. The copies keep compilers from warning of that comparison.
#define HD_IMPL_PRECEDES(name, p, a, b, ...)                                                                           \
    __extension__({                                                                                                    \
        HD_IMPL_COPY(name##_a, HD_IMPL_KEY_AT(p, a, __VA_ARGS__));                                                     \
        HD_IMPL_COPY(name##_b, HD_IMPL_KEY_AT(p, b, __VA_ARGS__));                                                     \
        HD_IMPL_COPY(name##_same, name##_a);                                                                           \
        !(name##_b <= name##_a) && name##_a <= name##_same;                                                            \
    })

// A stable merge sort in place, in n log^2 n steps. A block that holds two sorted runs is rotated so that its lower
// half has the lower elements. Each half is then such a block, and where its second run starts can be seen, so no stack
// is needed. Short blocks are finished by insertion.
#define HD_IMPL_SORT_IN_THREAD(name, columns, p, n, ...)                                                               \
    for (long name##_sorted = 8; name##_sorted == 8 || name##_sorted < (n); name##_sorted *= 2)                        \
        for (long name##_half = name##_sorted; name##_half >= 8; name##_half /= 2)                                     \
            for (long name##_start = 0; name##_start < (n); name##_start += 2 * name##_half) {                         \
                long name##_middle = name##_start + name##_half;                                                       \
                long name##_end = (n) - name##_middle < name##_half ? (n) : name##_middle + name##_half;               \
                long name##_second = name##_start + 1;                                                                 \
                for (long name##_k = name##_second; name##_second < name##_end;) {                                     \
                    if (name##_k == name##_start || !HD_IMPL_PRECEDES(name, p, name##_k, name##_k - 1, __VA_ARGS__))   \
                        name##_k = ++name##_second;                                                                    \
                    else if (name##_half > 8) break;                                                                   \
                    else hd_impl_swap_rows(columns, name##_k, name##_k - 1), name##_k--;                               \
                }                                                                                                      \
                if (name##_second >= name##_end || name##_middle >= name##_end) continue;                              \
                long name##_both = name##_middle + name##_second;                                                      \
                long name##_low = name##_both - name##_end > name##_start ? name##_both - name##_end : name##_start;   \
                long name##_high = name##_second < name##_middle ? name##_second : name##_middle;                      \
                while (name##_low < name##_high) {                                                                     \
                    long name##_k = (name##_low + name##_high) / 2;                                                    \
                    if (HD_IMPL_PRECEDES(name, p, name##_both - name##_k - 1, name##_k, __VA_ARGS__))                  \
                        name##_high = name##_k;                                                                        \
                    else name##_low = name##_k + 1;                                                                    \
                }                                                                                                      \
                hd_impl_rotate_rows(columns, name##_low, name##_second, name##_both - name##_low);                     \
            }

#define HD_IMPL_CHECK_KEY(title, key)                                                                                  \
    HD_IMPL_STATIC_ASSERT(HD_IMPL_CLASS(key) != HD_IMPL_OTHER && HD_IMPL_CLASS(key) != HD_IMPL_COMPLEX,                \
                          title " needs keys that are real numbers or pointers; hd_sort_by can pick one of a struct")

#define HD_IMPL_SORT_COLUMNS(name, title, keys, values, value_bytes, n)                                                \
    HD_IMPL_CHECK_KEY(title, *keys);                                                                                   \
    HD_IMPL_PRECOMPILED(                                                                                               \
        title, keys, values, n, *keys,                                                                                 \
        hd_impl_sort(title, (void *)keys, HD_IMPL_TYPE(*keys), (void *)values, value_bytes, n, HD_IMPL_HERE)) {        \
        struct hd_impl_columns name = {keys, HD_IMPL_LAYOUT(keys), values, value_bytes,                                \
                                       __alignof__(__typeof__(*values))};                                              \
        HD_IMPL_SORT_IN_THREAD(name, name, keys, n, name##_x, name##_x)                                                \
    }

#define HD_IMPL_SORT(name, p, n)                                                                                       \
    __extension__({                                                                                                    \
        HD_IMPL_COPY(name##_keys, p);                                                                                  \
        long name##_n = (long)(n);                                                                                     \
        HD_IMPL_SORT_COLUMNS(name, "hd_sort", name##_keys, name##_keys, 0, name##_n)                                   \
    })

#define HD_IMPL_SORT_BY_KEY(name, keys, values, n)                                                                     \
    __extension__({                                                                                                    \
        HD_IMPL_COPY(name##_keys, keys);                                                                               \
        HD_IMPL_COPY(name##_values, values);                                                                           \
        long name##_n = (long)(n);                                                                                     \
        HD_IMPL_SORT_COLUMNS(name, "hd_sort_by_key", name##_keys, name##_values, sizeof(__typeof__(*name##_values)),   \
                             name##_n)                                                                                 \
    })

#define HD_IMPL_SORT_BY(name, p, n, ...)                                                                               \
    __extension__({                                                                                                    \
        HD_IMPL_COPY(name##_p, p);                                                                                     \
        long name##_n = (long)(n);                                                                                     \
        typedef __typeof__(HD_IMPL_KEY_AT(name##_p, 0, __VA_ARGS__)) name##_key;                                       \
        HD_IMPL_CHECK_KEY("hd_sort_by", *(name##_key *)0);                                                             \
        HD_IMPL_STATIC_ASSERT(sizeof(name##_key) <= 8, "hd_sort_by takes no long double or __int128 key");             \
        HD_IMPL_UNLESS_NEGATIVE("hd_sort_by", name##_n)                                                                \
        HD_IMPL_ON_HOST(HD_IMPL_EACH_PIECE(name##_work, "hd_sort_by", __FILE__, __LINE__, name##_n, HD_IMPL_QUEUES,    \
                                           HD_IMPL_RANGE(name##_p, HD_IMPL_UPDATES)) {                                 \
            name##_key *name##_keys =                                                                                  \
                (name##_key *)hd_impl_temporary(&name##_work, (size_t)name##_n * sizeof(name##_key));                  \
            if (!name##_keys) continue;                                                                                \
            hd_for(name##_k, name##_n) name##_keys[name##_k] = HD_IMPL_KEY_AT(name##_p, name##_k, __VA_ARGS__);        \
            hd_impl_sort_piece(&name##_work, (void *)name##_keys, HD_IMPL_TYPE(*name##_keys), (void *)name##_p,        \
                               sizeof(__typeof__(*name##_p)));                                                         \
        })                                                                                                             \
        else {                                                                                                         \
            HD_IMPL_AS_KERNEL(name);                                                                                   \
            struct hd_impl_columns name = {name##_p, HD_IMPL_LAYOUT(name##_p), NULL, 0, 0};                            \
            HD_IMPL_SORT_IN_THREAD(name, name, name##_p, name##_n, __VA_ARGS__)                                        \
        }                                                                                                              \
    })

#endif
