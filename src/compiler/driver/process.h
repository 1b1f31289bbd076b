// Running other programs, and the temporary files that they exchange.
#pragma once

#include <glib.h>
#include <stdbool.h>

// From now on, a signal that ends hdcc also ends the program that it is running, and leaves no temporary file.
void clean_up_on_exit(void);

// Runs a list of words of any length without a shell, waits, and frees the list. Gives the exit status.
int run_program(GPtrArray *words);
// The same, with a file as standard input.
int run_program_on(GPtrArray *words, const char *input);
// The same, with all that the program prints thrown away.
int run_silently(GPtrArray *words);

// A folder that is emptied and removed when hdcc exits or is interrupted. It becomes TMPDIR for other programs.
const char *temporary_folder(void);
// The path of a new file there.
const char *temporary_file(const char *suffix);
// A new file there that holds some text.
const char *temporary_text(const char *text);

// Whether an output is standard output, or a device such as /dev/null.
bool is_stream(const char *path);
// Removes an output that may be incomplete or stale, unless it is a stream.
void remove_output(const char *path);

// Between these two, an interrupt or a crash removes the output. So does a status that is not 0, which is given back.
void begin_output(const char *path);
int end_output(int status);
