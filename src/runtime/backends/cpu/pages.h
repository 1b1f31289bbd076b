// The CPU's memory, in which all spaces are alike. The functions are those of struct backend.
#pragma once

#include "../../backend.h"

void *cpu_allocate(hd_device *device, hd_space space, size_t bytes);
void cpu_release(hd_device *device, hd_space space, void *p, size_t bytes);
bool cpu_copy(struct stream *stream, void *to, const void *from, size_t bytes, struct problem *problem);
bool cpu_fill(struct stream *stream, void *p, int byte, size_t bytes, struct problem *problem);
