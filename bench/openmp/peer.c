// OpenMP's threads.
#include "module.h"

#include <omp.h>
#include <stdio.h>

int module_start(const struct module_setup *setup, char note[NOTE_BYTES]) {
    omp_set_dynamic(0);
    omp_set_num_threads(setup->threads);
    int started = 0;
#pragma omp parallel reduction(+ : started)
    started++;
    if (started == setup->threads) snprintf(note, NOTE_BYTES, "%s", DESCRIPTION);
    else snprintf(note, NOTE_BYTES, "OpenMP gives %d threads for %d", started, setup->threads);
    return started == setup->threads;
}

// A page then lies on the node of the thread that a static schedule gives it to.
void module_place(char *memory, size_t bytes) {
#pragma omp parallel for schedule(static)
    for (size_t offset = 0; offset < bytes; offset += 4096) memory[offset] = 0;
}
