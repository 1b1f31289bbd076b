// Debug information for the entry points, so that a debugger can stop in a kernel and show its variables.
#pragma once

#include "targets/check/entry.h"

// Makes the entry a function of the debug information, with the kernel inlined in it. With `has_variables`, each gets
// a place in the frame, where it stays in view and survives stops. Comes before any other change to the entry.
void describe_entry(const struct entry *entry, bool has_variables);

// Forgets the host's globals, so that a debugger finds them in the host's code. Comes after unused ones are deleted.
void forget_host_globals(LLVMModuleRef module);
