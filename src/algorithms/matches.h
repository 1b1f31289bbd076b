// Counts the elements of 1, 2, 4 or 8 bytes whose bits, under a mask, are the wanted ones.
#pragma once

#include "number.h"

struct pattern {
    int bytes;
    uint64_t mask, wanted;
};

// A search gives `first`, which is `n` if there is none, and may stop there. Otherwise only `count` means anything.
struct matches {
    long count, first;
};

HIDDEN struct matches hd_impl_cpu_matches(const void *p, long n, struct pattern pattern, bool is_search);
HIDDEN struct matches hd_impl_gpu_matches(const void *p, long n, struct pattern pattern, bool is_search,
                                          int compute_units);
