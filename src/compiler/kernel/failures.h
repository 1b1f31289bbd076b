// Turns assert, abort and the headers' argument checks into the one primitive that ends a kernel.
#pragma once

#include "ir/ir.h"

bool is_failure_function(const char *name);

// An assert leaves no branch behind, so one that holds makes no lanes part ways.
void lower_failures(LLVMValueRef function);
