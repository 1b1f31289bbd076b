// A scan, a selection and a sort of integers.
#include "formulas.h"
#include "job.h"

#include <heddle.h>

void heddle_scan(const struct job *job) { hd_inclusive_scan((int *)job->out, (const int *)job->in[0], job->n); }

void heddle_copy_if(const struct job *job) {
    hd_copy_if((int *)job->out, (const int *)job->in[0], job->n, x, IS_KEPT(x));
}

// Every side that sorts in place copies the input first, in the time.
void heddle_sort(const struct job *job) {
    hd_copy((int *)job->out, (const int *)job->in[0], job->n);
    hd_sort((int *)job->out, job->n);
}
