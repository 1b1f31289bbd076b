// Gives a function's arithmetic the meaning that it has on a GPU, or a report where it has none.
#pragma once

#include "targets/check/entry.h"

// Fuses each a * b + c. A division that would trap, and code that is marked as unreachable, fail instead.
void settle_arithmetic(const struct entry *entry);
