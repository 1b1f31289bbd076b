// A sample on the current device.
#ifndef BENCH_PROBLEM_H
#define BENCH_PROBLEM_H

#include "sample.h"

struct problem {
    const struct sample *sample;
    struct job job;
};

// Is the first to see new device memory.
typedef void placer(char *memory, size_t bytes);

// Ends the process if memory runs out.
void *allocate(void *(*allocator)(size_t), size_t bytes);

// Allocates and fills the current device's arrays. `place` may be NULL.
struct problem problem_new(const struct sample *sample, placer *place);
void problem_free(struct problem *problem);

// Marks the result and the scratch memory as never written, so that no call passes on another's work.
void problem_erase_result(const struct problem *problem);

// Compares the result with the reference's, and says on stderr where it is wrong.
bool problem_verify(const struct problem *problem, const char *row, const char *side);

#endif
