// The kernels of jacobi.f90. They index its arrays as it does.
#include <heddle.h>

typedef hd_fortran_array(double, 2) grid;

// Sets the inside of `to` to the mean of each point's neighbours in `from`.
void relax(double *to, double *from, int nx, int ny) {
    grid v = hd_array_wrap(grid, "to", to, hd_bounds(0, nx + 1), hd_bounds(0, ny + 1));
    grid u = hd_array_wrap(grid, "from", from, hd_bounds(0, nx + 1), hd_bounds(0, ny + 1));
    hd_for(j, 1, ny + 1)
        hd_for(i, 1, nx + 1)
            hd_at(v, i, j) = (hd_at(u, i - 1, j) + hd_at(u, i + 1, j) + hd_at(u, i, j - 1) + hd_at(u, i, j + 1)) / 4;
}
