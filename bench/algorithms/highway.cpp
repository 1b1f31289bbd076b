// Highway's vectorised quicksort, which has one thread.
#include "peers.h"

#include <algorithm>
#include <hwy/contrib/sort/vqsort.h>

void highway_sort(const job *job) {
    static hwy::Sorter sorter;
    std::copy_n((const int *)job->in[0], job->n, (int *)job->out);
    sorter((int *)job->out, job->n, hwy::SortAscending());
}
