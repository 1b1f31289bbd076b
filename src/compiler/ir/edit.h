// Changing and copying functions.
#pragma once

#include "ir/ir.h"

// Replaces an instruction's uses, if it gives a value, and erases it.
void ir_replace(LLVMValueRef instruction, LLVMValueRef value);
// Erases every call of the named function, and gives their users `value`, or zero if that is NULL.
void ir_replace_calls(LLVMModuleRef module, const char *name, LLVMValueRef value);

// Replaces a terminator by a branch. The phis of blocks that lose an edge are mended by ir_prune.
void ir_jump_instead(LLVMValueRef terminator, LLVMBasicBlockRef target);
// Does that to a conditional branch on a constant.
void ir_fold_branch(LLVMValueRef terminator);
void ir_redirect(LLVMValueRef terminator, LLVMBasicBlockRef from, LLVMBasicBlockRef to);
// Folds branches on constants, deletes unreachable blocks, and drops the phi operands of edges that are gone.
void ir_prune(LLVMValueRef function);
// Moves the instructions before this one to a new block, which takes over the predecessors and is returned.
LLVMBasicBlockRef ir_split_before(LLVMValueRef instruction);
// The same, but the new block has no terminator, and the builder that is given stands at its end.
LLVMBuilderRef ir_open_before(LLVMValueRef instruction);
// Moves phis, and values that are used outside their block, to local variables. Edges can then be redirected freely,
// and mem2reg builds the new phis.
void ir_demote_to_variables(LLVMValueRef function);
// Turns a definition into a declaration.
void ir_delete_body(LLVMValueRef function);

// What `map` makes of a value; itself if the map does not have it.
LLVMValueRef ir_mapped(GHashTable *map, LLVMValueRef value);
// Inserts a copy of an instruction, with its operands as they are.
LLVMValueRef ir_insert_copy(LLVMBuilderRef builder, LLVMValueRef instruction);
// Appends copies of blocks to a function, and adds blocks and instructions to `map`. A phi keeps the operands that come
// from copied blocks.
void ir_copy_blocks(GPtrArray *blocks, LLVMValueRef into, GHashTable *map);
LLVMValueRef ir_copy_function(LLVMValueRef function, GHashTable *map);

// Makes the builder's function use instructions for some globals, inside constant expressions too. Those are rebuilt
// where the builder stands, which must come after the replacements and before their uses. A call keeps its callee.
void ir_replace_globals(LLVMBuilderRef builder, GHashTable *replacements);
// Adds to `globals` each global variable and function that a constant mentions, if `seen` does not have it yet.
void ir_collect_globals(LLVMValueRef constant, GHashTable *seen, GPtrArray *globals);

// An empty function with the same parameters and their attributes, which `map` gets. ir_supersede then gives it the
// original's name and uses, and deletes that.
LLVMValueRef ir_successor_of(LLVMValueRef function, LLVMTypeRef result, GHashTable *map);
void ir_supersede(LLVMValueRef function, LLVMValueRef successor);
