#include "sample.h"

#include "inputs.h"

static struct sample measure_arrays(const struct workload *workload, long n) {
    static const size_t element_bytes[] = {[INT] = sizeof(int), [FLOAT] = sizeof(float), [DOUBLE] = sizeof(double)};
    struct sample sample = {.workload = workload, .n = n, .element_bytes = element_bytes[workload->element]};
    long elements = 1;
    for (int dimension = 0; dimension < workload->dimensions; dimension++) elements *= n;
    for (int k = 0; k < workload->inputs; k++)
        sample.input_bytes[k] =
            sample.element_bytes * (size_t)(workload->input_length ? workload->input_length(k, n) : elements);
    if (workload->result == ONE_VALUE) sample.outputs = 1;
    if (workload->result == ARRAY) sample.outputs = workload->output_length ? workload->output_length(n) : elements;
    return sample;
}

size_t sample_bytes(const struct workload *workload, long n) {
    struct sample sample = measure_arrays(workload, n);
    size_t bytes = (size_t)(sample.outputs + 1) * sizeof(double); // never none
    for (int k = 0; k < workload->inputs; k++) bytes += sample.input_bytes[k];
    return bytes;
}

static void fill(const struct sample *sample, int input) {
    const struct workload *workload = sample->workload;
    void *array = sample->in[input];
    for (size_t i = 0; i < sample->input_bytes[input] / sample->element_bytes; i++) {
        int value = 1 + (int)((scramble(i * MAX_INPUTS + input) >> 32) * workload->largest_input >> 32);
        if (workload->element == DOUBLE) ((double *)array)[i] = value;
        else if (workload->element == FLOAT) ((float *)array)[i] = (float)value;
        else ((int *)array)[i] = value;
    }
}

struct sample sample_new(const struct workload *workload, long n, void *memory) {
    struct sample sample = measure_arrays(workload, n);
    struct job job = {.n = n};
    sample.expected = memory;
    char *next = (char *)(sample.expected + sample.outputs);
    for (int k = 0; k < workload->inputs; next += sample.input_bytes[k++]) {
        job.in[k] = sample.in[k] = next;
        fill(&sample, k);
    }
    if (workload->arrange) workload->arrange(sample.in, n);
    if (workload->solve) workload->solve(&job, sample.expected);
    return sample;
}

long tiny_extent(const struct workload *workload) {
    static const long extents[] = {1, 10007, 128, 13};
    bool has_wide_items = workload->input_length && workload->output_length;
    return has_wide_items ? 301 : extents[workload->dimensions];
}
