// Which functions a kernel's calls through pointers may lead to, and why the others cannot be called.
//
// A function that only might be called must not break the build. What can be seen in its own text keeps it out from the
// start. What shows only once it is inlined is blamed on it, and the kernel is built again without it at that call.
#pragma once

#include "kernel/kernel.h"

struct callees {
    GHashTable *blamed;   // the cause, by call and function; this alone lasts from one attempt to the next
    GHashTable *admitted; // the same keys
    GPtrArray *refused;   // names, for the run-time error
    GHashTable *causes;   // by those names
    unsigned left_out;    // for lack of room
    bool must_retry;
};

struct fitness {
    const char *cause;                // NULL if nothing keeps it from running on a device
    uint64_t instructions, own_bytes; // with its callees
};

// `known` keeps the answers for one module.
struct fitness fitness_of(LLVMValueRef function, GHashTable *known);

// Starts an attempt.
void reset_callees(struct kernel *kernel);
void refuse_callee(const struct kernel *kernel, const char *name, const char *cause);
// Why `function` cannot stand in for the pointer of `call`, or NULL.
const char *obstacle_at(const struct kernel *kernel, LLVMValueRef call, LLVMValueRef function);
void admit_callee(const struct kernel *kernel, LLVMValueRef call, LLVMValueRef function);

// Whether `location` is inside an admitted function.
bool is_in_callee(const struct kernel *kernel, LLVMMetadataRef location);
// If it is, keeps that out of the next attempt and gives true.
bool blame_callee(const struct kernel *kernel, LLVMMetadataRef location, const char *format, ...) G_GNUC_PRINTF(3, 4);

void warn_of_left_out(const struct kernel *kernel);
