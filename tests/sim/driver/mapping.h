// The host's pages that stand behind an allocation.
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum host_access {
    HOST_NEVER,
    HOST_ALWAYS,
    HOST_AT_TIMES, // as set_host_access says
};

struct mapping {
    char *address; // what the program sees
    char *backing; // where the simulator finds the same bytes
    size_t bytes;
};

// The memory is poisoned, has unmapped pages around it, and is aligned to 256 bytes but no more.
bool map_memory(struct mapping *mapping, size_t bytes, enum host_access access);
void unmap_memory(const struct mapping *mapping);
void set_host_access(const struct mapping *mapping, bool is_allowed);
