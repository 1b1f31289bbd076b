// Turns assert, abort and the headers' argument checks into the one primitive that ends a kernel.
#pragma once

#include "diagnostics.h"
#include "ir/ir.h"

bool is_failure_function(const char *name);

// An assert leaves no branch behind, so one that holds makes no lanes part ways.
void lower_failures(LLVMValueRef function);

// Ends the kernel with an error where `failed` is true.
void build_failure(LLVMBuilderRef builder, LLVMValueRef failed, const char *text, struct place place);
