#pragma once

#include "ir/ir.h"

// Spells out memcpy, memmove and memset as loads and stores.
void expand_copies(LLVMValueRef function);
