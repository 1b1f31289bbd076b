// The names by which one module refers to the functions and variables of another.
#pragma once

#include "ir/ir.h"

// The link stage knows a static as NAME.hd.ID, where ID stands for its file. The result is interned.
const char *qualified_name(const char *name, const char *id);
bool is_qualified(const char *name);
// The name as the source has it, interned.
const char *source_name(const char *name);

// The function, variable or alias of that name, or NULL.
LLVMValueRef find_symbol(LLVMModuleRef module, const char *name);
// Declares a function or variable like `global`, under a name that the module does not have yet.
LLVMValueRef declare_like(LLVMModuleRef module, LLVMValueRef global, const char *name);
// What a global of the device module is in the host module, which gets a declaration if it has none.
LLVMValueRef host_symbol(LLVMModuleRef host, LLVMValueRef global);

// A text that is equal for function types that pass the same values, in any module. It is interned.
const char *signature_of(LLVMTypeRef function_type);
// The type that a function must have to take this call's arguments, even if the call had no prototype.
LLVMTypeRef type_called(LLVMValueRef call);
// Calls `function` with the arguments of `call`.
LLVMValueRef call_like(LLVMBuilderRef builder, LLVMValueRef call, LLVMValueRef function);

// A constant with its value in view.
bool is_defined_constant(LLVMValueRef global);
// The global, and all that the values of constants lead to from there.
GPtrArray *globals_behind(LLVMValueRef global);
