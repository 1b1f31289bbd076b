// Prices options: mostly logarithms, exponentials and division.
#include "formulas.h"
#include "job.h"

#include <heddle.h>

void heddle_black_scholes(const struct job *job) {
    const float *price = job->in[0], *strike = job->in[1], *years = job->in[2];
    float *out = job->out;
    hd_for(i, job->n) out[i] = call_price(price[i], strike[i], years[i]);
}
