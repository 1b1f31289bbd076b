// Intel's CPU runtime 2026.2 computes what it takes for a linear function of a work-item's number by adding a stride
// from one vector to the next. It takes `a << i` for one, and the widening or conversion of a number that wraps around.
#pragma once

#include "ir/ir.h"

// Hides the operand of each of those behind an exclusive or with a zero that only the launch knows.
void hide_false_strides(LLVMValueRef function);
