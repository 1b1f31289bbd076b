// Optimising and emitting some of a module's functions in a child process, while this one goes on.
#pragma once

#include "ir/ir.h"

struct ir_part {
    LLVMModuleRef module;
    GPtrArray *functions;
    const char *unique;              // a word for symbol names, as in struct target_job
    void (*optimise)(void *context); // runs in the child, where the module has lost what the part does not need
    void *context;
};

// Adds a child to `children`, and leaves the functions as declarations under new names.
void ir_start_part(struct ir_part part, GPtrArray *children);
// Waits for each child, and adds the path of its object to `paths`, which serves the programs that hdcc runs too.
// Reports a failure and gives false.
bool ir_await_parts(GPtrArray *children, GPtrArray *paths);
// Frees an item of `children`, and its object. Stops the child if it still runs.
void ir_free_child(void *child);
