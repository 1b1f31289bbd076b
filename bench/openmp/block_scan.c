// The running sum within each segment, which is what a CPU programmer writes in place of shuffles.
#include "formulas.h"
#include "job.h"

void openmp_block_scan(const struct job *job) {
    long n = job->n;
    const int *values = job->in[0];
    int *out = job->out;
#pragma omp parallel for
    for (long first = 0; first < n; first += SCAN_LENGTH) {
        long end = first + SCAN_LENGTH < n ? first + SCAN_LENGTH : n;
        int sum = 0;
#pragma omp simd reduction(inscan, + : sum)
        for (long i = first; i < end; i++) {
            sum += values[i];
#pragma omp scan inclusive(sum)
            out[i] = sum;
        }
    }
}
