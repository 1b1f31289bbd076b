// What the steps in this folder must know about a GPU target.
#pragma once

#include <llvm-c/TargetMachine.h>
#include <stdbool.h>

// Who must make a warp call or reach a barrier together.
enum lockstep_scope {
    // Lanes run independently, calls take masks, and threads can exit. These steps lower the calls.
    LOCKSTEP_NONE,
    // A warp runs in step, and barriers excuse warps that have ended. The target lowers the calls.
    LOCKSTEP_WARP,
    // Every thread of a block must reach each barrier, and the target sees to that. A reduction then uses barriers and
    // no
    // shuffles, and iterations are not batched.
    LOCKSTEP_BLOCK,
};

struct gpu_model {
    LLVMTargetMachineRef machine; // without one, the module keeps the host's triple and layout
    enum lockstep_scope lockstep;
    unsigned parameter_bytes, parameter_alignment; // the most that an entry point takes by value
    bool keeps_shapes; // a block that has no use for warps is launched in the user's own shape
};
