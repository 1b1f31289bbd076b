// Checks a kernel's accesses, and gives their real addresses.
#pragma once

#include <stdbool.h>

// Comes before each kernel. Gives whether its threads could race.
bool prepare_accesses(void);

// Comes before each block.
void refresh_shared_memory(void);
