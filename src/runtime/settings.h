// Settings from the environment.
#pragma once

#include <stdbool.h>
#include <stddef.h>

// A value in lower case, without surrounding white space.
struct word {
    char text[64];
};

// Gives where `text` starts after white space, and its length without that at its end.
const char *trim(const char *text, size_t *length);

// One that is too long ends in "...", and so matches nothing.
struct word make_word(const char *text);

// Empty if the variable is unset or blank.
struct word read_setting(const char *variable);

// Gives whether `text` is a decimal number of at most `limit`.
bool parse_count(const char *text, int limit, int *count);
