// Constants that point at one another, such as the states of an automaton, which PTX cannot spell.
#pragma once

#include "ir/ir.h"

// Comes after optimisation. Moves such addresses into an entry point that stores them, and gives its name, or NULL.
const char *build_initialiser(LLVMModuleRef module);
