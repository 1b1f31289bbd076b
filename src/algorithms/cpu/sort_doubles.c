// The CPU's sort for double.
#include <stdint.h>

typedef uint64_t key;
#define KEY_BYTES 8
#define IS_REAL true
#include "sort_reals.h"

void hd_impl_cpu_sort_doubles(struct hd_impl_work *work, struct sort sort) {
    sort_reals(work, sort, hd_impl_cpu_sort64);
}
