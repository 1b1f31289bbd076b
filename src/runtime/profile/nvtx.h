// Ranges for a tool that listens to NVTX, such as Nsight Systems. Without one they do nothing.
#pragma once

#include <stdbool.h>

// Gives whether there is a tool. Call it once, with no lock held.
bool attach_nvtx_tool(void);

void push_nvtx_range(const char *name);
void pop_nvtx_range(void);
