// The units that went into a link, and which of them defines each name.
#pragma once

#include "link/unit.h"

struct unit {
    struct unit_header header;
    const char *id, *index, *bitcode;
    GHashTable *deferred; // by the number of each such kernel, its launcher_terms
    GString *targets;     // separated by commas
    bool is_repeated;     // another object has the same unit
};

struct program {
    GPtrArray *units;
    GHashTable *definitions; // by interned name, a list of struct definition
    GHashTable *taken;       // by signature, a list of interned names
    GHashTable *symbols;     // as read_symbols gives them
    GString *targets;        // those of every unit, each with a comma after it
};

// Whether a unit's bitcode is as it was written. Reports it if not.
bool check_bitcode(const struct unit *unit);

// Gives false after reporting an error. If no kernel is deferred, `units` is empty.
bool read_program(const char *path, struct program *program);

// The unit whose definition of an interned name the linker chose, or NULL. If the linker's output leaves a doubt, adds
// to `wanted` the symbols that would settle it.
struct unit *defining_unit(const struct program *program, const char *name, GPtrArray *wanted);
