// Prices options.
#include "formulas.h"
#include "job.h"

void openmp_black_scholes(const struct job *job) {
    const float *price = job->in[0], *strike = job->in[1], *years = job->in[2];
    float *out = job->out;
#pragma omp parallel for simd
    for (long i = 0; i < job->n; i++) out[i] = call_price(price[i], strike[i], years[i]);
}
