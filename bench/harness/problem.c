#include "problem.h"

#include "openmp/threads.h"

#include <heddle.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Bytes of this value make a NaN, or the integer -1, which no workload gives.
enum { UNWRITTEN = 0xff };

static const size_t element_bytes[] = {[INT] = sizeof(int), [FLOAT] = sizeof(float), [DOUBLE] = sizeof(double)};

static double load(const void *array, enum element element, long index) {
    if (element == DOUBLE) return ((const double *)array)[index];
    if (element == FLOAT) return ((const float *)array)[index];
    int value = ((const int *)array)[index];
    return value == -1 ? (double)NAN : value;
}

static void store(void *array, enum element element, long index, int value) {
    if (element == DOUBLE) ((double *)array)[index] = value;
    else if (element == FLOAT) ((float *)array)[index] = (float)value;
    else ((int *)array)[index] = value;
}

static long element_count(const struct row *row) {
    long count = 1;
    for (int dimension = 0; dimension < row->workload->dimensions; dimension++) count *= row->n;
    return count;
}

static void *allocate(long count, size_t bytes_each) {
    size_t bytes = (size_t)count * bytes_each;
    void *memory = hd_malloc_unified(bytes);
    if (!memory) {
        fprintf(stderr, "heddle-bench: cannot allocate %zu bytes\n", bytes);
        exit(EXIT_FAILURE);
    }
    openmp_first_touch(memory, bytes);
    return memory;
}

struct problem problem_new(const struct row *row, int threads) {
    const struct workload *workload = row->workload;
    struct problem problem = {.row = row, .job = {.n = row->n, .threads = threads}};
    if (workload->result == NOTHING) return problem;

    long count = element_count(row);
    size_t bytes_each = element_bytes[workload->element];
    unsigned short seed[3] = {1, 2, 3};
    for (int k = 0; k < workload->inputs; k++) {
        void *input = allocate(count, bytes_each);
        for (long i = 0; i < count; i++)
            store(input, workload->element, i, 1 + (int)(nrand48(seed) % workload->largest_input));
        problem.job.in[k] = input;
    }
    problem.outputs = workload->result == ARRAY ? count : 1;
    problem.job.out = allocate(problem.outputs, bytes_each);
    if (workload->result == ONE_VALUE) problem.job.scratch = allocate(count, bytes_each);

    problem.expected = allocate(problem.outputs, sizeof(double));
    workload->solve(&problem.job, problem.expected);
    return problem;
}

void problem_free(struct problem *problem) {
    for (int k = 0; k < MAX_INPUTS; k++) hd_free((void *)problem->job.in[k]);
    hd_free(problem->job.out);
    hd_free(problem->job.scratch);
    hd_free(problem->expected);
}

void problem_erase_result(const struct problem *problem) {
    size_t bytes_each = element_bytes[problem->row->workload->element];
    if (problem->job.out) memset(problem->job.out, UNWRITTEN, (size_t)problem->outputs * bytes_each);
    if (problem->job.scratch) memset(problem->job.scratch, UNWRITTEN, (size_t)element_count(problem->row) * bytes_each);
}

bool problem_verify(const struct problem *problem, const char *side) {
    const struct workload *workload = problem->row->workload;
    long outliers_left = (long)(workload->outliers * (double)problem->outputs);
    for (long i = 0; i < problem->outputs; i++) {
        double value = load(problem->job.out, workload->element, i), expected = problem->expected[i];
        bool wrong = !isnan(value) != !isnan(expected);
        if (fabs(value - expected) > workload->tolerance) wrong = outliers_left-- == 0;
        if (wrong) {
            fprintf(stderr, "heddle-bench: %s: %s gives %.17g for element %ld, where %.17g is right\n",
                    problem->row->name, side, value, i, expected);
            return false;
        }
    }
    return true;
}
