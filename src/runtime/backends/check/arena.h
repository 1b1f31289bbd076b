// The addresses of the check device's allocations: one reserved range, which faults wherever nothing says otherwise.
// Each allocation has a slot with a gap at both ends. Slots are used in turn, so a freed one stays empty for long.
#pragma once

#include "check.h"

enum { SLOT_GAP = 64 << 10 };

// The start of an allocation's record. Both ends are multiples of the page size.
struct slot {
    uintptr_t start, end;
    bool is_idle; // kept only for messages; the arena may drop it at any time, with free()
};

// Needs no lock.
bool in_arena(uintptr_t address);

// Finds a place for `bytes` between two gaps, and lists the slot. The arena is made on first use, to suit `memory`.
bool add_slot(struct slot *slot, size_t bytes, size_t memory);
void make_idle(struct slot *slot);

// The slot that holds the address, or NULL.
struct slot *slot_at(uintptr_t address);
// The slot that comes next in order of address, or NULL. NULL gives the first.
struct slot *slot_after(const struct slot *slot);

size_t page_size(void);
// Lets the host touch the pages that a range overlaps, or stops it.
bool set_reachable(uintptr_t start, size_t bytes, bool is_reachable);
