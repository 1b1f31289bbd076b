// What debug information says about the source: places, variables' names and chains of inlined calls.
#pragma once

#include "diagnostics.h"
#include "ir/ir.h"

// The location of an instruction; of a later one in its block if it has none. May be NULL. It outlives the instruction.
LLVMMetadataRef ir_location(LLVMValueRef instruction);
struct place ir_place_of(LLVMMetadataRef location);
struct place ir_place(LLVMValueRef instruction);

// Adds a note for each call that a location was inlined through, innermost first.
void ir_note_inlined_calls(LLVMMetadataRef location);

struct declaration {
    const char *name;
    struct place place;
    LLVMBasicBlockRef block; // where a local variable comes into scope
    bool is_restrict;
};

// Maps the address of each local variable to its struct declaration.
GHashTable *ir_declarations(LLVMValueRef function);
struct declaration ir_global_declaration(LLVMValueRef global);

// Gives the builder's function a subprogram, and the builder a location in it, so that code inlined there keeps its
// lines.
void ir_describe_function(LLVMBuilderRef builder, struct place place);
