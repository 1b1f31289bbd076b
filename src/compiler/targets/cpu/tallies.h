// Histograms. Integer additions to an array that a kernel captures, whose old values nobody wants, go without a lock to
// a tally: the CPU thread's own copy of the array's start. It grows as additions miss it, and is handed in when the
// entry function returns, or when some other access falls within it.
#pragma once

#include "ir/ir.h"

// From device/cpu/tallies.c.
#define CPU_GROW_TALLY "hd_cpu_grow_tally"
#define CPU_HAND_IN_TALLY "hd_cpu_hand_in_tally"

// Marks such additions in a kernel's thread part, after mark_final_additions. Gives the bytes that the tallies need.
uint64_t mark_tallies(LLVMValueRef thread);
bool is_tallied(LLVMValueRef instruction);

// In an entry function that has everything inlined. The tallies lie `offset` bytes into its frames.
void keep_tallies(LLVMValueRef entry, uint64_t offset);
