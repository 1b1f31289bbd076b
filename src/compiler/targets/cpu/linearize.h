// Rewrites a thread's function so that all lanes of a vector follow one path, with masks in place of the branches
// that they disagree on. The result is still scalar: a mask is an i1 that varies by lane.
#pragma once

#include "targets/cpu/lanes.h"

// Takes a function that gives no value, after prepare_control_flow. Gives the one that replaces it.
LLVMValueRef linearize(LLVMValueRef function, struct lanes lanes);
