// Decides in which forms a kernel is compiled: how wide its vectors are, and which block shapes get code of their own.
#pragma once

#include "kernel/kernel.h"
#include "targets/cpu/isa.h"

enum { CPU_WARP_SIZE = 32, MAX_FORMS = 3 };

// See struct cpu_plan. The first form that fits a launch runs it, and the last fits any.
struct form {
    unsigned width, group;
    bool is_full, is_flat;
    bool needs_short_grid;
};

// Whether it has a switch of hundreds of cases, as a call through a pointer may be. That becomes branches on one value,
// for which instcombine and the allocation of registers take quadratic time.
bool has_many_cases(LLVMValueRef thread);
// The time that LLVM takes grows faster than a function does, so a huge kernel gets fewer copies and fewer passes.
static inline bool is_huge(LLVMValueRef thread) {
    return ir_instruction_count(thread) > 3000 || has_many_cases(thread);
}

// 1 if an hd_for's innermost loop is so short that each lane runs all of it, and the next loop gives the lanes; else 0.
unsigned serial_loops(const struct kernel *kernel);
// The extent of the loop that gives the lanes; 0 if it is not known.
int64_t known_row_length(const struct kernel *kernel);

// Whether a thread is a chain of dependent steps too long for the processor to overlap two. It gets twice the lanes,
// whose steps must stay interleaved: Black-Scholes took 0.93 times as long with the first alone, and 0.74 times with
// both.
bool is_one_long_formula(const struct kernel *kernel, LLVMValueRef thread);

// Whether a thread has no loop, nor a call that may hide one.
bool has_steady_cost(LLVMValueRef thread);

// `thread` is the kernel's PART_THREAD. Gives the number of forms.
unsigned choose_forms(const struct kernel *kernel, LLVMValueRef thread, const struct isa *isa, unsigned warp_size,
                      struct form forms[MAX_FORMS]);

// In a block; 0 for an hd_for.
unsigned most_vectors(const struct kernel *kernel, struct form form);

// The struct cpu_plan of a form. `vectors` and `combine_one` are its functions, or NULL.
LLVMValueRef build_plan(const struct kernel *kernel, LLVMModuleRef device, struct form form, unsigned warp_size,
                        LLVMValueRef vectors, LLVMValueRef combine_one);
