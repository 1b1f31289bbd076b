// A function that the runtime calls, on its way from being a copy of one of the kernel's parts.
#pragma once

#include "targets/check/tables.h"

struct entry {
    struct tables *tables;
    LLVMValueRef part, function;
    // Loaded from the struct hd_check_thread, in a first block that runs again whenever the thread goes on.
    LLVMValueRef arguments, partial, operand, frame;
    GHashTable *copies;  // of the part's instructions
    GHashTable *objects; // by the value that is their address
};

// Copies the part, without its debug records, and finds its objects. Local variables move to the frame.
struct entry *entry_new(struct tables *tables, enum kernel_part part);
void entry_free(struct entry *entry);

// The object that starts at this very value, or NULL.
struct object *object_at(const struct entry *entry, LLVMValueRef address);

// Lists the objects that a pointer of unknown origin could point into. Comes after the accesses are checked.
void list_reachable_objects(const struct entry *entry);
