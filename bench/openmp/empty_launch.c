// The cost of a parallel region.
#include "job.h"

void openmp_empty_launch(const struct job *job) {
#pragma omp parallel num_threads(job->compute_units)
    __asm__ volatile(""); // gcc deletes a region that holds nothing
}
