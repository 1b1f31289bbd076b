#include "problem.h"

#include <heddle.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Bytes of this value make a NaN, or the integer -1, which no workload gives.
enum { UNWRITTEN = 0xff };
// A result comes back from the device this many elements at a time.
enum { PIECE_ELEMENTS = 1 << 17 };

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

static void *allocate(void *(*allocator)(size_t), size_t bytes) {
    void *memory = allocator(bytes);
    if (!memory) {
        fprintf(stderr, "heddle-bench: cannot allocate %zu bytes\n", bytes);
        exit(EXIT_FAILURE);
    }
    return memory;
}

static void *allocate_on_device(size_t bytes) {
    void *memory = allocate(hd_malloc, bytes);
    if (peer.place) peer.place(memory, bytes);
    return memory;
}

struct problem problem_new(const struct row *row) {
    const struct workload *workload = row->workload;
    struct job on_host = {.n = row->n, .compute_units = hd_device_info(hd_current_device())->compute_units};
    struct problem problem = {.row = row, .job = on_host};
    if (workload->result == NOTHING) return problem;

    long count = element_count(row);
    size_t bytes_each = element_bytes[workload->element], bytes = (size_t)count * bytes_each;
    unsigned short seed[3] = {1, 2, 3};
    for (int k = 0; k < workload->inputs; k++) {
        void *input = allocate(malloc, bytes), *copy = allocate_on_device(bytes);
        for (long i = 0; i < count; i++)
            store(input, workload->element, i, 1 + (int)nrand48(seed) % workload->largest_input);
        hd_memcpy(copy, input, bytes);
        on_host.in[k] = input;
        problem.job.in[k] = copy;
    }
    problem.outputs = workload->result == ARRAY ? count : 1;
    problem.job.out = workload->result == ARRAY ? allocate_on_device(bytes) : allocate(hd_malloc_pinned, bytes_each);
    if (workload->result == ONE_VALUE) problem.job.scratch = allocate_on_device(bytes);

    problem.expected = allocate(malloc, (size_t)problem.outputs * sizeof(double));
    workload->solve(&on_host, problem.expected);
    for (int k = 0; k < workload->inputs; k++) free((void *)on_host.in[k]);
    return problem;
}

void problem_free(struct problem *problem) {
    for (int k = 0; k < MAX_INPUTS; k++) hd_free((void *)problem->job.in[k]);
    hd_free(problem->job.out);
    hd_free(problem->job.scratch);
    free(problem->expected);
}

void problem_erase_result(const struct problem *problem) {
    const struct job *job = &problem->job;
    size_t bytes_each = element_bytes[problem->row->workload->element];
    if (job->out) hd_memset(job->out, UNWRITTEN, (size_t)problem->outputs * bytes_each);
    if (job->scratch) hd_memset(job->scratch, UNWRITTEN, (size_t)element_count(problem->row) * bytes_each);
    hd_wait();
}

// Past 2^24 a float cannot hold every whole number, so the last few additions of a sum round.
static double tolerance(const struct workload *workload, double expected) {
    return workload->element == FLOAT && expected > 0x1p24 ? 1e-6 * expected : workload->tolerance;
}

bool problem_verify(const struct problem *problem, const char *side) {
    static double piece[PIECE_ELEMENTS];
    const struct workload *workload = problem->row->workload;
    size_t bytes_each = element_bytes[workload->element];
    long outliers_left = (long)(workload->outliers * (double)problem->outputs);
    for (long i = 0; i < problem->outputs; i++) {
        if (i % PIECE_ELEMENTS == 0) {
            long length = problem->outputs - i < PIECE_ELEMENTS ? problem->outputs - i : PIECE_ELEMENTS;
            hd_memcpy(piece, (char *)problem->job.out + (size_t)i * bytes_each, (size_t)length * bytes_each);
        }
        double value = load(piece, workload->element, i % PIECE_ELEMENTS), expected = problem->expected[i];
        bool wrong = !isnan(value) != !isnan(expected);
        if (fabs(value - expected) > tolerance(workload, expected)) wrong = outliers_left-- == 0;
        if (wrong) {
            fprintf(stderr, "heddle-bench: %s: %s gives %.17g for element %ld, where %.17g is right\n",
                    problem->row->name, side, value, i, expected);
            return false;
        }
    }
    return true;
}
