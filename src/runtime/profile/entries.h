// The totals, by name and place. An entry has its own copy of both, since a plug-in may be unloaded, and is never
// freed. Everything here needs LOCK_PROFILE, but an entry's key and label never change.
#pragma once

#include "../backend.h"

enum entry_kind { ENTRY_KERNEL, ENTRY_COPY, ENTRY_WAIT, ENTRY_REGION, ENTRY_KIND_COUNT };

struct entry_key {
    enum entry_kind kind;
    const char *name;
    struct place place;
    const hd_device *device; // NULL for a region
    struct entry *outer;     // the region around a region
};

struct entry {
    struct entry_key key;
    const char *label; // "name (file:line)"
    uint64_t calls, bytes;
    int64_t device_time, host_time;
    struct entry *next, *next_in_bucket;
};

// Past a limit, or without memory, gives an entry that stands for all others of the kind.
struct entry *find_entry(struct entry_key key);

// The start of a list linked by `next`, oldest first.
struct entry *first_entry(enum entry_kind kind);

bool any_entry_has_calls(void);
void clear_entries(void);
