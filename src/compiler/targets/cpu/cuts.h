// Where a function for one vector is cut into phases.
#pragma once

#include "targets/cpu/agreement.h"

// Splits blocks at the barriers and removes those. It also cuts where the vectors branch or meet together between
// barriers, so that such control flow runs once for the block and no code is in two phases. Gives the blocks that
// follow the cuts, in order. `barriers` gets the debug location of the barrier before each, if there was one.
GPtrArray *cut_into_phases(LLVMValueRef function, const Agreement *agreement, GHashTable *barriers);
