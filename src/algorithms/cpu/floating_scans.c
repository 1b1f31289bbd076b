// A floating-point scan goes in rounds too. Each thread scans a chunk by itself, and adds the carries of the levels
// above while the chunk is still in its cache.
#include <complex.h>
#include <heddle.h>

#include "../scans.h"

enum { CHUNK_LEVELS = 3, CHUNK = 1 << HD_IMPL_FAN_BITS * (CHUNK_LEVELS + 1), MOST_TASKS = 128 };

#define DEFINE_SCAN(name, T)                                                                                           \
    static void name##_chunks(T *to, const T *from, long n, bool is_exclusive, T *totals) {                            \
        hd_launch(pieces_of(n, CHUNK), 1) {                                                                            \
            long first = hd_block_idx().x * CHUNK, length = n - first < CHUNK ? n - first : CHUNK;                     \
            T total = 0;                                                                                               \
            if (length == CHUNK && !is_exclusive)                                                                      \
                HD_IMPL_SCAN_IN_ORDER(own, T, to + first, from + first, CHUNK, false, CHUNK_LEVELS, total);            \
            else if (length == CHUNK)                                                                                  \
                HD_IMPL_SCAN_IN_ORDER(own, T, to + first, from + first, CHUNK, true, CHUNK_LEVELS, total);             \
            else HD_IMPL_SCAN_IN_ORDER(own, T, to + first, from + first, length, is_exclusive, CHUNK_LEVELS, total);   \
            totals[hd_block_idx().x] = total;                                                                          \
        }                                                                                                              \
    }                                                                                                                  \
                                                                                                                       \
    static void name##_carry(T *to, long n, int levels, T(*carries)[HD_IMPL_MOST_LEVELS]) {                            \
        hd_launch(pieces_of(n, CHUNK), 1) {                                                                            \
            long first = hd_block_idx().x * CHUNK, end = n - first < CHUNK ? n : first + CHUNK;                        \
            for (int level = 0; level < levels; level += 2) {                                                          \
                T lower = carries[hd_block_idx().x][level], higher = carries[hd_block_idx().x][level + 1];             \
                for (long k = first; k < end; k++) to[k] = higher + (lower + to[k]);                                   \
            }                                                                                                          \
        }                                                                                                              \
    }                                                                                                                  \
                                                                                                                       \
    static void name(struct scan scan, long tasks) {                                                                   \
        T *to = scan.to, totals[MOST_TASKS], carries[MOST_TASKS + 1][HD_IMPL_MOST_LEVELS];                             \
        for (int level = 0; level < HD_IMPL_MOST_LEVELS; level++) carries[0][level] = HD_IMPL_NOTHING(T);              \
        for (long first = 0; first < scan.n; first += tasks * CHUNK) {                                                 \
            long n = scan.n - first < tasks * CHUNK ? scan.n - first : tasks * CHUNK, count = pieces_of(n, CHUNK);     \
            name##_chunks(to + first, (const T *)scan.from + first, n, scan.is_exclusive, totals);                     \
            for (long t = 0; t < count; t++) {                                                                         \
                __builtin_memcpy(carries[t + 1], carries[t], sizeof *carries);                                         \
                HD_IMPL_CARRY(next, T, carries[t + 1], HD_IMPL_MOST_LEVELS, first / CHUNK + t, totals[t])              \
            }                                                                                                          \
            if (scan.n > CHUNK) name##_carry(to + first, n, hd_impl_levels(first / CHUNK + count - 1), carries);       \
            __builtin_memcpy(carries[0], carries[count], sizeof *carries);                                             \
        }                                                                                                              \
        if (scan.is_exclusive) *to = 0;                                                                                \
    }

DEFINE_SCAN(scan_floats, float)
DEFINE_SCAN(scan_doubles, double)
DEFINE_SCAN(scan_complex_floats, float complex)
DEFINE_SCAN(scan_complex_doubles, double complex)

void hd_impl_cpu_scan_floating(struct scan scan, int threads) {
    long tasks = threads < MOST_TASKS ? threads : MOST_TASKS;
    bool is_single = part_bytes(scan.to_type) == sizeof(float);
    if (type_class(scan.to_type) == HD_IMPL_REAL) (is_single ? scan_floats : scan_doubles)(scan, tasks);
    else (is_single ? scan_complex_floats : scan_complex_doubles)(scan, tasks);
}
