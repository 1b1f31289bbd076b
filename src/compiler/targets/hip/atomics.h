// Scopes an entry point's atomics and fences to the device, and keeps later loads behind those that acquire.
#pragma once

#include "ir/ir.h"

void scope_atomics(LLVMValueRef entry);
