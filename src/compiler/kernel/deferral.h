// Kernels that need other files are deferred to the link. The host's code calls a launcher that the link supplies.
#pragma once

#include "kernel/kernel.h"

// void (geometry, locals, result), as hd_impl_launch takes them, with the record of locals for the arguments.
#define LAUNCHER_PREFIX "hd.launch."

// Whether the C library has a function of this name that no device can have, so that the link would not help.
bool is_host_function(const char *name);

// Whether an instruction is a call that only the link can judge.
bool call_needs_link(LLVMValueRef instruction);
// Whether one of the named functions, or something that it reaches, is not complete in this module.
bool any_needs_link(LLVMModuleRef device, GPtrArray *names);
// The declarations that the named functions reach.
GPtrArray *reached_declarations(LLVMModuleRef device, GPtrArray *names);

// Which locals a kernel captures is known only at the link, so the host offers all that the statement names. Their
// record starts with the word of HD_KERNEL_SIZED_AT_LAUNCH.
struct offered_local {
    LLVMValueRef host; // as in struct variable
    uint64_t offset, bytes;
    bool is_variable;
    bool is_by_address; // the record holds its address, and not its bytes
};

// Gives a list of struct offered_local, and the size of the record.
GPtrArray *offered_locals(const struct kernel *kernel, uint64_t *record_bytes);
