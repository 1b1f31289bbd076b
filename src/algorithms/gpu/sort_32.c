// A GPU's sort for integers of up to 32 bits.
#include <stdint.h>

typedef uint32_t key;
#define KEY_BYTES sort.key_bytes
#define IS_REAL false
#define ROWS 16
#include "sort_passes.h"

void hd_impl_gpu_sort32(struct hd_impl_work *work, struct sort sort) { sort_by_passes(work, sort); }
