// The check that comes before a copy or a fill.
#pragma once

#include "backend.h"

// `role` names the argument, as in "hd_memcpy: the source". Sets `keeper` to the device whose own memory it is, and
// leaves it alone if the host can reach it.
bool check_range(const void *p, size_t bytes, const char *role, hd_device **keeper, struct problem *problem);
