// A loop whose length differs from lane to lane.
#include "formulas.h"
#include "job.h"

#include <heddle.h>

void heddle_mandelbrot(const struct job *job) {
    long n = job->n;
    int *out = job->out;
    hd_for(y, n)
        hd_for(x, n) out[y * n + x] = mandelbrot_steps(x, y, n);
}
