// One sweep of a 5-point and of a 7-point stencil.
#include "formulas.h"
#include "job.h"

#include <heddle.h>

void heddle_stencil_2d(const struct job *job) {
    long n = job->n;
    const double (*u)[n] = job->in[0];
    double (*out)[n] = job->out;
    hd_for(y, 1, n - 1)
        hd_for(x, 1, n - 1) {
            out[y][x] =
                STENCIL_CENTRE * u[y][x] + STENCIL_NEIGHBOUR * (u[y][x - 1] + u[y][x + 1] + u[y - 1][x] + u[y + 1][x]);
        }
}

void heddle_stencil_3d(const struct job *job) {
    long n = job->n;
    const double (*u)[n][n] = job->in[0];
    double (*out)[n][n] = job->out;
    hd_for(z, 1, n - 1)
        hd_for(y, 1, n - 1)
            hd_for(x, 1, n - 1) {
                out[z][y][x] = STENCIL_CENTRE * u[z][y][x] +
                               STENCIL_NEIGHBOUR * (u[z][y][x - 1] + u[z][y][x + 1] + u[z][y - 1][x] + u[z][y + 1][x] +
                                                    u[z - 1][y][x] + u[z + 1][y][x]);
            }
}

typedef hd_array(double, 3) cube;
typedef hd_array(const double, 3) const_cube;

void heddle_stencil_arrays(const struct job *job) {
    long n = job->n;
    const_cube u = hd_array_wrap(const_cube, "u", job->in[0], n, n, n);
    cube out = hd_array_wrap(cube, "out", job->out, n, n, n);
    hd_for(z, 1, n - 1)
        hd_for(y, 1, n - 1)
            hd_for(x, 1, n - 1) {
                hd_at(out, z, y, x) =
                    STENCIL_CENTRE * hd_at(u, z, y, x) +
                    STENCIL_NEIGHBOUR * (hd_at(u, z, y, x - 1) + hd_at(u, z, y, x + 1) + hd_at(u, z, y - 1, x) +
                                         hd_at(u, z, y + 1, x) + hd_at(u, z - 1, y, x) + hd_at(u, z + 1, y, x));
            }
}
