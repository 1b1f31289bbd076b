// Recognises the reads that clang and LLVM make beyond what the source says, which must draw no report.
#pragma once

#include "abi/check.h"
#include "ir/ir.h"

// Some of enum hd_check_site_flag.
unsigned flags_of_load(LLVMValueRef load);

// Whether a read may be a later piece of one struct's copy.
bool is_piece_of_copy(LLVMValueRef read);

// Whether a plain load stands for an atomic one, which Heddle's atomics lack: it is volatile, or the first guess of a
// compare-and-swap.
bool acts_as_atomic(LLVMValueRef load);
