// Prices options: mostly logarithms, exponentials and division.
#include "common.cuh"

__global__ void black_scholes(float *__restrict__ out, const float *__restrict__ price,
                              const float *__restrict__ strike, const float *__restrict__ years, int n) {
    int i = global_index();
    if (i < n) out[i] = call_price(price[i], strike[i], years[i]);
}

void cuda_black_scholes(const job *job) {
    black_scholes<<<blocks_for(job->n), BLOCK_THREADS>>>(output<float>(job), input<float>(job, 0), input<float>(job, 1),
                                                         input<float>(job, 2), job->n);
}
