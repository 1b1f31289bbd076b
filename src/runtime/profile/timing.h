// How a back end whose work outlasts its call has that work timed.
#pragma once

#include <time.h>

#include "../backend.h"

struct timing {
    // The back end sets these just before and after the work itself, or leaves them NULL. The profiler frees them.
    struct stamp *start, *end;
    // When the host was ready to queue the work. A back end that first compiles or allocates sets it again.
    int64_t ready;
};

// That of the launch, copy or fill that this thread is submitting, or NULL if nobody wants it.
extern _Thread_local struct timing *wanted_timing;

// In nanoseconds, as all the profiler's times are.
static inline int64_t profile_clock(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}
