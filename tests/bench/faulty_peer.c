// A peer whose kernels each go wrong in one way, apart from the dot product.
#include "formulas.h"
#include "job.h"
#include "module.h"

#include <signal.h>
#include <stdio.h>

int module_start(const struct module_setup *setup, char note[NOTE_BYTES]) {
    snprintf(note, NOTE_BYTES, "a \"faulty\" peer for %s", setup->isa);
    return 1;
}

// Leaves the last element unwritten.
void openmp_stream_copy(const struct job *job) {
    for (long i = 0; i < job->n - 1; i++) ((double *)job->out)[i] = ((const double *)job->in[0])[i];
}

// Is slightly off in one element.
void openmp_stream_scale(const struct job *job) {
    for (long i = 0; i < job->n; i++) ((double *)job->out)[i] = STREAM_FACTOR * ((const double *)job->in[0])[i];
    ((double *)job->out)[job->n / 2] += 1e-9;
}

void openmp_stream_add(const struct job *job) {
    (void)job;
    raise(SIGKILL);
}

// Works only in the first call.
void openmp_stream_triad(const struct job *job) {
    static long calls;
    if (calls++) return;
    const double *a = job->in[0], *b = job->in[1];
    for (long i = 0; i < job->n; i++) ((double *)job->out)[i] = a[i] + STREAM_FACTOR * b[i];
}

void openmp_stream_dot(const struct job *job) {
    const double *a = job->in[0], *b = job->in[1];
    double sum = 0;
    for (long i = 0; i < job->n; i++) sum += a[i] * b[i];
    *(double *)job->out = sum;
}

static long keep_backwards(const struct job *job) {
    const int *values = job->in[0];
    long count = 0;
    for (long i = job->n - 1; i >= 0; i--)
        if (IS_KEPT(values[i])) ((int *)job->out)[count++] = values[i];
    return count;
}

// May give any order, but has one element twice.
void openmp_compaction(const struct job *job) {
    int *out = job->out;
    long count = keep_backwards(job);
    out[0] = out[count - 1];
}

// Must keep the order.
void openmp_copy_if(const struct job *job) { keep_backwards(job); }
