// The linker's --wrap and --defsym do not reach into kernels.
#pragma once

#include "link/gather.h"

// `words` is the command of the link.
void warn_of_redirections(const struct gathering *gathering, GPtrArray *words);
