// The CPU's sort for integers of 32 bits.
#include <stdint.h>

typedef uint32_t key;
#define KEY_BYTES 4
#define IS_REAL false
#include "sort_together.h"

void hd_impl_cpu_sort32(struct hd_impl_work *work, struct sort sort) { sort_together(work, sort); }
