// hdcc's code is also a plug-in of clang, which calls it when a file's raw IR is about to become machine code.
// Starting clang takes longer than compiling a small file, so the plug-in finishes what it can in that first run.
#pragma once

#include "driver/command.h"

// Adds the flags for one run of clang. If the plug-in cannot finish, it leaves the IR at `raw` and the output empty.
void add_plugin(GPtrArray *words, const struct command *command, const char *raw);
