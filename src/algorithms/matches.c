// hd_count and hd_find: works out which bits an element must have to equal the value, so that kernels need no types.
#include "matches.h"

#include <complex.h>
#include <heddle.h>
#include <string.h>

#include "elements.h"

// A complex number has two parts. Each one's masked bits lie from `wanted` to `wanted + span`.
struct test {
    int part_count;
    struct pattern parts[2];
    uint64_t span;
};

// A value that changes when it is rounded to the elements' type equals none of them. Zero has either sign.
static bool describe_real(long double value, int bytes, struct pattern *pattern) {
    float narrow = (float)value;
    double wide = (double)value;
    *pattern = (struct pattern){bytes, value == 0 ? sign_bit(bytes) - 1 : all_bits(bytes), 0};
    if (value != 0) memcpy(&pattern->wanted, bytes == sizeof narrow ? (void *)&narrow : (void *)&wide, (size_t)bytes);
    return (bytes == sizeof narrow ? narrow : wide) == value;
}

// Gives whether any element can equal the value.
static bool describe(int type, const void *value, int value_type, struct test *test) {
    int bytes = part_bytes(type);
    *test = (struct test){.part_count = type_bytes(type) / bytes};
    if (is_floating_type(type)) {
        long double complex wanted = hd_impl_read_floating(value, value_type);
        return describe_real(creall(wanted), bytes, &test->parts[0]) &&
               (test->part_count == 1 ? cimagl(wanted) == 0 : describe_real(cimagl(wanted), bytes, &test->parts[1]));
    }
    struct integer_range range = hd_impl_equal_integers(type, value, value_type);
    test->parts[0] = (struct pattern){bytes, all_bits(bytes), (uint64_t)range.least & all_bits(bytes)};
    test->span = (uint64_t)(range.greatest - range.least);
    return !range.is_empty;
}

static bool part_passes(const void *p, long index, struct pattern part, uint64_t span) {
    return (load_bits(p, index, part.bytes) & part.mask) - part.wanted <= span;
}

static struct matches match_any_test(const void *p, long n, struct test test) {
    long count = 0, first = n;
    hd_reduce(+, count) hd_reduce(min, first) hd_for(i, n) {
        if (!part_passes(p, i * test.part_count, test.parts[0], test.span)) continue;
        if (test.part_count == 2 && !part_passes(p, 2 * i + 1, test.parts[1], test.span)) continue;
        count++;
        if (i < first) first = i;
    }
    return (struct matches){count, first};
}

static struct matches match_piece(const struct hd_impl_work *work, struct test test, bool is_search) {
    const void *p = work->at[0];
    if (test.part_count > 1 || test.span) return match_any_test(p, work->count, test);
    return work->is_on_cpu ? hd_impl_cpu_matches(p, work->count, test.parts[0], is_search)
                           : hd_impl_gpu_matches(p, work->count, test.parts[0], is_search, work->compute_units);
}

long hd_impl_count(const void *p, long n, int type, const void *value, int value_type, const char *file, int line) {
    struct test test;
    bool is_possible = describe(type, value, value_type, &test);
    long count = 0;
    HD_IMPL_EACH_PIECE(work, "hd_count", file, line, n, HD_IMPL_ANSWERS, {p, type_bytes(type), HD_IMPL_READS}) {
        if (is_possible) count += match_piece(&work, test, false).count;
    }
    return count;
}

long hd_impl_find(const void *p, long n, int type, const void *value, int value_type, const char *file, int line) {
    struct test test;
    bool is_possible = describe(type, value, value_type, &test);
    long index = n;
    HD_IMPL_EACH_PIECE(work, "hd_find", file, line, n, HD_IMPL_SEARCHES, {p, type_bytes(type), HD_IMPL_READS}) {
        long first = is_possible ? match_piece(&work, test, true).first : work.count;
        if (first < work.count) index = work.first + first;
        work.is_done = !is_possible || index < n;
    }
    return index;
}
