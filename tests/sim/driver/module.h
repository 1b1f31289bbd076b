#pragma once

#include "context.h"
#include "ptx/ptx.h"

// Its handle and each pending launch hold a reference.
struct module {
    struct context *context;
    struct ptx_module *code;
    GPtrArray *variables;  // of struct allocation
    GHashTable *functions; // their handles, by entry
};

struct function {
    struct module *module;
    const struct ptx_entry *entry;
    int max_dynamic_shared_bytes;
};

void release_module(void *module);

// It must belong to the current context.
CUresult find_function(CUfunction handle, struct function **function);

// The largest block that its registers allow.
unsigned max_threads_of(const struct ptx_entry *entry);
