// Looks keys up in a hash table, by a number of probes that differs from lane to lane.
#include "formulas.h"
#include "job.h"

#include <heddle.h>

void heddle_table_search(const struct job *job) {
    const int *keys = job->in[0], *table = job->in[1];
    int *out = job->out;
    hd_for(i, job->n) {
        int key = keys[i], slot = first_slot(key), found;
        while ((found = table[slot]) != key && found != 0) slot = (slot + 1) & (TABLE_SLOTS - 1);
        out[i] = found ? slot : TABLE_SLOTS;
    }
}
