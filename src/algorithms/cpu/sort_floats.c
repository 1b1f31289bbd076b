// The CPU's sort for float.
#include <stdint.h>

typedef uint32_t key;
#define KEY_BYTES 4
#define IS_REAL true
#include "sort_together.h"

void hd_impl_cpu_sort_floats(struct hd_impl_work *work, struct sort sort) { sort_together(work, sort); }
