// The regions that the program names, a stack for each thread.
#pragma once

#include "entries.h"

// This thread's innermost, or NULL.
struct entry *current_region(void);

// Those of this thread, at exit.
void close_open_regions(void);

// In the child of a fork, this thread's open regions count from now.
void restart_regions(void);

// How often hd_region_end found no region to close.
uint64_t stray_region_ends(void);
