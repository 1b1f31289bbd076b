// For hardware with no exit and no masks, where every thread of a group must make each call at which they meet. This
// leads the threads that would pass such a call by, or have finished, through it all the same.
#pragma once

#include "kernel/regions.h"

struct lockstep {
    bool (*is_meeting)(LLVMValueRef instruction);
    // Whether `wish` holds in any thread of the group, all of which are here. The builder must stay in its block.
    LLVMValueRef (*build_any)(LLVMBuilderRef builder, LLVMValueRef wish, void *context);
    void *context;
    GHashTable *taking_part; // unless NULL, gets for each meeting that some are led through whether a thread is not
};

// Gives each meeting a block of its own. Comes before the analysis.
void isolate_meetings(LLVMValueRef function, bool (*is_meeting)(LLVMValueRef));

// `regions` has the divergence within the group, for a function with one return.
bool some_pass_a_meeting_by(const Regions *regions, bool (*is_meeting)(LLVMValueRef));
// A thread that is only led through a ballot votes false. What it gets from any meeting is dropped.
void keep_in_lockstep(LLVMValueRef function, const Regions *regions, const struct lockstep *lockstep);
