// Grids, blocks and nests may pass the limits that GPUs have on their y and z axes.
#include "device.h"

enum { TALL = 70001 };

static void check_all_once(const unsigned char *seen, long n) {
    WAIT();
    long once = 0;
    for (long k = 0; k < n; k++) once += seen[k] == 1;
    CHECK_EQUAL(once, n);
}

static void grid_of(hd_dim3 grid, hd_dim3 block) {
    check_context("%ld x %ld x %ld", grid.x, grid.y, grid.z);
    long across = grid.x * block.x, down = grid.y * block.y, n = across * down * grid.z * block.z, total = 0;
    unsigned char *seen = ZEROED(unsigned char, n);
    hd_launch(grid, block) {
        hd_dim3 at = hd_global_idx();
        seen[(at.z * down + at.y) * across + at.x] += hd_grid_dim().y == grid.y && hd_grid_dim().z == grid.z;
    }
    check_all_once(seen, n);
    hd_reduce(+, total) hd_launch(grid, block) total +=
        (hd_global_idx().z * down + hd_global_idx().y) * across + hd_global_idx().x;
    CHECK_EQUAL(total, n * (n - 1) / 2);
    hd_free(seen);
}

static void nest_of(long planes, long rows, long columns) {
    check_context("%ld x %ld x %ld", planes, rows, columns);
    unsigned char *seen = ZEROED(unsigned char, planes * rows * columns);
    hd_for(k, planes)
        hd_for(j, rows)
            hd_for(i, columns) seen[(k * rows + j) * columns + i]++;
    check_all_once(seen, planes * rows * columns);
    hd_free(seen);
}

int main(void) {
    grid_of(hd_dim(1, TALL, 1), hd_dim(1, 1, 1));
    grid_of(hd_dim(2, 1, 3), hd_dim(1, 2, 500));
    nest_of(TALL, 1, 2);
    nest_of(70, 11, 300);
    return verdict();
}
