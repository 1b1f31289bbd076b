// Shared tiles that are read or written by columns.
#include "device.h"

enum { N = 45 };

#define DEFINE_TRANSPOSE(name, T, SIDE, ROWS, PADDING)                                                                 \
    static void name(void) {                                                                                           \
        __typeof__(T) *from = ZEROED(T, N * N), *to = ZEROED(T, N * N);                                                \
        for (int k = 0; k < N * N; k++) from[k] = (T)k;                                                                \
        hd_launch(hd_dim(N / (SIDE) + 1, N / (SIDE) + 1), hd_dim(SIDE, ROWS)) {                                        \
            hd_shared T tile[SIDE][(SIDE) + (PADDING)];                                                                \
            int x = (int)hd_thread_idx().x, y = (int)hd_thread_idx().y;                                                \
            int left = (int)hd_block_idx().x * (SIDE), top = (int)hd_block_idx().y * (SIDE);                           \
            for (int k = 0; k < (SIDE); k += (ROWS))                                                                   \
                if (left + x < N && top + y + k < N) tile[y + k][x] = from[(top + y + k) * N + left + x];              \
            hd_barrier();                                                                                              \
            for (int k = 0; k < (SIDE); k += (ROWS))                                                                   \
                if (top + x < N && left + y + k < N) to[(left + y + k) * N + top + x] = tile[x][y + k];                \
        }                                                                                                              \
        WAIT();                                                                                                        \
        for (int k = 0; k < N * N; k++) CHECK_EQUAL(to[k], k % N * N + k / N);                                         \
        hd_free(from);                                                                                                 \
        hd_free(to);                                                                                                   \
    }

DEFINE_TRANSPOSE(transposes_floats, float, 32, 16, 1)
DEFINE_TRANSPOSE(transposes_longs, long, 8, 8, 0)

// Only some elements are written. The columns of the two stores may overlap, though no element gets both.
#define DEFINE_COLUMN_WRITES(name, T, DISTANCE)                                                                        \
    static void name(void) {                                                                                           \
        enum { WIDE = 16, HIGH = 12 };                                                                                 \
        __typeof__(T) *out = ZEROED(T, WIDE * HIGH);                                                                   \
        hd_launch(1, hd_dim(WIDE, HIGH)) {                                                                             \
            hd_shared T tile[WIDE][2 * HIGH];                                                                          \
            long x = hd_thread_idx().x, y = hd_thread_idx().y;                                                         \
            tile[x][y] = -1;                                                                                           \
            hd_barrier();                                                                                              \
            if (y % 3 == 0 && x % 3) tile[x][y] = (T)(100 * x + y);                                                    \
            if (y % 3 == 0 && x % 5) tile[x][y + (DISTANCE)] = 7;                                                      \
            hd_barrier();                                                                                              \
            out[y * WIDE + x] = tile[x][y];                                                                            \
        }                                                                                                              \
        WAIT();                                                                                                        \
        for (int y = 0; y < HIGH; y++)                                                                                 \
            for (int x = 0; x < WIDE; x++) {                                                                           \
                int second = y % 3 == 1 && x % 5 && (DISTANCE) == 1 ? 7 : -1;                                          \
                CHECK_EQUAL(out[y * WIDE + x], y % 3 == 0 && x % 3 ? 100 * x + y : second);                            \
            }                                                                                                          \
        hd_free(out);                                                                                                  \
    }

DEFINE_COLUMN_WRITES(writes_columns_apart, double, HIGH)
DEFINE_COLUMN_WRITES(writes_columns_that_overlap, int, 1)

// A thread reads what it has just written, through a pointer that the compiler cannot tell from another.
static void reads_a_column_after_writing_it(int distance) {
    enum { SIDE = 16 };
    int *out = ZEROED(int, SIDE *SIDE);
    hd_launch(1, hd_dim(SIDE, SIDE)) {
        hd_shared int tile[SIDE][SIDE];
        long x = hd_thread_idx().x, y = hd_thread_idx().y;
        tile[y][x] = (int)(y * SIDE + x);
        hd_barrier();
        tile[x][y + distance] += 1000;
        out[y * SIDE + x] = tile[x][y];
    }
    WAIT();
    for (int k = 0; k < SIDE * SIDE; k++) CHECK_EQUAL(out[k], 1000 + k % SIDE * SIDE + k / SIDE);
    hd_free(out);
}

int main(void) {
    transposes_floats();
    transposes_longs();
    writes_columns_apart();
    writes_columns_that_overlap();
    reads_a_column_after_writing_it(0);
    return verdict();
}
