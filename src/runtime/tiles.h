// How a reduction is cut up. The order of an HD_KERNEL_ORDERED one follows from it, so every device takes it from here.
#pragma once

#include "backend.h"

// The strips of an hd_for: each is `strip` consecutive values of the innermost index, or fewer at the end of a row.
int64_t count_strips(const struct launch *launch, int64_t strip);

// A tile is 2^s of the units, which are the strips of an hd_for or the blocks of an hd_launch. Gives s.
int choose_tile_shift(const struct launch *launch, int64_t units);

// The same for a device that needs thousands of tiles to be busy. It differs only where the order does not matter.
int choose_small_tile_shift(const struct launch *launch, int64_t units);
