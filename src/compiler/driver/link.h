// Links a program or a shared library. If it has deferred kernels, reads the output, generates them and links again.
#pragma once

#include "driver/command.h"

// `words` is clang's whole command, in which the user's arguments end at `inputs_end`. Gives an exit status.
int run_link(const struct command *command, GPtrArray *words, unsigned inputs_end);
