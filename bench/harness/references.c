// Written for plainness, and apart from the kernels, so that the two do not share a mistake.
#include "references.h"

#include "formulas.h"

#include <complex.h>
#include <stdlib.h>

void reference_stream_copy(const struct job *job, double *expected) {
    const double *a = job->in[0];
    for (long i = 0; i < job->n; i++) expected[i] = a[i];
}

void reference_stream_scale(const struct job *job, double *expected) {
    const double *a = job->in[0];
    for (long i = 0; i < job->n; i++) expected[i] = STREAM_FACTOR * a[i];
}

void reference_stream_add(const struct job *job, double *expected) {
    const double *a = job->in[0], *b = job->in[1];
    for (long i = 0; i < job->n; i++) expected[i] = a[i] + b[i];
}

void reference_stream_triad(const struct job *job, double *expected) {
    const double *a = job->in[0], *b = job->in[1];
    for (long i = 0; i < job->n; i++) expected[i] = a[i] + STREAM_FACTOR * b[i];
}

void reference_stream_dot(const struct job *job, double *expected) {
    const double *a = job->in[0], *b = job->in[1];
    *expected = 0;
    for (long i = 0; i < job->n; i++) *expected += a[i] * b[i];
}

static void stencil(const double *u, long n, long elements, double *expected) {
    for (long i = 0; i < elements; i++) {
        double neighbours = 0;
        for (long stride = 1; stride < elements; stride *= n) {
            long position = i / stride % n;
            neighbours += position == 0 || position == n - 1 ? NAN : u[i - stride] + u[i + stride];
        }
        expected[i] = STENCIL_CENTRE * u[i] + STENCIL_NEIGHBOUR * neighbours;
    }
}

void reference_stencil_2d(const struct job *job, double *expected) {
    stencil(job->in[0], job->n, job->n * job->n, expected);
}

void reference_stencil_3d(const struct job *job, double *expected) {
    stencil(job->in[0], job->n, job->n * job->n * job->n, expected);
}

void reference_stencil_arrays(const struct job *job, double *expected) { reference_stencil_3d(job, expected); }

void reference_count(const struct job *job, double *expected) {
    const int *values = job->in[0];
    *expected = 0;
    for (long i = 0; i < job->n; i++) *expected += values[i] == COUNTED_VALUE;
}

void reference_count_bytes(const struct job *job, double *expected) {
    const int *values = job->in[0];
    *expected = 0;
    for (long i = 0; i < job->n; i++)
        for (int shift = 0; shift < 32; shift += 8) *expected += (values[i] >> shift & 255) == COUNTED_VALUE;
}

void reference_find(const struct job *job, double *expected) {
    const int *values = job->in[0];
    long index = 0;
    while (values[index] != values[SOUGHT_INDEX(job->n)]) index++;
    *expected = (double)index;
}

void reference_sum_ints(const struct job *job, double *expected) { reference_shuffle_sum(job, expected); }

void reference_scan(const struct job *job, double *expected) {
    const int *values = job->in[0];
    for (long i = 0; i < job->n; i++) expected[i] = (i ? expected[i - 1] : 0) + values[i];
}

void reference_copy_if(const struct job *job, double *expected) {
    const int *values = job->in[0];
    long count = 0;
    for (long i = 0; i < job->n; i++)
        if (IS_KEPT(values[i])) expected[count++] = values[i];
    while (count < job->n) expected[count++] = NAN;
}

int compare_doubles(const void *first, const void *second) {
    double a = *(const double *)first, b = *(const double *)second;
    return (a > b) - (a < b);
}

void reference_sort(const struct job *job, double *expected) {
    const int *values = job->in[0];
    for (long i = 0; i < job->n; i++) expected[i] = values[i];
    qsort(expected, (size_t)job->n, sizeof *expected, compare_doubles);
}

void reference_sum_floats(const struct job *job, double *expected) {
    const float *values = job->in[0];
    *expected = 0;
    for (long i = 0; i < job->n; i++) *expected += values[i];
}

void reference_sum_doubles(const struct job *job, double *expected) {
    const double *values = job->in[0];
    *expected = 0;
    for (long i = 0; i < job->n; i++) *expected += values[i];
}

void reference_mandelbrot(const struct job *job, double *expected) {
    double pixel = 3.0 / (double)job->n;
    for (long row = 0; row < job->n; row++)
        for (long column = 0; column < job->n; column++) {
            double complex c = (double)column * pixel - 2 + ((double)row * pixel - 1.5) * I, z = 0;
            int steps = 0;
            for (; steps < MANDELBROT_STEPS && creal(z * conj(z)) <= 4; steps++) z = z * z + c;
            *expected++ = steps;
        }
}

