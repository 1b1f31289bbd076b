// In a work-item that it runs alone, Intel's CPU runtime 2026.2 makes vectors of the loops. If one keeps its counter
// for later, as in `last = k`, the driver may crash, or give a wrong last value when the counter is narrower than an
// int.
#pragma once

#include "ir/ir.h"

// Hides the number of turns of each loop that has a narrow counter, or a variable that a turn may replace and not
// update. No driver makes vectors of such a loop.
void hide_loops_with_recurrences(LLVMValueRef function);
