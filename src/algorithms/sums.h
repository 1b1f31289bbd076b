// Adds up integers of 1, 2, 4 or 8 bytes as unsigned ones, each with the bits of `flip` inverted.
#pragma once

#include "number.h"

HIDDEN uint64_t hd_impl_cpu_sum(const void *p, long n, int bytes, uint64_t flip);
HIDDEN uint64_t hd_impl_gpu_sum(const void *p, long n, int bytes, uint64_t flip, int compute_units);
