// Lowers the calls at which an entry point's threads meet, and its exits, to those of device/opencl/meetings.c.
#pragma once

#include "ir/ir.h"

// Without `has_own_warp_calls`, all warp calls are a reduction's. They then go through memory and barriers, and need no
// sub-groups. Gives flags of enum hd_opencl_flag.
unsigned lower_opencl_meetings(LLVMValueRef entry, bool has_own_warp_calls);
