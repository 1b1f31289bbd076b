// Lowers the calls at which a kernel's threads meet: votes, shuffles and barriers.
#pragma once

#include <llvm-c/TargetMachine.h>

#include "kernel/kernel.h"

enum barriers {
    BARRIERS_NONE,
    BARRIERS_UNIFORM,     // every thread that has not exited reaches each of them
    BARRIERS_AWAIT_EXITS, // one may open only when the threads that passed it by have exited
};

// After a reduction's thread function, the thread goes on; after any other it exits.
enum barriers lower_meetings(LLVMValueRef thread, const struct kernel *kernel, LLVMTargetMachineRef machine);

// Gives the same for a reduction, where it matters, but changes nothing.
enum barriers survey_barriers(LLVMValueRef thread, const struct kernel *kernel);
