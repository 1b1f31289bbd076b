// What an hd_launch kernel's code says about the forms that suit it. Each takes its PART_THREAD.
#pragma once

#include "targets/cpu/isa.h"

// The width of a vector whose lanes do not talk to each other, in a block of a constant shape.
unsigned width_for_tiles(LLVMValueRef thread, const struct isa *isa);

// Whether it divides an int that comes from the block's index, as in `int warp = i / 32`. That is the same across a
// warp only if the index cannot have wrapped to a negative number.
bool wants_short_grid(LLVMValueRef thread);
