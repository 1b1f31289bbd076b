// The only part that is particular to NVIDIA's GPUs.
float ex2_approx(float x) __asm__("llvm.nvvm.ex2.approx.ftz.f32");
float rcp_approx(float x) __asm__("llvm.nvvm.rcp.approx.ftz.f");

float __estimate_exp2(float x) { return ex2_approx(x); }
float __estimate_reciprocal(float x) { return rcp_approx(x); }
