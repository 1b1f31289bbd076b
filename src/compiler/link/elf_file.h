// The little that the link stage needs from a linker's output. Anything but a 64-bit, little-endian program or shared
// library counts as empty.
#pragma once

#include "ir/containers.h"

// A copy of the section's bytes, or NULL.
GBytes *read_section(const char *path, const char *name);

// Maps the interned name of each symbol, without its version, to its address. That of an undefined one is 0.
GHashTable *read_symbols(const char *path);

// Takes the bytes of a section that is not loaded out of the file. Reports a failure and gives false.
bool empty_section(const char *path, const char *name);
