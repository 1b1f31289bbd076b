// Where a pointer comes from, through address arithmetic, phis and selects.
#pragma once

#include "targets/check/entry.h"

typedef struct origins {
    const struct entry *entry;
    GHashTable *roots; // for each phi and select, a list of the values that it may come from
    GHashTable *bases; // and one like it that chooses among those values themselves
} Origins;

Origins *origins_new(const struct entry *entry);
void origins_free(Origins *origins);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Origins, origins_free)

// The pointer that address arithmetic starts from, which is an object's address if it passes one. `offset` gets the
// distance from there, or UNKNOWN_OFFSET.
#define UNKNOWN_OFFSET UINT64_MAX
LLVMValueRef strip_offsets(const struct entry *entry, LLVMValueRef pointer, uint64_t *offset);

// A value that at run time is the pointer that this one was computed from.
LLVMValueRef origin_of(Origins *origins, LLVMValueRef pointer);

// Tells the runtime which of its arguments the kernel follows to get this pointer, or that it cannot be told.
void note_followed(Origins *origins, LLVMValueRef pointer, bool is_written);
