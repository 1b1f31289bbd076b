// Arguments in a file that is named as @FILE, in the format that clang and GNU ld read.
#pragma once

#include <glib.h>
#include <stdbool.h>

// Adds a word to a list, or what it stands for if it names a response file. Reports what is wrong and gives false.
bool add_expanded(GPtrArray *words, const char *word);

// The text of a response file that holds these words, up to the first NULL.
char *quote_words(char *const *words);
