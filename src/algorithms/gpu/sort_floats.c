// A GPU's sort for float.
#include <stdint.h>

typedef uint32_t key;
#define KEY_BYTES 4
#define IS_REAL true
#define ROWS 16
#include "sort_passes.h"

void hd_impl_gpu_sort_floats(struct hd_impl_work *work, struct sort sort) { sort_by_passes(work, sort); }
