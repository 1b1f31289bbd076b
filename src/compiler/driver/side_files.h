// The names that cc gives to what it writes.
#pragma once

#include "driver/command.h"

// A source's name without its folder, and with another suffix.
char *base_with_suffix(const struct argument *source, const char *suffix);

// Where the object or the assembly of a source goes.
const char *output_of(const struct command *command, const struct argument *source);

// In a command that links, clang would name dependency, coverage and other files after hdcc's temporary object.
// Adds the flags that name them after the program.
void name_side_files(GPtrArray *words, const struct command *command, const struct argument *source, enum stage stage);
