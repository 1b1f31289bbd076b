// hd_equal, hd_mismatch and hd_compare.
#include <heddle.h>

#include "elements.h"

// A piece of a search is short enough for indices of 32 bits, even of half elements.
#define NO_INDEX UINT32_MAX

struct comparison {
    int a_type, b_type, common;
    bool needs_order; // so a pair with a NaN is passed over
};

// Defines a function that gives the lowest `i` for which the test holds, or NO_INDEX.
#define DEFINE_SEARCH(name, T, test)                                                                                   \
    static uint32_t name(const T *a, const T *b, long n, __attribute__((unused)) struct comparison how) {              \
        uint32_t first = NO_INDEX;                                                                                     \
        hd_reduce(min, first) hd_for(i, n) {                                                                           \
            uint32_t index = (test) ? (uint32_t)i : NO_INDEX;                                                          \
            first = index < first ? index : first;                                                                     \
        }                                                                                                              \
        return first;                                                                                                  \
    }

static bool reals_differ(double a, double b, struct comparison how) {
    return a < b || b < a || (!how.needs_order && a != b);
}

static bool operands_differ(const void *a, const void *b, long index, struct comparison how) {
    struct operand x = load_operand(a, index, how.a_type, how.common),
                   y = load_operand(b, index, how.b_type, how.common);
    return how.needs_order ? is_below(x, y) || is_below(y, x) : !are_equal(x, y);
}

DEFINE_SEARCH(search_bytes, uint8_t, a[i] != b[i])
DEFINE_SEARCH(search_words, uint32_t, a[i] != b[i])
DEFINE_SEARCH(search_floats, float, reals_differ(a[i], b[i], how))
DEFINE_SEARCH(search_doubles, double, reals_differ(a[i], b[i], how))
DEFINE_SEARCH(search_mixed, void, operands_differ(a, b, i, how))

// Narrow integers go by words too, if they are aligned, and only the last word is taken apart.
static long search_integers(const uint8_t *a, const uint8_t *b, long n, long bytes, struct comparison how) {
    long total = n * bytes, start = 0, length = total;
    if (((uintptr_t)a | (uintptr_t)b) % 4 == 0 && total >= 4) {
        long word = search_words((const uint32_t *)a, (const uint32_t *)b, total / 4, how);
        if (word != NO_INDEX && bytes >= 4) return word * 4 / bytes;
        start = word == NO_INDEX ? total / 4 * 4 : word * 4;
        length = word == NO_INDEX ? total % 4 : 4;
    }
    long byte = length ? search_bytes(a + start, b + start, length, how) : NO_INDEX;
    return byte == NO_INDEX ? n : (start + byte) / bytes;
}

// Gives an index in the piece, or any past its end. Elements of one type differ where any of their parts do.
static long search_piece(const struct hd_impl_work *work, struct comparison how) {
    const void *a = work->at[0], *b = work->at[1];
    long n = work->count, bytes = type_bytes(how.a_type), parts = bytes / part_bytes(how.a_type);
    if (how.a_type != how.b_type) return search_mixed(a, b, n, how);
    if (!is_floating_type(how.a_type)) return search_integers(a, b, n, bytes, how);
    return (bytes / parts == sizeof(float) ? search_floats(a, b, n * parts, how)
                                           : search_doubles(a, b, n * parts, how)) /
           parts;
}

long hd_impl_mismatch(const char *name, const void *a, int a_type, const void *b, int b_type, int common, long n,
                      const char *file, int line) {
    struct comparison how = {a_type, b_type, common, false};
    long equal = 0;
    HD_IMPL_EACH_PIECE(work, name, file, line, n, HD_IMPL_SEARCHES, {a, type_bytes(a_type), HD_IMPL_READS},
                       {b, type_bytes(b_type), HD_IMPL_READS}) {
        long index = search_piece(&work, how);
        work.is_done = index < work.count;
        equal += work.is_done ? index : work.count;
    }
    return equal;
}

int hd_impl_compare(const void *a, int a_type, const void *b, int b_type, int common, long n, const char *file,
                    int line) {
    struct comparison how = {a_type, b_type, common, true};
    int order = 0;
    HD_IMPL_EACH_PIECE(work, "hd_compare", file, line, n, HD_IMPL_SEARCHES, {a, type_bytes(a_type), HD_IMPL_READS},
                       {b, type_bytes(b_type), HD_IMPL_READS}) {
        long index = search_piece(&work, how);
        const void *left = work.at[0], *right = work.at[1];
        work.is_done = index < work.count;
        if (work.is_done)
            order =
                hd_eval(is_below(load_operand(left, index, a_type, common), load_operand(right, index, b_type, common)))
                    ? -1
                    : 1;
    }
    return order;
}
