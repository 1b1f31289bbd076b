// How much a kernel may write before its stores had better bypass the cache.
#pragma once

#include <stdint.h>

void measure_cache(int cores);

// hd_cpu_scratch.cache_share, for a launch of so many threads.
uint64_t cache_share(double threads);
