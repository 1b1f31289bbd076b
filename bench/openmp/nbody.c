// The pull of all bodies on each. The vectors run along the inner loop, over a copy with an array for each member.
#include "formulas.h"
#include "job.h"

void openmp_nbody(const struct job *job) {
    long n = job->n;
    const struct body *bodies = job->in[0];
    struct acceleration *out = job->out;
    float x[n], y[n], z[n], mass[n];
    for (long i = 0; i < n; i++) {
        x[i] = bodies[i].x;
        y[i] = bodies[i].y;
        z[i] = bodies[i].z;
        mass[i] = bodies[i].mass;
    }
#pragma omp parallel for
    for (long i = 0; i < n; i++) {
        struct body own = bodies[i];
        float sum_x = 0, sum_y = 0, sum_z = 0;
#pragma omp simd reduction(+ : sum_x, sum_y, sum_z)
        for (long j = 0; j < n; j++) {
            float dx = x[j] - own.x, dy = y[j] - own.y, dz = z[j] - own.z;
            float pull = attraction(dx, dy, dz, mass[j]);
            sum_x += pull * dx;
            sum_y += pull * dy;
            sum_z += pull * dz;
        }
        out[i] = (struct acceleration){sum_x, sum_y, sum_z};
    }
}
