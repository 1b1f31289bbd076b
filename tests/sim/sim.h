// What a test can ask of the simulated driver itself. A program that does not link it finds these with dlsym.
#pragma once

#include <stdbool.h>

// How often a function, such as "cuMemAlloc" (with or without its _v2), has been called. The names "waits" (calls that
// wait for the device), "kernels" (that have run) and "instructions" (that they ran) are counted too.
long heddle_sim_count(const char *name);

// Makes the `nth` call of a function from now, counting from 1, give `error`; with `repeats`, all later ones too.
// It replaces any earlier order for that function. An `nth` of 0 only cancels.
void heddle_sim_fail(const char *function, long nth, int error, bool repeats);
