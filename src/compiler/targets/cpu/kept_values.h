// The values that barriers interrupt. Within a phase each is in a variable. Between phases it is in its vector's
// frame, or in one variable for the block if all vectors agree on it.
#pragma once

#include "targets/cpu/agreement.h"

struct kept {
    LLVMValueRef variable;
    LLVMBasicBlockRef home; // the block that defines it
    LLVMValueRef common;    // the block's variable; NULL if the value is in the frame
    uint64_t offset;
    unsigned alignment;
};

// `starts` are the blocks that follow barriers. Gives for each the list of struct kept that it needs, and extends the
// frame. What is cheap to compute again is not kept.
GHashTable *keep_live_values(LLVMValueRef function, GPtrArray *starts, const Agreement *agreement,
                             uint64_t *frame_bytes);
