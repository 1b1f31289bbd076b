// Takes one C file to an object, or to what -S or -emit-llvm asks for.
#pragma once

#include "driver/command.h"

// The name that cc gives the output of a source under -c or -S.
char *default_output(const struct command *command, const struct argument *source);

// Gives an exit status.
int compile_source(const struct command *command, const struct argument *source, const char *output);
