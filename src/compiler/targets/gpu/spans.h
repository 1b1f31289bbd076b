// The stretches of a function in which a group's threads are apart, and that hold a call at which they must meet.
#pragma once

#include "kernel/regions.h"

// The nodes that hold such a call: blocks, and the loops around them.
GHashTable *nodes_with_meetings(const Regions *regions, bool (*is_meeting)(LLVMValueRef));

// Gives a set of nodes for each span. They lie in one region, and reach from where threads part to just before they
// are all together again. No span lies in a loop that another holds.
GPtrArray *find_spans(const Regions *regions, GHashTable *with_meetings);
