// hd_lower_bound and hd_upper_bound: a binary search in one thread of the device.
#include <heddle.h>

#include "elements.h"

static long bisect(const void *p, long n, int type, struct operand value, int common, bool is_upper) {
    long low = 0, high = n;
    while (low < high) {
        long middle = low + (high - low) / 2;
        struct operand x = load_operand(p, middle, type, common);
        if (is_upper ? is_below(value, x) || x.has_nan : !is_below(x, value)) high = middle;
        else low = middle + 1;
    }
    return high;
}

long hd_impl_bound(bool is_upper, const void *p, long n, int type, const void *value, int value_type, const char *file,
                   int line) {
    const char *name = is_upper ? "hd_upper_bound" : "hd_lower_bound";
    struct operand wanted = load_operand(value, 0, value_type, value_type);
    long index = n;
    HD_IMPL_EACH_PIECE(work, name, file, line, n, HD_IMPL_ANSWERS, {p, type_bytes(type), HD_IMPL_READS}) {
        index = hd_eval(bisect(p, n, type, wanted, value_type, is_upper));
    }
    return index;
}
