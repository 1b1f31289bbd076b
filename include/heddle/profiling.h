// Regions: names for parts of host code, which HEDDLE_PROFILE and NVTX tools show. They nest, and each thread has its
// own. Nothing here waits or fails, and with HEDDLE_SERIAL nothing is recorded.
#ifndef HEDDLE_PROFILING_H
#define HEDDLE_PROFILING_H

#include "impl/base.h"

// Opens a region in this thread. The name is copied.
HD_IMPL_API void hd_region_begin(const char *name);

// Closes this thread's innermost region, if it has one.
HD_IMPL_API void hd_region_end(void);

// A declaration that opens a region until its block is left, in any way but by longjmp.
#define hd_region(...) HD_IMPL_NAMED(HD_IMPL_REGION, __VA_ARGS__)

#define HD_IMPL_REGION(id, ...)                                                                                        \
    __attribute__((cleanup(hd_impl_leave_region), unused)) const int id = (hd_region_begin(__VA_ARGS__), 0)

HD_IMPL_INLINE void hd_impl_leave_region(const int *region) {
    (void)region;
    hd_region_end();
}

#ifdef HEDDLE_SERIAL
HD_IMPL_API void hd_region_begin(const char *name) { (void)name; }
HD_IMPL_API void hd_region_end(void) {}
#endif

#endif
