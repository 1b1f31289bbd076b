// Shared tiles that are read by columns.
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
    reads_a_column_after_writing_it(0);
    return verdict();
}
