// Where a pointer comes from.
#pragma once

#include "ir/ir.h"

// The values that a pointer may be derived from by arithmetic, casts and choices. Null and undefined ones are left out.
GPtrArray *pointer_origins(LLVMValueRef pointer);

// Whether the value is loaded from `record` at a constant offset; if so, gives that.
bool is_loaded_from(LLVMValueRef value, LLVMValueRef record, uint64_t *offset);

// Whether memory is read or written through the pointer, here or by a function that it is given to.
bool is_followed(LLVMValueRef pointer);

// Whether the address may reach memory or an integer, from where it could come back as a pointer of unknown origin.
bool address_escapes(LLVMValueRef address, LLVMValueRef function);
