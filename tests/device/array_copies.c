// Copies between spaces and layouts, growth, and algorithms over views. No kernel is written here, so any C or C++
// compiler can build it.
#include "device.h"

enum { SIDE = 6, CELLS = SIDE * SIDE * SIDE * SIDE };

static uint64_t draws;
static long below(long n) { return (long)(scramble(draws++) % (uint64_t)n); }

static hd_indices any_span(long count) {
    long step = count == 1 || count > SIDE / 2 ? 1 : 1 + below(2), first = below(SIDE - (count - 1) * step);
    return hd_bounds(first, first + (count - 1) * step, step);
}

// The place of a view's n-th element in its whole array.
#define PLACE(view, whole, n)                                                                                          \
    (&hd_at(view, (n) % (view).extent[0], (n) / (view).extent[0] % (view).extent[1],                                   \
            (n) / (view).extent[0] / (view).extent[1] % (view).extent[2],                                              \
            (n) / (view).extent[0] / (view).extent[1] / (view).extent[2]) -                                            \
     (whole).data)

// Copies a random part of one array to a part of another or of itself. Nothing else may change.
#define DEFINE_COPIES(name, T)                                                                                         \
    static void name(hd_space to_space, hd_space from_space, int round) {                                              \
        typedef hd_array(T, 4) block;                                                                                  \
        typedef hd_fortran_array(T, 4) turned;                                                                         \
        typedef hd_strided_array(T, 4) part;                                                                           \
        static T first[CELLS], expected[CELLS], actual[CELLS];                                                         \
        for (long k = 0; k < CELLS * (long)sizeof(T); k++)                                                             \
            ((char *)first)[k] = (char)below(256), ((char *)expected)[k] = 1;                                          \
        hd_indices all = hd_span(0, SIDE);                                                                             \
        hd_scoped block source =                                                                                       \
            hd_array_clone(block, hd_array_wrap(block, "from", first, all, all, all, all), from_space);                \
        hd_scoped block other =                                                                                        \
            hd_array_clone(block, hd_array_wrap(block, "to", expected, all, all, all, all), to_space);                 \
        bool overlaps = to_space == from_space && round % 3 == 2;                                                      \
        if (overlaps) memcpy(expected, first, sizeof first);                                                           \
        part whole = hd_array_as(part, overlaps ? source : other);                                                     \
        if (round % 2) whole = hd_array_as(part, hd_array_reshape(turned, whole, all, all, all, all));                 \
        long n[4];                                                                                                     \
        for (int d = 0; d < 4; d++) n[d] = below(2) || round < 2 ? SIDE : 1 + below(SIDE);                             \
        part from = hd_array_slice(part, source, any_span(n[0]), any_span(n[1]), any_span(n[2]), any_span(n[3]));      \
        part to = hd_array_slice(part, whole, any_span(n[0]), any_span(n[1]), any_span(n[2]), any_span(n[3]));         \
        hd_array_copy(to, from);                                                                                       \
        hd_copy(actual, whole.data, CELLS);                                                                            \
        for (long k = 0; k < hd_array_size(to); k++) expected[PLACE(to, whole, k)] = first[PLACE(from, source, k)];    \
        check_context(#name " to space %d from %d, round %d", to_space, from_space, round);                            \
        CHECK_SAME(actual, expected, CELLS);                                                                           \
    }

struct triple {
    short parts[3];
};

DEFINE_COPIES(copy_chars, char)
DEFINE_COPIES(copy_ints, int)
DEFINE_COPIES(copy_longs, long)
DEFINE_COPIES(copy_triples, struct triple)

typedef hd_fortran_array(int, 1) vector;
typedef hd_array(int, 2) matrix;
typedef hd_strided_array(int, 1) line;

#define CHECK_HOLDS(array, ...)                                                                                        \
    do {                                                                                                               \
        int expected[] = {__VA_ARGS__}, actual[LENGTH(expected)] = {0};                                                \
        hd_array_copy(hd_array_wrap(line, "actual", actual, LENGTH(actual)), array);                                   \
        CHECK_SAME(actual, expected, LENGTH(actual));                                                                  \
    } while (0)

static void growth(hd_space space) {
    hd_scoped vector v = hd_array_new(vector, "v", space, 0);
    int moves = 0;
    for (int k = 0; k < 100; k++) {
        const int *before = v.data;
        CHECK(hd_array_append(v, &k, 1));
        moves += v.data != before;
    }
    CHECK(moves <= 8 && v.extent[0] == 100 && v.lower[0] == 1 && hd_space_of(v.data) == space);
    CHECK_HOLDS(hd_array_slice(line, v, hd_bounds(1, 100, 33)), 0, 33, 66, 99);

    hd_scoped vector other = hd_array_retain(v);
    CHECK(hd_array_resize(v, 3) && hd_array_append(v, v.data, 3) && hd_array_append(v, v.data + 1, 2));
    CHECK_HOLDS(v, 0, 1, 2, 0, 1, 2, 1, 2);
    CHECK_HOLDS(hd_array_slice(line, other, hd_bounds(3, 5)), 2, 3, 4);
    CHECK(hd_array_references(v) == 1 && hd_array_references(other) == 1);

    hd_scoped line sparse = hd_array_slice(line, other, hd_span(2, 8, 2));
    CHECK(hd_array_resize(sparse, 1000) && hd_array_resize(sparse, 3) && hd_space_of(sparse.data) == space);
    CHECK_HOLDS(sparse, 1, 3, 5);
}

static long count_in(line view, int value) {
    hd_array_read(p, n, view) return hd_count(p, n, value);
    return -1;
}

static void algorithms(hd_space space) {
    int values[] = {1, 2, 3, 4, 2, 6, 7, 8, 2};
    hd_scoped matrix m = hd_array_clone(matrix, hd_array_wrap(matrix, "m", values, 3, 3), space);
    CHECK_EQUAL(count_in(hd_array_slice(line, m, HD_ALL, 1), 2), 2);
    hd_array_read(p, n, m) CHECK(p == m.data && n == 9);
    hd_array_update(p, n, hd_array_slice(matrix, m, hd_span(1, 3), hd_span(0, 2))) {
        CHECK_EQUAL(hd_space_of(p), space);
        hd_copy(p, values, n);
        break;
    }
    CHECK_HOLDS(hd_array_reshape(line, m, 9), 1, 2, 3, 1, 2, 6, 3, 4, 2);
}

int main(void) {
    static const hd_space spaces[] = {HD_HOST, HD_DEVICE, HD_UNIFIED, HD_PINNED};
    for (int k = 0; k < 16; k++)
        for (int round = 0; round < 9; round++) {
            copy_chars(spaces[k / 4], spaces[k % 4], round);
            copy_ints(spaces[k / 4], spaces[k % 4], round);
            copy_longs(spaces[k / 4], spaces[k % 4], round);
            copy_triples(spaces[k / 4], spaces[k % 4], round);
        }
    for (int k = 0; k < 4; k++) {
        check_context("space %d", k);
        growth(spaces[k]);
        algorithms(spaces[k]);
    }
    WAIT();
    return verdict();
}
