// What the steps in this folder must know about a GPU target.
#pragma once

#include <llvm-c/TargetMachine.h>
#include <stdbool.h>

struct gpu_model {
    // Without one, the module keeps the host's triple and layout, and iterations are not batched.
    LLVMTargetMachineRef machine;
    unsigned parameter_bytes, parameter_alignment; // the most that an entry point takes by value
    // The primitives at which threads meet are left to the target. It must let all threads meet at a reduction's end.
    bool lowers_meetings_itself;
};
