#include "problem.h"

#include "formulas.h"
#include "inputs.h"

#include <heddle.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

// Bytes of this value make a NaN, or the integer -1, which no workload gives.
enum { UNWRITTEN = 0xff };
// A result comes back from the device this many elements at a time.
enum { PIECE_ELEMENTS = 1 << 17 };

static double load(const void *array, enum element element, long index) {
    if (element == DOUBLE) return ((const double *)array)[index];
    if (element == FLOAT) return ((const float *)array)[index];
    int value = ((const int *)array)[index];
    return value == -1 ? (double)NAN : value;
}

void *allocate(void *(*allocator)(size_t), size_t bytes) {
    void *memory = allocator(bytes);
    if (!memory) {
        fprintf(stderr, "heddle-bench: cannot allocate %zu bytes\n", bytes);
        exit(EXIT_FAILURE);
    }
    return memory;
}

static void *allocate_on_device(size_t bytes, placer *place) {
    void *memory = allocate(hd_malloc, bytes);
    if (place) place(memory, bytes);
    return memory;
}

static size_t output_bytes(const struct sample *sample) { return (size_t)sample->outputs * sample->element_bytes; }

static size_t scratch_bytes(const struct sample *sample, const struct job *job) {
    return sample->input_bytes[0] + sample->element_bytes * BLOCKS_PER_UNIT * job->compute_units;
}

struct problem problem_new(const struct sample *sample, placer *place) {
    const struct workload *workload = sample->workload;
    struct job job = {.n = sample->n, .compute_units = hd_device_info(hd_current_device())->compute_units};
    for (int k = 0; k < workload->inputs; k++) {
        void *copy = allocate_on_device(sample->input_bytes[k], place);
        hd_memcpy(copy, sample->in[k], sample->input_bytes[k]);
        job.in[k] = copy;
    }
    if (workload->result == ARRAY) job.out = allocate_on_device(output_bytes(sample), place);
    if (workload->result == ONE_VALUE) job.out = allocate(hd_malloc_pinned, output_bytes(sample));
    if (workload->result == ONE_VALUE || workload->needs_scratch)
        job.scratch = allocate_on_device(scratch_bytes(sample, &job), place);
    return (struct problem){sample, job};
}

void problem_free(struct problem *problem) {
    for (int k = 0; k < MAX_INPUTS; k++) hd_free((void *)problem->job.in[k]);
    hd_free(problem->job.out);
    hd_free(problem->job.scratch);
}

void problem_erase_result(const struct problem *problem) {
    const struct job *job = &problem->job;
    if (job->out) hd_memset(job->out, UNWRITTEN, output_bytes(problem->sample));
    if (job->scratch) hd_memset(job->scratch, UNWRITTEN, scratch_bytes(problem->sample, job));
    hd_wait();
}

// Past 2^24 a float cannot hold every whole number, so the last few additions of a sum round.
static double tolerance(const struct workload *workload, double expected) {
    return workload->element == FLOAT && expected > 0x1p24 ? 1e-6 * expected : workload->tolerance;
}

bool problem_verify(const struct problem *problem, const char *row, const char *side) {
    static double piece[PIECE_ELEMENTS];
    const struct sample *sample = problem->sample;
    const struct workload *workload = sample->workload;
    long outliers_left = (long)(workload->outliers * (double)sample->outputs);
    uint64_t hash_difference = 0;
    for (long first = 0; first < sample->outputs; first += PIECE_ELEMENTS) {
        long length = sample->outputs - first < PIECE_ELEMENTS ? sample->outputs - first : PIECE_ELEMENTS;
        hd_memcpy(piece, (char *)problem->job.out + (size_t)first * sample->element_bytes,
                  (size_t)length * sample->element_bytes);
        for (long i = 0; i < length; i++) {
            double value = load(piece, workload->element, i), expected = sample->expected[first + i];
            if (value == expected || (isnan(value) && isnan(expected))) continue;
            bool wrong = isnan(value) || isnan(expected);
            if (!wrong && workload->any_order) hash_difference += scramble((long)value) - scramble((long)expected);
            else if (fabs(value - expected) > tolerance(workload, expected)) wrong = outliers_left-- == 0;
            if (wrong) {
                fprintf(stderr, "heddle-bench: %s: %s gives %.17g for element %ld, where %.17g is right\n", row, side,
                        value, first + i, expected);
                return false;
            }
        }
    }
    if (hash_difference) fprintf(stderr, "heddle-bench: %s: %s gives other elements than the right ones\n", row, side);
    return !hash_difference;
}
