// Runs a block's threads, and their warp calls and barriers.
#pragma once

#include <stdbool.h>
#include <stdint.h>

void run_block(int64_t block);

// Stops the running thread for good. The block's others run on to their next barrier, and unless one of them makes a
// mistake first, the kernel then ends with the problem that has been filled in. Only for a kernel with shared memory.
__attribute__((noreturn)) void park_thread(void);
bool is_any_thread_parked(void);
