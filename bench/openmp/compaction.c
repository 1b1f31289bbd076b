// Packs the values that are kept, in any order: a piece at a time without branches, with one atomic to reserve its
// room.
#include "formulas.h"
#include "job.h"

#include <string.h>

enum { PIECE = 4096 };

void openmp_compaction(const struct job *job) {
    long n = job->n, total = 0;
    const int *values = job->in[0];
    int *out = job->out;
#pragma omp parallel for
    for (long first = 0; first < n; first += PIECE) {
        int kept[PIECE];
        long count = 0, start, end = first + PIECE < n ? first + PIECE : n;
        for (long i = first; i < end; i++) {
            kept[count] = values[i];
            count += IS_KEPT(values[i]);
        }
#pragma omp atomic capture
        {
            start = total;
            total += count;
        }
        memcpy(out + start, kept, (size_t)count * sizeof *kept);
    }
}
