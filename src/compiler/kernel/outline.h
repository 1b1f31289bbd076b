// Moves the body of a statement into a function of its own.
#pragma once

#include "kernel/statements.h"

// The new function takes the address of each outside variable that it names, and any other outside value, and a call of
// it stands where the body was. So the program still means the same, and device code can run it as a serial loop.
// Sets `body`, or reports each jump into or out of the statement.
void outline_statements(LLVMValueRef function, GPtrArray *statements);
