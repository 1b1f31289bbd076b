// A peer on the CPU is a shared library. It has a function PREFIX_NAME for each kernel that it can run, and these.
#ifndef BENCH_MODULE_H
#define BENCH_MODULE_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

struct module_setup {
    int threads;
    const char *isa;     // as HEDDLE_CPU_ISA names it
    const char *runtime; // which one to use, if the module can drive several
    int lanes;           // of a sub-group, or 0 to leave them to the kernel or the runtime
};

enum { NOTE_BYTES = 200 };

// Gives nonzero and describes the peer in `note`, or gives 0 and says there why it cannot run so.
int module_start(const struct module_setup *setup, char note[NOTE_BYTES]);

// A module may lack this. It touches new memory first, from the threads that will use it.
void module_place(char *memory, size_t bytes);

#ifdef __cplusplus
}
#endif

#endif
