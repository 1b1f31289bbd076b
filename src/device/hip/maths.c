// The part of the GPUs' C library that is particular to AMD's. Each instruction is within 1 ULP.
float exp2_instruction(float x) __asm__("llvm.amdgcn.exp2.f32");
float rcp_instruction(float x) __asm__("llvm.amdgcn.rcp.f32");

float __estimate_exp2(float x) { return exp2_instruction(x); }
float __estimate_reciprocal(float x) { return rcp_instruction(x); }
