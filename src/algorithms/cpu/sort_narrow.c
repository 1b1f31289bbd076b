// The CPU's sort for integers of 8 or 16 bits.
#include <stdint.h>

typedef uint32_t key;
#define KEY_BYTES sort.key_bytes
#define IS_REAL false
#include "sort_together.h"

void hd_impl_cpu_sort_narrow(struct hd_impl_work *work, struct sort sort) { sort_together(work, sort); }
