// Small helpers over LLVM's C API: types, constants, queries and loops.
#pragma once

#include <llvm-c/Core.h>
#include <llvm-c/Target.h>

#include "ir/containers.h"

G_DEFINE_AUTO_CLEANUP_FREE_FUNC(LLVMBuilderRef, LLVMDisposeBuilder, NULL)

// The loop may delete the item that it is at, but not the next one.
#define IR_FOREACH(type, item, first, next)                                                                            \
    for (type item = (first), item##_next = NULL; item && (item##_next = next(item), true); item = item##_next)

#define ir_foreach_function(f, module) IR_FOREACH(LLVMValueRef, f, LLVMGetFirstFunction(module), LLVMGetNextFunction)
#define ir_foreach_global(g, module) IR_FOREACH(LLVMValueRef, g, LLVMGetFirstGlobal(module), LLVMGetNextGlobal)
#define ir_foreach_block(b, f) IR_FOREACH(LLVMBasicBlockRef, b, LLVMGetFirstBasicBlock(f), LLVMGetNextBasicBlock)
#define ir_foreach_instruction(i, b) IR_FOREACH(LLVMValueRef, i, LLVMGetFirstInstruction(b), LLVMGetNextInstruction)
#define ir_foreach_in_function(i, f) IR_FOREACH(LLVMValueRef, i, ir_first_in_function(f), ir_next_in_function)
#define ir_foreach_phi(phi, b) IR_FOREACH(LLVMValueRef, phi, LLVMIsAPHINode(LLVMGetFirstInstruction(b)), ir_next_phi)
#define ir_foreach_operand(k, user) for (unsigned k = 0; k < (unsigned)LLVMGetNumOperands(user); k++)
#define ir_foreach_successor(k, terminator) for (unsigned k = 0; k < LLVMGetNumSuccessors(terminator); k++)

// The loop must not change the value's uses; ir_users takes a copy for that.
#define ir_foreach_user(user, value)                                                                                   \
    for (LLVMValueRef user, user##_use = (LLVMValueRef)LLVMGetFirstUse(value);                                         \
         user##_use && (user = LLVMGetUser((LLVMUseRef)user##_use));                                                   \
         user##_use = (LLVMValueRef)LLVMGetNextUse((LLVMUseRef)user##_use))

LLVMValueRef ir_first_in_function(LLVMValueRef function);
LLVMValueRef ir_next_in_function(LLVMValueRef instruction);
LLVMValueRef ir_next_phi(LLVMValueRef phi);
LLVMValueRef ir_first_after_phis(LLVMBasicBlockRef block);

// Every module lives in this one context, so types and plain constants are shared between them.
LLVMContextRef ir_context(void);
void ir_use_context(LLVMContextRef existing); // before any IR is made

LLVMTypeRef ir_void(void);
LLVMTypeRef ir_pointer(void);
LLVMTypeRef ir_int(unsigned bits);

LLVMValueRef ir_bool(bool value);
LLVMValueRef ir_i32(int64_t value);
LLVMValueRef ir_i64(int64_t value);
LLVMValueRef ir_constant(LLVMTypeRef integer_type, int64_t value);
LLVMValueRef ir_null(void);

// A private constant that holds the text.
LLVMValueRef ir_string(LLVMModuleRef module, const char *text);
// The text of such a constant, or NULL.
const char *ir_string_text(LLVMValueRef value);

const char *ir_name(LLVMValueRef value);
void ir_rename(LLVMValueRef value, const char *name);
// Whether a name is the stem, with or without the number that LLVM adds to tell values apart.
bool ir_is_numbered(const char *name, const char *stem);
bool ir_has_kind(LLVMValueRef value, LLVMTypeKind kind);
bool ir_is(LLVMValueRef value, LLVMOpcode opcode);
// Whether the value is an integer constant of at most 64 bits; if so, `result` gets it, sign-extended.
bool ir_is_integer(LLVMValueRef value, int64_t *result);

// The function that an instruction calls directly, or NULL.
LLVMValueRef ir_callee(LLVMValueRef instruction);
// That function's name, or "".
const char *ir_callee_name(LLVMValueRef instruction);
bool ir_calls(LLVMValueRef instruction, const char *name);
bool ir_function_calls(LLVMValueRef function, const char *name);

LLVMValueRef ir_function_of(LLVMValueRef instruction);
LLVMModuleRef ir_module_of(LLVMValueRef instruction);
LLVMValueRef ir_terminator_beside(LLVMValueRef instruction);
unsigned ir_instruction_count(LLVMValueRef function);

// Each user once, in a list that stays valid while the uses change.
GPtrArray *ir_users(LLVMValueRef value);
GPtrArray *ir_predecessors(LLVMBasicBlockRef block);

// The pointer that a chain of address arithmetic starts from.
LLVMValueRef ir_base_pointer(LLVMValueRef pointer);
// The address that a load, store or atomic instruction accesses, or NULL.
LLVMValueRef ir_accessed_pointer(LLVMValueRef instruction);
// How many bytes such an instruction, or a memory intrinsic, accesses; 0 if that is not constant.
uint64_t ir_accessed_bytes(LLVMValueRef instruction);
bool ir_is_division(LLVMValueRef instruction);

uint64_t ir_size_of(LLVMModuleRef module, LLVMTypeRef type);
// The size of an alloca, or 0 if it is not a constant.
uint64_t ir_alloca_bytes(LLVMValueRef alloca);

GPtrArray *ir_named_metadata(LLVMModuleRef module, const char *name);
unsigned ir_metadata_kind(const char *name);
// Attaches empty metadata of that name.
void ir_mark(LLVMValueRef instruction, const char *name);
LLVMAttributeRef ir_attribute(const char *name, uint64_t value);
unsigned ir_attribute_kind(const char *name);
// `names` holds attributes without values, separated by spaces.
void ir_add_attributes(LLVMValueRef function, LLVMAttributeIndex index, const char *names);
void ir_add_string_attribute(LLVMValueRef function, const char *key, const char *value);

enum ir_memory { IR_MEMORY_NONE, IR_MEMORY_HIDDEN, IR_MEMORY_ANY };
// States what a function may touch; hidden memory is state that no pointer reaches.
void ir_set_memory(LLVMValueRef function, enum ir_memory memory);
// Whether a call neither reads nor writes memory.
bool ir_is_pure_call(LLVMValueRef call);
