#include "cache.h"

#include <stdio.h>
#include <stdlib.h>

#include "isa.h"

// AMD's processors have a last-level cache for every eight cores.
enum { LEAST_BYTES_PER_CORE = 4 << 20 };

static double cache_bytes; // 0 if stores never bypass it

// sysconf gives the sum of a package's caches, also to a virtual machine that has one of them.
void measure_cache(int cores) {
    FILE *file = streaming_pays(cores) ? fopen("/sys/devices/system/cpu/cpu0/cache/index3/size", "re") : NULL;
    if (!file) return;
    char kibibytes[32];
    if (fgets(kibibytes, sizeof kibibytes, file)) cache_bytes = (double)strtol(kibibytes, NULL, 10) * 1024;
    (void)fclose(file);
    double least = (double)cores * LEAST_BYTES_PER_CORE;
    if (cache_bytes > 0 && cache_bytes < least) cache_bytes = least;
}

uint64_t cache_share(double threads) {
    return cache_bytes > 0 ? (uint64_t)((cache_bytes - 1) / threads) + 1 : UINT64_MAX;
}
