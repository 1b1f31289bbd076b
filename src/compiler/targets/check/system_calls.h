// The check device takes pages away from the host. A load from one faults, and the runtime can then report it or give
// the page back, but a system call would only fail. So host code names the memory that it is about to give to one.
#pragma once

#include "ir/ir.h"

// Leaves alone a file that does not use the runtime.
void announce_system_calls(LLVMModuleRef host);
