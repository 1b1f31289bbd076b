// The CPU's sort for integers of 64 bits, and pointers.
#include <stdint.h>

typedef uint64_t key;
#define KEY_BYTES 8
#define IS_REAL false
#include "sort_together.h"

void hd_impl_cpu_sort64(struct hd_impl_work *work, struct sort sort) { sort_together(work, sort); }
