// long double and __int128 have no precompiled kernels, so the calling thread works on them.
#include <heddle.h>
#include <stdio.h>

bool hd_impl_cpu_reaches(const char *name, const void *a, size_t a_bytes, const void *b, size_t b_bytes, long n,
                         const char *file, int line) {
    bool is_reached = false, is_refused = false;
    HD_IMPL_EACH_PIECE(work, name, file, line, n, HD_IMPL_ANSWERS, {a, a_bytes, HD_IMPL_READS},
                       {b, b_bytes, HD_IMPL_READS}) {
        is_reached = work.is_on_cpu;
        is_refused = !is_reached;
        work.is_done = true;
    }
    if (is_refused) {
        char cause[200];
        (void)snprintf(cause, sizeof cause,
                       "%s works in long double or __int128 only on the CPU; use a narrower type, or host memory",
                       name);
        hd_impl_invalid(cause, file, line);
    }
    return is_reached;
}
