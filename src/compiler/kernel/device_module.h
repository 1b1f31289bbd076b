// Turns a copy of the host's module into the start of the device module.
#pragma once

#include "ir/ir.h"

// Keeps what `roots`, a list of functions, can reach; folds the side, and removes what only makes sense on the host:
// its processor's attributes, exceptions, and sanitizer and profile code.
void reduce_to_device_code(LLVMModuleRef module, GPtrArray *roots);

// Removes the attributes that name a processor or a calling style, and all of a definition's others.
void remove_host_attributes(LLVMValueRef function);

// Whether the linker may choose another definition over this one.
bool may_be_replaced(LLVMValueRef global);

// Deletes all that `roots`, a list of globals, cannot reach, and hides the rest of the definitions.
void keep_only(LLVMModuleRef module, GPtrArray *roots);
