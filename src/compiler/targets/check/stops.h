// Makes a thread's function return at each warp call and barrier with its position, and go on from there when it is
// called again. struct hd_check_thread says what a position is.
#pragma once

#include "targets/check/entry.h"

// Comes before the part is copied. Takes the start of the frame for the longest position that the part can have.
void prepare_for_stops(struct tables *tables, LLVMValueRef part);

// Comes after the device library is inlined, and removes the marks of kernel/convergence.h.
void lower_stops(const struct entry *entry);
