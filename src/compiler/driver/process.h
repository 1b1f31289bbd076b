// Running other programs, and the temporary files that they exchange.
#pragma once

#include <glib.h>
#include <stdbool.h>

// Runs a list of words without a shell, waits, and frees the list. Gives the exit status.
int run_program(GPtrArray *words);

// The path of a new temporary file. It is removed when hdcc exits or is interrupted.
const char *temporary_file(const char *suffix);

// Removes an output that may be incomplete or stale, unless it is a device such as /dev/null.
void remove_output(const char *path);
