#pragma once

#include "ir/ir.h"

// Builds a call that does at `pointer` what an atomic instruction does, in plain loads and stores. It is left for
// `always-inline`.
LLVMValueRef call_plain_form(LLVMBuilderRef builder, LLVMValueRef atomic, LLVMValueRef pointer);
