// libstdc++'s parallel algorithms, which run on TBB.
#include "formulas.h"
#include "peers.h"

#include <algorithm>
#include <execution>
#include <numeric>
#include <tbb/global_control.h>
#include <tbb/version.h>

using std::execution::par_unseq;

int module_start(const module_setup *setup, char note[NOTE_BYTES]) {
    static tbb::global_control limit(tbb::global_control::max_allowed_parallelism, setup->threads);
    snprintf(note, NOTE_BYTES, "libstdc++ %d with par_unseq, on TBB %s", _GLIBCXX_RELEASE, TBB_runtime_version());
    return 1;
}

void stl_count(const job *job) {
    const int *p = (const int *)job->in[0];
    *(int *)job->out = std::count(par_unseq, p, p + job->n, COUNTED_VALUE);
}

void stl_find(const job *job) {
    const int *p = (const int *)job->in[0];
    *(int *)job->out = std::find(par_unseq, p, p + job->n, p[SOUGHT_INDEX(job->n)]) - p;
}

void stl_sum_ints(const job *job) {
    const int *p = (const int *)job->in[0];
    *(int *)job->out = std::reduce(par_unseq, p, p + job->n, 0L);
}

void stl_scan(const job *job) {
    const int *p = (const int *)job->in[0];
    std::inclusive_scan(par_unseq, p, p + job->n, (int *)job->out);
}

void stl_copy_if(const job *job) {
    const int *p = (const int *)job->in[0];
    std::copy_if(par_unseq, p, p + job->n, (int *)job->out, [](int value) { return IS_KEPT(value); });
}
