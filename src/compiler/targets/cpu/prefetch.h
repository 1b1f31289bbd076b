// A loop with two barriers loads a tile in a burst and then works on it, and the next tile lies too far off for the
// processor to guess.
#pragma once

#include "ir/ir.h"

// Takes a function for one thread. Prefetches what each load in such a loop will read in the next iteration.
void prefetch_next_tiles(LLVMValueRef function);
