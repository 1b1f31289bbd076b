// Solves u_xx + u_yy = f on a periodic square of side 2 pi. Kernels and a library's FFT take turns on one array.
//
//     hdcc -O2 poisson.c fftw.c -lfftw3 -o poisson && ./poisson
//     hdcc -O2 poisson.c cufft.c -I$CUDA/include -L$CUDA/lib64 -lcufft -lcudart -o poisson && ./poisson
#include "transform.h"

#include <math.h>
#include <stdio.h>

enum { ROWS = 32, COLUMNS = 48 };

static double angle(long index, long count) { return 2 * M_PI * (double)index / (double)count; }
static long wave_number(long index, long count) { return index <= count / 2 ? index : index - count; }

// Its mean is 0, as that of the solver's answer is.
static double exact(double x, double y) { return exp(sin(x)) * cos(3 * y + 1); }
static double source(double x, double y) { return (cos(x) * cos(x) - sin(x) - 9) * exact(x, y); }

static bool solve(grid u) {
    hd_for(j, ROWS)
        hd_for(i, COLUMNS) hd_at(u, j, i) = source(angle(i, COLUMNS), angle(j, ROWS));
    if (!transform(u, FORWARD)) return false;
    hd_for(j, ROWS)
        hd_for(i, COLUMNS) {
            long kx = wave_number(i, COLUMNS), ky = wave_number(j, ROWS), squared = kx * kx + ky * ky;
            hd_at(u, j, i) *= squared ? -1 / (double)(squared * ROWS * COLUMNS) : 0;
        }
    return transform(u, BACKWARD);
}

static long count_wrong(grid u) {
    hd_scoped grid on_host = hd_array_clone(grid, u, HD_HOST);
    long wrong = 0;
    for (long j = 0; j < ROWS; j++)
        for (long i = 0; i < COLUMNS; i++)
            wrong += !(cabs(hd_at(on_host, j, i) - exact(angle(i, COLUMNS), angle(j, ROWS))) < 1e-13);
    return wrong;
}

int main(void) {
    hd_queue *queue = hd_queue_new(hd_current_device());
    hd_use_queue(queue);
    hd_scoped grid u = hd_array_new(grid, "u", transform_space, ROWS, COLUMNS);
    if (!solve(u)) return 1;
    long wrong = count_wrong(u);
    printf("On %s, %ld of %d points are off by 1e-13 or more.\n", hd_device_info(hd_current_device())->name, wrong,
           ROWS * COLUMNS);
    hd_queue_free(queue);
    return wrong ? 1 : 0;
}
