// Takes one C file to an object, or to what -S or -emit-llvm asks for.
#pragma once

#include "driver/command.h"
#include "ir/ir.h"

// False only for a file that cannot have kernels.
bool uses_heddle(LLVMModuleRef module);

// Translates a file's raw IR as the command asks. `stem` and `children` are as in struct settings, and the rest as for
// `translate`.
bool translate_source(const struct command *command, LLVMModuleRef host, const char *stem, GPtrArray *children,
                      LLVMModuleRef *native);

// Gives an exit status.
int compile_source(const struct command *command, const struct argument *source, const char *output);
