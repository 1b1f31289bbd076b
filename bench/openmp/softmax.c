// The softmax of each row of a matrix.
#include "formulas.h"
#include "job.h"

void openmp_softmax(const struct job *job) {
    const float (*logits)[SOFTMAX_LENGTH] = job->in[0];
    float (*out)[SOFTMAX_LENGTH] = job->out;
#pragma omp parallel for
    for (long row = 0; row < job->n; row++) {
        float largest = logits[row][0], sum = 0;
#pragma omp simd reduction(max : largest)
        for (int k = 0; k < SOFTMAX_LENGTH; k++) largest = logits[row][k] > largest ? logits[row][k] : largest;
#pragma omp simd reduction(+ : sum)
        for (int k = 0; k < SOFTMAX_LENGTH; k++) {
            out[row][k] = expf(logits[row][k] - largest);
            sum += out[row][k];
        }
        float scale = 1.0f / sum;
#pragma omp simd
        for (int k = 0; k < SOFTMAX_LENGTH; k++) out[row][k] *= scale;
    }
}
