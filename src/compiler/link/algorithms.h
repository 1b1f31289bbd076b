// The library cannot hold the algorithms for every chip, so a link compiles those that it needs, for its own chips. The
// copies have no host code. The runtime launches one in place of the library's kernel of the same name.
#pragma once

#include "kernel/kernel.h"
#include "settings.h"

// The `algorithm` of its descriptor, interned. `digest` is that of its source.
const char *algorithm_name(const struct kernel *kernel, const char *digest);

// Whether a file, whose IR this is, calls an algorithm that lacks code for one of the file's targets.
bool calls_lacking_algorithm(LLVMModuleRef host, const struct settings *settings);

// `symbols` and `targets` are the program's, as lacking_sources takes them. Writes objects in `folder`, and adds their
// paths to `objects`. Gives false on errors.
bool complete_algorithms(GHashTable *symbols, const char *targets, const struct settings *settings, const char *folder,
                         GPtrArray *objects);
