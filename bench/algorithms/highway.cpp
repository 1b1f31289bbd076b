// Highway's vectorised quicksort, which has one thread.
#include "peers.h"

#include <algorithm>
#include <cstring>
#include <hwy/contrib/sort/vqsort.h>
#include <hwy/targets.h>

// Highway picks its code at run time. A better target has a lower bit.
int module_start(const module_setup *setup, char note[NOTE_BYTES]) {
    if (strcmp(setup->isa, "avx2") == 0) hwy::DisableTargets(HWY_AVX2 - 1);
    int64_t targets = hwy::SupportedTargets();
    snprintf(note, NOTE_BYTES, "Highway %d.%d.%d's vqsort for %s, on one thread", HWY_MAJOR, HWY_MINOR, HWY_PATCH,
             hwy::TargetName(targets & -targets));
    return 1;
}

void highway_sort(const job *job) {
    std::copy_n((const int *)job->in[0], job->n, (int *)job->out);
    hwy::VQSort((int *)job->out, job->n, hwy::SortAscending());
}
