#include "isa.h"

#include <stdio.h>
#include <string.h>

#include "../../settings.h"

const char *const isa_names[HD_CPU_ISA_COUNT] = {"baseline", "avx2", "avx512"};

#ifdef __x86_64__
#include <cpuid.h>

struct registers {
    unsigned a, b, c, d;
};

// All zero for a leaf that the processor lacks.
static struct registers cpuid(unsigned leaf) {
    struct registers r = {0};
    __get_cpuid_count(leaf, 0, &r.a, &r.b, &r.c, &r.d);
    return r;
}

static bool has(unsigned features, unsigned needed) { return (features & needed) == needed; }

// The levels are those of the x86-64 psABI. XCR0 says which registers the operating system saves.
enum hd_cpu_isa supported_isa(void) {
    enum { SAVES_YMM = 0x06, SAVES_ZMM = 0xe6 };
    unsigned level2 = bit_SSE3 | bit_SSSE3 | bit_SSE4_1 | bit_SSE4_2 | bit_POPCNT | bit_CMPXCHG16B;
    if (!has(cpuid(1).c, level2 | bit_OSXSAVE | bit_AVX | bit_FMA | bit_F16C | bit_MOVBE)) return HD_CPU_BASELINE;

    unsigned saved, high, extended = cpuid(7).b;
    __asm__ volatile("xgetbv" : "=a"(saved), "=d"(high) : "c"(0));
    if (!has(saved, SAVES_YMM) || !has(extended, bit_AVX2 | bit_BMI | bit_BMI2) ||
        !has(cpuid(0x80000001).c, bit_LAHF_LM | bit_LZCNT))
        return HD_CPU_BASELINE;
    unsigned level4 = bit_AVX512F | bit_AVX512BW | bit_AVX512CD | bit_AVX512DQ | bit_AVX512VL;
    return has(saved, SAVES_ZMM) && has(extended, level4) ? HD_CPU_AVX512 : HD_CPU_AVX2;
}

// Intel's server processors are known to lose by them until enough cores saturate the memory.
bool streaming_pays(int cores) { return cores >= 8 || cpuid(0).b == signature_AMD_ebx; }

void name_processor(char *name, size_t bytes) {
    struct registers brand[4] = {cpuid(0x80000002), cpuid(0x80000003), cpuid(0x80000004), {0}};
    const char *text = (const char *)brand;
    text += strspn(text, " ");
    int length = (int)strlen(text);
    while (length && text[length - 1] == ' ') length--;
    if (length) (void)snprintf(name, bytes, "%.*s", length, text);
    else (void)snprintf(name, bytes, "x86-64 processor");
}
#else
bool streaming_pays(int cores) { return (void)cores, false; }

enum hd_cpu_isa supported_isa(void) { return HD_CPU_BASELINE; }

void name_processor(char *name, size_t bytes) { (void)snprintf(name, bytes, "AArch64 processor"); }
#endif

bool choose_isa(enum hd_cpu_isa *isa, struct problem *problem) {
    struct word cap = read_setting("HEDDLE_CPU_ISA");
    *isa = supported_isa();
    if (!*cap.text) return true;
    for (enum hd_cpu_isa level = HD_CPU_BASELINE; level < HD_CPU_ISA_COUNT; level++) {
        if (strcmp(cap.text, isa_names[level]) != 0) continue;
        if (level < *isa) *isa = level;
        return true;
    }
    return fail(problem, HD_ERROR_INVALID, "HEDDLE_CPU_ISA is '%s'; the known values are avx512, avx2, baseline",
                cap.text);
}
