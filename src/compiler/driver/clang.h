// Building clang's command lines.
#pragma once

#include "driver/command.h"

// A path under the folder that hdcc is installed in.
char *installed_path(const char *relative);

// clang, Heddle's headers and macros, and the user's flags for one stage.
GPtrArray *clang_command(const struct command *command, enum stage stage);
// Only clang, and the headers and macros if the stage reads C.
GPtrArray *bare_clang_command(const struct command *command, enum stage stage);

// Keeps a later run of clang from repeating what the first said about the flags.
void add_quiet_flags(GPtrArray *words);

// Adds words up to the first NULL.
void add_words(GPtrArray *words, ...) G_GNUC_NULL_TERMINATED;
