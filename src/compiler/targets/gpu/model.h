// What the steps in this folder must know about a GPU target.
#pragma once

#include <llvm-c/TargetMachine.h>
#include <stdbool.h>

struct gpu_model {
    // Without one, the module keeps the host's triple and layout, and iterations are not batched.
    LLVMTargetMachineRef machine;
    // Its lanes run in step, so it takes the primitives as they are and needs no masks. It has no machine here, but its
    // iterations are batched.
    bool has_waves;
    unsigned parameter_bytes, parameter_alignment; // the most that an entry point takes by value
    // The primitives at which threads meet are left to the target, whose barriers wait for no thread that has exited or
    // passed them by. A reduction then uses barriers and no shuffles.
    bool lowers_meetings_itself;
    bool keeps_shapes; // a block that has no use for warps is launched in the user's own shape
};
