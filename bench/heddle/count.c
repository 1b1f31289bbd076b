// Counts one value among integers.
#include "formulas.h"
#include "job.h"

#include <heddle.h>

void heddle_count(const struct job *job) {
    const int *values = job->in[0];
    *(int *)job->out = (int)hd_count(values, job->n, COUNTED_VALUE);
}
