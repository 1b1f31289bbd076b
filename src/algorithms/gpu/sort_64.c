// A GPU's sort for keys of 64 bits.
#include <stdint.h>

typedef uint64_t key;
#define KEY_BYTES 8
#define IS_REAL sort.is_real
#define ROWS 8
#include "sort_passes.h"

void hd_impl_gpu_sort64(struct hd_impl_work *work, struct sort sort) { sort_by_passes(work, sort); }
