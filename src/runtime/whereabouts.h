// What an address points at.
#pragma once

#include "regions.h"

// What was known of an address at one moment.
struct whereabouts {
    hd_device *owner; // NULL for ordinary host memory
    hd_space space;
    bool live;
    size_t offset, bytes; // in and of its allocation; a foreign one counts as endless
    struct place made;    // no file if it is not known
};

// In the pools alone. Needs LOCK_MEMORY.
struct whereabouts describe_block(const struct block *block, uintptr_t address);
// The same, taking the lock.
struct whereabouts locate_in_pools(uintptr_t address);

// Also finds the memory that others got from a vendor's driver. Needs no lock to be held.
struct whereabouts locate(uintptr_t address);

// Adds to a problem's message where an allocation was made, if that is known. Gives false.
bool add_origin(struct place made, struct problem *problem);
