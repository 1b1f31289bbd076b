// What the files that rewrite a function for SPIR-V share.
#pragma once

#include "targets/opencl/spaces.h"

// One module in the making.
struct rewriting {
    LLVMModuleRef original, module;
    GHashTable *constants; // the offset of each global among the object's
    GHashTable *functions; // the copy of each
    GPtrArray *pending;    // the originals, in the order in which they were met
    const char *refusal;   // what SPIR-V has no form for, if anything
};

struct rewriter {
    struct rewriting *whole;
    LLVMBuilderRef builder;
    LLVMValueRef constants; // their address
    GHashTable *storage;
    GHashTable *values; // the copy of each value and block
};

LLVMTypeRef pointer_to(enum storage storage);
LLVMValueRef rewritten(const struct rewriter *rewriter, LLVMValueRef original);
LLVMTypeRef type_of_copy(const struct rewriter *rewriter, LLVMValueRef value);
// The copy of a value; if it is a pointer, in the storage class of `type`.
LLVMValueRef as_type(const struct rewriter *rewriter, LLVMValueRef original, LLVMTypeRef type);
// Notes the refusal, and gives something to stand for the value.
LLVMValueRef refuse_value(const struct rewriter *rewriter, LLVMValueRef value, const char *name);

LLVMValueRef declare_copy_of_entry(const struct rewriter *rewriter, LLVMValueRef entry);
// Gives how many bytes come before the dynamic shared memory, at most.
uint64_t place_shared_variables(const struct rewriter *rewriter, LLVMValueRef entry, LLVMValueRef copy);

LLVMValueRef rewrite_call(const struct rewriter *rewriter, LLVMValueRef call);
// Calls __spirv_NAME, declared under the mangled name by which the back end knows it.
LLVMValueRef call_builtin(LLVMBuilderRef builder, const char *name, LLVMTypeRef result, LLVMValueRef *arguments,
                          unsigned count);

// Takes a load, a store, an atomic instruction or a fence. May leave the builder in a new block.
LLVMValueRef rewrite_access(const struct rewriter *rewriter, LLVMValueRef access);

// A pointer of the new module in another storage class, or as a number, which is that of the generic pointer.
LLVMValueRef cast_storage(LLVMBuilderRef builder, LLVMValueRef pointer, enum storage storage);
LLVMValueRef address_as_integer(LLVMBuilderRef builder, LLVMValueRef pointer);
