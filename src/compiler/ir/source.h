// What debug information says about the source: places, variables' names and chains of inlined calls.
#pragma once

#include "diagnostics.h"
#include "ir/ir.h"

// The location of an instruction; of a later one in its block if it has none. May be NULL. It outlives the instruction.
LLVMMetadataRef ir_location(LLVMValueRef instruction);
struct place ir_place_of(LLVMMetadataRef location);
struct place ir_place(LLVMValueRef instruction);

// The block or function around a block of the source.
LLVMMetadataRef ir_parent_scope(LLVMMetadataRef scope);
// The function that a location is written in, and its name.
LLVMMetadataRef ir_subprogram_of(LLVMMetadataRef location);
const char *ir_function_at(LLVMMetadataRef location);

// Adds a note for each call that a location was inlined through, innermost first.
void ir_note_inlined_calls(LLVMMetadataRef location);

struct declaration {
    const char *name;
    struct place place;
    LLVMBasicBlockRef block; // where a local variable comes into scope
    bool is_restrict;
    LLVMMetadataRef variable, location; // its debug information, and a local one's location
};

// Maps the address of each local variable to its struct declaration.
GHashTable *ir_declarations(LLVMValueRef function);
struct declaration ir_global_declaration(LLVMValueRef global);
// What is attached to a global: a pair of its variable and an expression. May be NULL.
LLVMMetadataRef ir_global_description(LLVMValueRef global);
// These two take a variable of the debug information.
struct declaration ir_variable_declaration(LLVMMetadataRef variable);
LLVMMetadataRef ir_variable_type(LLVMMetadataRef variable);
// Only for a variable whose size is constant and not 0.
uint64_t ir_variable_bytes(LLVMMetadataRef variable);

// Says that a local variable is also at this address, which is a parameter of the block's function.
void ir_declare_again(const struct declaration *declaration, LLVMValueRef address, LLVMBasicBlockRef block);

// Puts a debug label where each line starts. It outlasts the line's instructions, and changes no code.
void ir_label_lines(LLVMModuleRef module);

// The module's first compile unit, or NULL.
LLVMValueRef ir_compile_unit(LLVMModuleRef module);
// Makes the module's functions and globals belong to another, and empties its own.
void ir_move_to_compile_unit(LLVMModuleRef module, LLVMMetadataRef unit);

// Gives the builder's function a subprogram, and the builder a location in it, so that code inlined there keeps its
// lines.
void ir_describe_function(LLVMBuilderRef builder, struct place place);
