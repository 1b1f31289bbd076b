// Shorter ways to build instructions, functions and constant records.
#pragma once

#include "ir/ir.h"

// An array and its length, as arguments: ir_call(builder, function, IR_VALUES(a, b)).
#define IR_VALUES(...) (LLVMValueRef[]){__VA_ARGS__}, sizeof((LLVMValueRef[]){__VA_ARGS__}) / sizeof(LLVMValueRef)
#define IR_TYPES(...) (LLVMTypeRef[]){__VA_ARGS__}, sizeof((LLVMTypeRef[]){__VA_ARGS__}) / sizeof(LLVMTypeRef)

LLVMBuilderRef ir_builder(void);
LLVMBuilderRef ir_builder_at_end(LLVMBasicBlockRef block);
// New instructions take the debug location of `instruction`.
LLVMBuilderRef ir_builder_before(LLVMValueRef instruction);
// After the leading allocas: behind a call that is later inlined, they would leave the entry block and become dynamic.
LLVMBuilderRef ir_builder_at_entry(LLVMValueRef function);

LLVMValueRef ir_current_function(LLVMBuilderRef builder);
LLVMModuleRef ir_current_module(LLVMBuilderRef builder);
LLVMBasicBlockRef ir_new_block(LLVMValueRef function, const char *name);

// The function of that name, declared if the module lacks it.
LLVMValueRef ir_declare(LLVMModuleRef module, const char *name, LLVMTypeRef result, LLVMTypeRef *parameters,
                        unsigned count);
LLVMValueRef ir_call(LLVMBuilderRef builder, LLVMValueRef function, LLVMValueRef *arguments, unsigned count);
// Calls a function by name, declaring it from the arguments' types if need be.
LLVMValueRef ir_call_named(LLVMBuilderRef builder, const char *name, LLVMTypeRef result, LLVMValueRef *arguments,
                           unsigned count);
// Calls the overload of an intrinsic that gives `result` for these arguments.
LLVMValueRef ir_call_intrinsic(LLVMBuilderRef builder, const char *name, LLVMTypeRef *overloads,
                               unsigned overload_count, LLVMValueRef *arguments, unsigned count);

// A variable in the function's entry block.
LLVMValueRef ir_local(LLVMValueRef function, LLVMTypeRef type, const char *name);
LLVMValueRef ir_local_bytes(LLVMValueRef function, uint64_t bytes, unsigned alignment, const char *name);
LLVMValueRef ir_load_local(LLVMBuilderRef builder, LLVMValueRef local);

LLVMValueRef ir_advance(LLVMBuilderRef builder, LLVMValueRef pointer, LLVMValueRef bytes);
LLVMValueRef ir_offset(LLVMBuilderRef builder, LLVMValueRef pointer, int64_t bytes);
// How far a getelementptr instruction moves its pointer. It is a constant, and nothing is built, if the indices are.
LLVMValueRef ir_byte_offset(LLVMBuilderRef builder, LLVMValueRef address);
// Whether a getelementptr, which may be a constant, has constant indices; if so, gives that distance.
bool ir_constant_offset(LLVMModuleRef module, LLVMValueRef address, int64_t *offset);
LLVMValueRef ir_load(LLVMBuilderRef builder, LLVMTypeRef type, LLVMValueRef pointer, unsigned alignment);
LLVMValueRef ir_store(LLVMBuilderRef builder, LLVMValueRef value, LLVMValueRef pointer, unsigned alignment);
void ir_copy(LLVMBuilderRef builder, LLVMValueRef to, LLVMValueRef from, uint64_t bytes, unsigned alignment);
void ir_add_incoming(LLVMValueRef phi, LLVMValueRef value, LLVMBasicBlockRef block);

// for (index = 0; index < count; index++), where count is at least 1. The builder ends up in the body, then after it.
struct ir_counted_loop {
    LLVMValueRef index, count;
    LLVMBasicBlockRef body;
};
struct ir_counted_loop ir_begin_loop(LLVMBuilderRef builder, LLVMValueRef count);
void ir_end_loop(LLVMBuilderRef builder, struct ir_counted_loop loop);

// A C struct whose fields are all eight bytes wide, filled by name: IR_FIELD(words, struct hd_image, code) = value.
#define IR_WORDS(type) (sizeof(type) / 8)
#define IR_FIELD(words, type, field) (words)[offsetof(type, field) / 8]
// A private constant that holds the words; NULL stands for zero.
LLVMValueRef ir_record(LLVMModuleRef module, const char *name, LLVMValueRef *words, unsigned count);

// Adds to one of LLVM's own arrays, such as llvm.global_ctors, and gives the new array.
LLVMValueRef ir_append_to_list(LLVMModuleRef module, const char *list, LLVMValueRef entry);
