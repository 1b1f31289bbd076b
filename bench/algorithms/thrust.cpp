// Thrust, compiled once with OpenMP as its device and once with TBB.
#include "formulas.h"
#include "peers.h"

#include <thrust/copy.h>
#include <thrust/count.h>
#include <thrust/execution_policy.h>
#include <thrust/find.h>
#include <thrust/reduce.h>
#include <thrust/scan.h>
#include <thrust/sort.h>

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

void OWN(scan)(const job *job) {
    const int *p = (const int *)job->in[0];
    thrust::inclusive_scan(thrust::device, p, p + job->n, (int *)job->out);
}

void OWN(copy_if)(const job *job) {
    const int *p = (const int *)job->in[0];
    thrust::copy_if(thrust::device, p, p + job->n, (int *)job->out, [](int value) { return IS_KEPT(value); });
}

void OWN(sort)(const job *job) {
    int *p = (int *)job->out;
    thrust::copy_n(thrust::device, (const int *)job->in[0], job->n, p);
    thrust::sort(thrust::device, p, p + job->n);
}
