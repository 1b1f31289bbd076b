#include "targets/cpu/isa.h"

#include "diagnostics.h"

// LLVM's generic tuning splits AVX2 gathers into scalar code, which is several times longer and no faster.
static const struct isa x86_64[HD_CPU_ISA_COUNT] = {
    [HD_CPU_BASELINE] = {"baseline", "x86-64", "", 16, false, 0, false, false, 'b'},
    [HD_CPU_AVX2] = {"avx2", "x86-64-v3", "+fast-gather", 32, true, 4, false, true, 'd'},
    [HD_CPU_AVX512] = {"avx512", "x86-64-v4", "+fast-gather", 64, true, 1, true, true, 'e'},
};

// Outlined atomics use the single instructions of Armv8.1 where the processor has them. libmvec is not used, since
// AArch64 has none before glibc 2.38.
static const struct isa aarch64 = {.name = "baseline",
                                   .processor = "generic",
                                   .features = "+neon,+outline-atomics",
                                   .vector_bytes = 16,
                                   .has_fma = true};

const struct isa *find_isa(LLVMModuleRef module, enum hd_cpu_isa copy) {
    if (g_str_has_prefix(LLVMGetTarget(module), "x86_64")) return &x86_64[copy];
    return copy == HD_CPU_BASELINE ? &aarch64 : NULL;
}

enum hd_cpu_isa read_isa(const char *text) {
    g_autofree char *name = g_strstrip(g_strdup(text));
    for (int copy = 0; copy < HD_CPU_ISA_COUNT; copy++)
        if (g_ascii_strcasecmp(x86_64[copy].name, name) == 0) return copy;
    error_at(NOWHERE, "--hd-cpu-isa: '%s' is not one of avx512, avx2, baseline", text);
    return HD_CPU_BASELINE;
}

void compile_for_isa(LLVMValueRef function, const struct isa *isa) {
    g_autofree char *bits = g_strdup_printf("%u", isa->vector_bytes * 8);
    ir_add_string_attribute(function, "target-cpu", isa->processor);
    ir_add_string_attribute(function, "target-features", isa->features);
    ir_add_string_attribute(function, "tune-cpu", "generic");
    ir_add_string_attribute(function, "prefer-vector-width", bits);
    ir_add_string_attribute(function, "probe-stack", "inline-asm");
    ir_add_attributes(function, LLVMAttributeFunctionIndex, "nounwind");
    LLVMAddAttributeAtIndex(function, LLVMAttributeFunctionIndex, ir_attribute("uwtable", 2));
}
