// Makes one module of what was gathered.
#pragma once

#include "link/gather.h"

// Uses up the units' modules. Every definition in the result is the one that the linker chose.
LLVMModuleRef merge_units(const struct gathering *gathering);

// An empty module for the same processor.
LLVMModuleRef new_module_like(LLVMModuleRef module);
