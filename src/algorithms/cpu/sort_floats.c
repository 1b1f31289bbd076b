// The CPU's sort for float.
#include <stdint.h>

typedef uint32_t key;
#define KEY_BYTES 4
#define IS_REAL true
#include "sort_reals.h"

void hd_impl_cpu_sort_floats(struct hd_impl_work *work, struct sort sort) {
    sort_reals(work, sort, hd_impl_cpu_sort32);
}
