// An object's constants travel as one block of data, which the runtime copies to the device. OpenCL's own variables
// are optional, may be limited to 64 KiB, and cannot be followed by a generic pointer if they are constant.
#pragma once

#include "ir/ir.h"

// Lays out the constants of the device module, and gives the offset of each. Fills in the fields for them among the
// `words` of a struct hd_opencl_module, with data in the host module.
GHashTable *export_constants(LLVMModuleRef device, LLVMModuleRef host, LLVMValueRef *words);
