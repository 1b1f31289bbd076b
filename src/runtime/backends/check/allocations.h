// The check device's allocations. The bytes of device memory lie elsewhere than its addresses say, so the host can
// never touch them. Unified and pinned memory is where it seems to be.
#pragma once

#include "arena.h"
#include "races.h"

struct allocation {
    struct slot slot;
    uintptr_t start;
    size_t bytes;
    hd_space space;
    char *contents;
    bool is_poisoned;
    bool is_crowded;   // it was made with its gaps reachable, to spare the system's count of mappings
    bool is_inherited; // from the parent of a fork
    struct place made, freed;
    uint64_t freed_before; // 0, or the number of the first work that must not use it
    struct allocation *next_freed;

    uint64_t written_by; // the latest work that was found to hold a pointer that it writes through
    struct shadow shadow;

    struct claim *claims; // latest first
    struct allocation *next_claimed;
    bool is_listed, is_exposed; // see claims.c
};

// A copy that stays, since a place's own text goes away with its plug-in.
struct place lasting(struct place place);

// NULL if it cannot be had. `memory` is the device's size.
struct allocation *new_allocation(hd_space space, size_t bytes, size_t memory, struct place place);
// The memory stays until the work numbered below `next_work` has run.
void free_allocation(struct allocation *allocation, uint64_t next_work, struct place place);
// Gives back the freed memory that only work numbered below `oldest_work` could use.
void release_allocations(uint64_t oldest_work);
size_t bytes_awaiting_release(void);

// The allocation, live or freed, whose slot holds the address, or NULL.
static inline struct allocation *allocation_near(uintptr_t address) { return (struct allocation *)slot_at(address); }
static inline bool host_can_reach(const struct allocation *allocation) { return allocation->space != HD_DEVICE; }
bool any_that_host_can_reach(void);

// Where the bytes really are. Fresh memory holds poison.
char *contents_of(struct allocation *allocation);

// The offset of the first byte that the host has written past the end, or -1. The pages must be reachable.
ptrdiff_t find_overrun(const struct allocation *allocation);

// "at app.c:7".
struct words describe_place(struct place place);
// "the 400 bytes of device memory allocated at app.c:7", and where it was freed if `with_end`.
struct words describe_allocation(const struct allocation *allocation, bool with_end);

void disown_allocations(void);
void warn_of_leaks(void);
