// Thrust, compiled once with OpenMP as its device and once with TBB.
#include "formulas.h"
#include "peers.h"

#include <thrust/count.h>
#include <thrust/execution_policy.h>
#include <thrust/find.h>
#include <thrust/reduce.h>

void OWN(count)(const job *job) {
    const int *p = (const int *)job->in[0];
    *(int *)job->out = thrust::count(thrust::device, p, p + job->n, COUNTED_VALUE);
}

void OWN(find)(const job *job) {
    const int *p = (const int *)job->in[0];
    *(int *)job->out = thrust::find(thrust::device, p, p + job->n, p[SOUGHT_INDEX(job->n)]) - p;
}

void OWN(sum_ints)(const job *job) {
    const int *p = (const int *)job->in[0];
    *(int *)job->out = thrust::reduce(thrust::device, p, p + job->n, 0L);
}
