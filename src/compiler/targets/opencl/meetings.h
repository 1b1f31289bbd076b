// Lowers the calls at which an entry point's threads meet, and its exits, to those of device/opencl/meetings.c.
#pragma once

#include "ir/ir.h"

// Takes the warp size. Gives flags of enum hd_opencl_flag.
unsigned lower_opencl_meetings(LLVMValueRef entry, unsigned lanes);
