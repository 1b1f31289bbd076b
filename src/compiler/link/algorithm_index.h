// What an installed Heddle keeps of its algorithms, so that a link can compile them for chips that the library lacks.
// The folder `algorithms` beside the device libraries has clang's raw IR of each source as NAME.bc, and the key file
// `index` with a group for each NAME.
#pragma once

#include "ir/ir.h"
#include "settings.h"

// Starts a source's group. Takes its raw IR, and saves that as STEM.bc.
GKeyFile *begin_index_entry(LLVMModuleRef host, const struct settings *settings);
// Writes STEM.index, which the build joins with the others. `digest` is NULL if the source has no kernels.
void finish_index_entry(GKeyFile *entry, const char *digest, const struct settings *settings);

// A source whose kernels lack code for a target.
struct lacking_source {
    char *path;   // of its IR
    char *digest; // as given to finish_index_entry
    const char *target;
};

// Those that calls of the interned `symbols` may lead to, given a program's `targets` between commas. Only targets with
// a chip count, since the library has all others that hdcc offers. NULL if the index cannot be read.
GPtrArray *lacking_sources(GHashTable *symbols, const char *targets, const struct settings *settings, GError **error);

static inline bool names_a_chip(const char *targets) { return strchr(targets, ':') != NULL; }
