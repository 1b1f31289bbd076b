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

#if THRUST_DEVICE_SYSTEM == THRUST_DEVICE_SYSTEM_TBB
#include <tbb/global_control.h>
#define SYSTEM "TBB"
static void use_threads(int threads) {
    static tbb::global_control limit(tbb::global_control::max_allowed_parallelism, threads);
}
#else
#include <omp.h>
#define SYSTEM "OpenMP"
static void use_threads(int threads) { omp_set_num_threads(threads); }
#endif

int module_start(const module_setup *setup, char note[NOTE_BYTES]) {
    use_threads(setup->threads);
    snprintf(note, NOTE_BYTES, "Thrust %d.%d.%d on " SYSTEM, THRUST_MAJOR_VERSION, THRUST_MINOR_VERSION,
             THRUST_SUBMINOR_VERSION);
    return 1;
}

void thrust_count(const job *job) {
    const int *p = (const int *)job->in[0];
    *(int *)job->out = thrust::count(thrust::device, p, p + job->n, COUNTED_VALUE);
}

void thrust_find(const job *job) {
    const int *p = (const int *)job->in[0];
    *(int *)job->out = thrust::find(thrust::device, p, p + job->n, p[SOUGHT_INDEX(job->n)]) - p;
}

void thrust_sum_ints(const job *job) {
    const int *p = (const int *)job->in[0];
    *(int *)job->out = thrust::reduce(thrust::device, p, p + job->n, 0L);
}

void thrust_scan(const job *job) {
    const int *p = (const int *)job->in[0];
    thrust::inclusive_scan(thrust::device, p, p + job->n, (int *)job->out);
}

void thrust_copy_if(const job *job) {
    const int *p = (const int *)job->in[0];
    thrust::copy_if(thrust::device, p, p + job->n, (int *)job->out, [](int value) { return IS_KEPT(value); });
}

void thrust_sort(const job *job) {
    int *p = (int *)job->out;
    thrust::copy_n(thrust::device, (const int *)job->in[0], job->n, p);
    thrust::sort(thrust::device, p, p + job->n);
}
