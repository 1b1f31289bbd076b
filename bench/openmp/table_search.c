// Looks keys up in a hash table.
#include "formulas.h"
#include "job.h"

void openmp_table_search(const struct job *job) {
    const int *keys = job->in[0], *table = job->in[1];
    int *out = job->out;
#pragma omp parallel for
    for (long i = 0; i < job->n; i++) {
        int key = keys[i], slot = first_slot(key), found;
        while ((found = table[slot]) != key && found != 0) slot = (slot + 1) & (TABLE_SLOTS - 1);
        out[i] = found ? slot : TABLE_SLOTS;
    }
}
