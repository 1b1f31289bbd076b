// A warp spans two rows of a tile, and every access is consecutive or constant along a row.
#include <heddle.h>

void multiply(float *c, const float *a, const float *b, int n) {
    hd_launch(hd_dim(n / 16, n / 16), hd_dim(16, 16)) {
        hd_shared float left[16][16], right[16][16];
        int x = (int)hd_thread_idx().x, y = (int)hd_thread_idx().y;
        int row = (int)hd_global_idx().y, column = (int)hd_global_idx().x;
        float sum = 0;
        for (int first = 0; first < n; first += 16) {
            left[y][x] = a[row * n + first + x];
            right[y][x] = b[(first + y) * n + column];
            hd_barrier();
            for (int k = 0; k < 16; k++) sum += left[y][k] * right[k][x];
            hd_barrier();
        }
        c[row * n + column] = sum;
    }
}
