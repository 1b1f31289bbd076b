// What follows vectorising: LLVM's passes, and the lowering of masks and shuffles that must come after them.
#pragma once

#include "targets/cpu/copy.h"

void optimise_copies(const struct generator *generator, GPtrArray *copies);
