// Lowers an entry point's votes, shuffles, barriers and exits, and answers the questions of device/hip/hardware.c.
//
// The hardware takes a call's lanes from EXEC, and LLVM does not promise that those are the source's. So every lane of
// the wave is led through every call that any of them makes, and one that does not take part votes false.
#pragma once

#include "targets/hip/waves.h"

void lower_hip_meetings(LLVMValueRef entry, struct wave wave);