void reference_shuffle_sum(const struct job *job, double *expected) {
    const int *values = job->in[0];
    *expected = 0;
    for (long i = 0; i < job->n; i++) *expected += values[i];
}

void reference_block_scan(const struct job *job, double *expected) {
    const int *values = job->in[0];
    for (long i = 0; i < job->n; i++) expected[i] = values[i] + (i % SCAN_LENGTH ? expected[i - 1] : 0);
}

void reference_tree_dot(const struct job *job, double *expected) {
    const float *a = job->in[0], *b = job->in[1];
    *expected = 0;
    for (long i = 0; i < job->n; i++) *expected += (double)a[i] * b[i];
}

void reference_black_scholes(const struct job *job, double *expected) {
    const float *prices = job->in[0], *strikes = job->in[1], *terms = job->in[2];
    for (long i = 0; i < job->n; i++) {
        double price = prices[i], years = terms[i], discounted_strike = strikes[i] * exp(-INTEREST_RATE * years);
        double spread = VOLATILITY * sqrt(years), middle = log(price / discounted_strike) / spread;
        expected[i] = price * erfc(-(middle + spread / 2) * M_SQRT1_2) / 2 -
                      discounted_strike * erfc(-(middle - spread / 2) * M_SQRT1_2) / 2;
    }
}

void reference_matmul(const struct job *job, double *expected) {
    long n = job->n;
    const float *a = job->in[0], *b = job->in[1];
    for (long i = 0; i < n * n; i++) expected[i] = 0;
    for (long row = 0; row < n; row++)
        for (long k = 0; k < n; k++)
            for (long column = 0; column < n; column++)
                expected[row * n + column] += (double)a[row * n + k] * b[k * n + column];
}

void reference_spmv(const struct job *job, double *expected) {
    const int *starts = job->in[0], *columns = job->in[1];
    const float *values = job->in[2], *x = job->in[3];
    for (long row = 0; row < job->n; row++) {
        expected[row] = 0;
        for (int k = starts[row]; k < starts[row + 1]; k++) expected[row] += (double)values[k] * x[columns[k]];
    }
}

void reference_nbody(const struct job *job, double *expected) {
    const float (*bodies)[4] = job->in[0];
    for (long i = 0; i < job->n; i++, expected += 3) {
        expected[0] = expected[1] = expected[2] = 0;
        for (long j = 0; j < job->n; j++) {
            double offset[3], square = SOFTENING;
            for (int axis = 0; axis < 3; axis++) {
                offset[axis] = bodies[j][axis] - bodies[i][axis];
                square += offset[axis] * offset[axis];
            }
            double pull = bodies[j][3] / (square * sqrt(square));
            for (int axis = 0; axis < 3; axis++) expected[axis] += pull * offset[axis];
        }
    }
}

void reference_table_search(const struct job *job, double *expected) {
    const int *keys = job->in[0], *table = job->in[1];
    for (long i = 0; i < job->n; i++) {
        expected[i] = TABLE_SLOTS;
        for (int probe = first_slot(keys[i]); table[probe % TABLE_SLOTS]; probe++)
            if (table[probe % TABLE_SLOTS] == keys[i]) expected[i] = probe % TABLE_SLOTS;
    }
}

void reference_histogram(const struct job *job, double *expected) {
    const int *values = job->in[0];
    for (int bin = 0; bin < BINS; bin++) expected[bin] = 0;
    for (long i = 0; i < job->n; i++) expected[values[i] % BINS]++;
}

void reference_atomic_histogram(const struct job *job, double *expected) { reference_histogram(job, expected); }

void reference_transpose(const struct job *job, double *expected) {
    const float *a = job->in[0];
    for (long row = 0; row < job->n; row++)
        for (long column = 0; column < job->n; column++) *expected++ = a[column * job->n + row];
}

void reference_stride_dot(const struct job *job, double *expected) { reference_tree_dot(job, expected); }

void reference_softmax(const struct job *job, double *expected) {
    const float *logits = job->in[0];
    for (long row = 0; row < job->n; row++, logits += SOFTMAX_LENGTH, expected += SOFTMAX_LENGTH) {
        double sum = 0;
        for (int k = 0; k < SOFTMAX_LENGTH; k++) sum += expected[k] = exp((double)logits[k]);
        for (int k = 0; k < SOFTMAX_LENGTH; k++) expected[k] /= sum;
    }
}

void reference_compaction(const struct job *job, double *expected) { reference_copy_if(job, expected); }
