// The calls at which lanes meet, as AMD's instructions. Every lane of the wave must make each of them.
#pragma once

#include "ir/ir.h"

struct wave {
    unsigned lanes;
    bool permutes_in_halves; // ds_bpermute may not reach from one 32 lanes to the other
};

LLVMValueRef build_thread_index(LLVMBuilderRef builder, LLVMValueRef axis);
// A call that generates no code, and that LLVM neither copies nor removes.
void build_anchor(LLVMBuilderRef builder);
// Completes the wave's writes, as far as its block can tell.
void build_release(LLVMBuilderRef builder);

// Each replaces the call. The wave waits at a barrier if any of its lanes `takes_part`, which NULL says that all do.
void lower_wave_call(LLVMValueRef call, struct wave wave);
void lower_barrier(LLVMValueRef call, LLVMValueRef takes_part, struct wave wave);
