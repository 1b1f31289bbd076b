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
