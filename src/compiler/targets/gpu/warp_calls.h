// The primitives that cross lanes, as calls of device/gpu/hardware.h.
#pragma once

#include "ir/ir.h"

LLVMValueRef build_ballot(LLVMBuilderRef builder, LLVMValueRef mask, LLVMValueRef vote);

// Replaces the call. `mask` is a variable that holds the lanes that take part.
void lower_warp_call(LLVMValueRef call, LLVMValueRef mask);
