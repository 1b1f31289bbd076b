// A scan in one pass: a block scans a tile, and looks back for the sum of those before it.
#include <complex.h>
#include <heddle.h>
#include <string.h>

#include "../scans.h"

enum { FAN = HD_IMPL_FAN, THREADS = HD_IMPL_TILE_THREADS, TILE = HD_IMPL_TILE };

// Memory is fastest with a thread's elements a block apart, and adding with a run in each thread. This turns one into
// the other, 32 bits at a time. The gap after every 32 words spreads both ways over all banks of the shared memory.
static inline void transpose(void *elements, int bytes, bool to_runs) {
    hd_shared uint32_t words[TILE + TILE / 32];
    unsigned thread = (unsigned)hd_thread_idx().x;
    uint32_t *in_run = words + thread * FAN + thread * FAN / 32, *apart = words + thread + thread / 32;
    for (int part = 0; part < bytes; part += 4) {
        if (part) hd_barrier();
        for (int k = 0; k < FAN; k++)
            memcpy(to_runs ? apart + k * (THREADS + THREADS / 32) : in_run + k, (char *)elements + k * bytes + part, 4);
        hd_barrier();
        for (int k = 0; k < FAN; k++)
            memcpy((char *)elements + k * bytes + part, to_runs ? in_run + k : apart + k * (THREADS + THREADS / 32), 4);
    }
}

#define PLAIN_LOAD(T, index) ((const T *)scan.from)[index]
#define PLAIN_STORE(T, index, value) ((T *)scan.to)[index] = (value)
#define MIXED_LOAD(T, index) load_integer(scan.from, index, scan.from_type)
#define MIXED_STORE(T, index, value) store_bits(scan.to, index, type_bytes(scan.to_type), value)

#define DEFINE_SCAN(name, T, LOAD, STORE)                                                                              \
    HD_IMPL_DEFINE_LOOK_BACK(name##_look_back, T)                                                                      \
                                                                                                                       \
    static inline T name##_carry(const T *group, unsigned place) {                                                     \
        T carry = HD_IMPL_NOTHING(T);                                                                                  \
        for (unsigned k = 0; k < FAN - 1; k++) carry += k < place ? group[k] : HD_IMPL_NOTHING(T);                     \
        return carry;                                                                                                  \
    }                                                                                                                  \
                                                                                                                       \
    static void name(struct scan scan, struct hd_impl_board board) {                                                   \
        hd_launch(pieces_of(scan.n, TILE), THREADS) {                                                                  \
            hd_shared _Alignas(16) T runs[THREADS], rows[FAN];                                                         \
            unsigned thread = (unsigned)hd_thread_idx().x, row = thread / FAN;                                         \
            long tile = hd_impl_take_tile(board), start = tile * TILE - scan.first;                                    \
            int left = (scan.n - start < TILE ? (int)(scan.n - start) : TILE) - (int)thread;                           \
            T own[FAN], sum = HD_IMPL_NOTHING(T);                                                                      \
            for (int k = 0; k < FAN; k++) own[k] = k * THREADS < left ? LOAD(T, start + thread + k * THREADS) : 0;     \
            transpose(own, sizeof(T), true);                                                                           \
            for (int k = 0; k < FAN; k++) {                                                                            \
                T before = sum;                                                                                        \
                sum += own[k];                                                                                         \
                own[k] = scan.is_exclusive ? before : sum;                                                             \
            }                                                                                                          \
            runs[thread] = sum;                                                                                        \
            hd_barrier();                                                                                              \
            T in_row = name##_carry(runs + row * FAN, thread % FAN);                                                   \
            if (thread % FAN == FAN - 1) rows[row] = in_row + sum;                                                     \
            hd_barrier();                                                                                              \
            T in_tile = name##_carry(rows, row);                                                                       \
            const T *carries = name##_look_back(board, tile, in_tile + (in_row + sum));                                \
            _Pragma("nounroll") for (int level = 0; level < hd_impl_levels(tile) && HD_IMPL_IS_INTEGER(sum); level++)  \
                in_tile += carries[level];                                                                             \
            for (int k = 0; k < FAN; k++) own[k] = in_tile + (in_row + own[k]);                                        \
            _Pragma("nounroll") for (int level = 0; level < hd_impl_levels(tile) && !HD_IMPL_IS_INTEGER(sum);          \
                                     level++) for (int k = 0; k < FAN; k++) own[k] = carries[level] + own[k];          \
            if (scan.is_exclusive && tile == 0 && thread == 0) own[0] = 0;                                             \
            transpose(own, sizeof(T), false);                                                                          \
            for (int k = 0; k < FAN; k++)                                                                              \
                if (k * THREADS < left) STORE(T, start + thread + k * THREADS, own[k]);                                \
        }                                                                                                              \
    }

DEFINE_SCAN(scan32, uint32_t, PLAIN_LOAD, PLAIN_STORE)
DEFINE_SCAN(scan64, uint64_t, PLAIN_LOAD, PLAIN_STORE)
DEFINE_SCAN(scan_any_integers, uint64_t, MIXED_LOAD, MIXED_STORE)
DEFINE_SCAN(scan_floats, float, PLAIN_LOAD, PLAIN_STORE)
DEFINE_SCAN(scan_doubles, double, PLAIN_LOAD, PLAIN_STORE)
DEFINE_SCAN(scan_complex_floats, float complex, PLAIN_LOAD, PLAIN_STORE)
DEFINE_SCAN(scan_complex_doubles, double complex, PLAIN_LOAD, PLAIN_STORE)

void hd_impl_gpu_scan(struct scan scan, struct hd_impl_board board) {
    bool is_single = part_bytes(scan.to_type) == sizeof(float);
    switch (type_class(scan.to_type)) {
    case HD_IMPL_REAL: (is_single ? scan_floats : scan_doubles)(scan, board); break;
    case HD_IMPL_COMPLEX: (is_single ? scan_complex_floats : scan_complex_doubles)(scan, board); break;
    default: (is_scan_of(scan, 4) ? scan32 : is_scan_of(scan, 8) ? scan64 : scan_any_integers)(scan, board);
    }
}
