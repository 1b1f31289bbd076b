// The pull of all bodies on each, one thread a body.
#include "formulas.h"
#include "job.h"

#include <heddle.h>

void heddle_nbody(const struct job *job) {
    int n = (int)job->n;
    const struct body *bodies = job->in[0];
    struct acceleration *out = job->out;
    hd_for(i, n) {
        struct body own = bodies[i];
        struct acceleration sum = {0, 0, 0};
        for (int j = 0; j < n; j++) {
            float dx = bodies[j].x - own.x, dy = bodies[j].y - own.y, dz = bodies[j].z - own.z;
            float pull = attraction(dx, dy, dz, bodies[j].mass);
            sum.x += pull * dx;
            sum.y += pull * dy;
            sum.z += pull * dz;
        }
        out[i] = sum;
    }
}
