// hd_sort, hd_sort_by_key and hd_sort_by from the host.
#include "sorts.h"

#include <heddle.h>

void hd_impl_bring_home(const struct hd_impl_work *work, struct sort sort, long first, long count) {
    size_t bytes = sort.key_bytes;
    hd_impl_memcpy((char *)sort.home.keys + first * bytes, (char *)sort.spare.keys + first * bytes, count * bytes,
                   work->file, work->line);
    if ((bytes = sort.value_bytes))
        hd_impl_memcpy((char *)sort.home.values + first * bytes, (char *)sort.spare.values + first * bytes,
                       count * bytes, work->file, work->line);
}

// Up to here a device with one unit runs a GPU's sort, and so can check it.
enum { LONGEST_ACTED_OUT = 1 << 14 };

static sorter *sorter_for(const struct hd_impl_work *work, struct sort sort) {
    if (!work->is_on_cpu && work->compute_units == 1 && sort.n > LONGEST_ACTED_OUT) return hd_impl_gpu_sort_plainly;
    if (!work->is_on_cpu && sort.key_bytes == 8) return hd_impl_gpu_sort64;
    if (!work->is_on_cpu) return sort.is_real ? hd_impl_gpu_sort_floats : hd_impl_gpu_sort32;
    if (sort.key_bytes == 8) return sort.is_real ? hd_impl_cpu_sort_doubles : hd_impl_cpu_sort64;
    if (sort.key_bytes == 4) return sort.is_real ? hd_impl_cpu_sort_floats : hd_impl_cpu_sort32;
    return hd_impl_cpu_sort_narrow;
}

void hd_impl_sort_piece(struct hd_impl_work *work, void *keys, int type, void *values, size_t value_bytes) {
    if (work->count < 2) return;
    bool is_real = type_class(type) == HD_IMPL_REAL;
    struct sort sort = {.home = {keys, values},
                        .n = work->count,
                        .key_bytes = type_bytes(type),
                        .is_real = is_real,
                        .zero = is_real || type_class(type) == HD_IMPL_SIGNED ? sign_bit(type_bytes(type)) : 0,
                        .value_bytes = value_bytes};
    if (!(sort.spare.keys = hd_impl_temporary(work, (size_t)sort.n * sort.key_bytes))) return;
    if (value_bytes && !(sort.spare.values = hd_impl_temporary(work, sort.n * value_bytes))) return;
    sort.value_unit = unit_for(values, sort.spare.values, value_bytes);
    sorter_for(work, sort)(work, sort);
}

void hd_impl_sort(const char *name, void *keys, int type, void *values, size_t value_bytes, long n, const char *file,
                  int line) {
    bool is_refused = false;
    HD_IMPL_EACH_PIECE(work, name, file, line, n, HD_IMPL_AT_ONCE, {keys, type_bytes(type), HD_IMPL_UPDATES},
                       {values, value_bytes, HD_IMPL_UPDATES}) {
        is_refused = value_bytes && overlap(keys, (size_t)n * type_bytes(type), values, n * value_bytes);
        if (!is_refused) hd_impl_sort_piece(&work, work.at[0], type, work.at[1], value_bytes);
    }
    if (is_refused)
        hd_impl_invalid("hd_sort_by_key: the values overlap the keys; use hd_sort or hd_sort_by", file, line);
}
