// Runs a block's threads, and their warp calls and barriers.
#pragma once

#include <stdint.h>

void run_block(int64_t block);
