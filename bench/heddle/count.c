// Counts or finds one value among integers.
#include "formulas.h"
#include "job.h"

#include <heddle.h>

void heddle_count(const struct job *job) {
    const int *values = job->in[0];
    *(int *)job->out = (int)hd_count(values, job->n, COUNTED_VALUE);
}

// The same memory, as four times as many bytes.
void heddle_count_bytes(const struct job *job) {
    const unsigned char *bytes = job->in[0];
    *(int *)job->out = (int)hd_count(bytes, job->n * (long)sizeof(int), COUNTED_VALUE);
}

// Only for the cpu device, whose memory the host can read.
void heddle_find(const struct job *job) {
    const int *values = job->in[0];
    *(int *)job->out = (int)hd_find(values, job->n, values[SOUGHT_INDEX(job->n)]);
}
