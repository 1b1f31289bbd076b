// One kernel for one instruction set: its vector functions, and the entry points that the runtime calls.
#pragma once

#include "targets/cpu/plans.h"
#include "targets/target.h"

struct generator {
    struct target_job *job;
    LLVMModuleRef module;
    LLVMTargetMachineRef machine;
    unsigned warp_size;
};

struct copy {
    const struct kernel *kernel;
    const struct isa *isa;
    enum hd_cpu_isa number;
    unsigned form_count;
    struct form forms[MAX_FORMS];
    LLVMValueRef vectors[MAX_FORMS], combine_one; // first for one thread, then vectorised
    uint64_t frame_bytes, frame_bytes_per_thread;
    uint64_t tally_bytes; // these follow the frames of the largest block
    bool is_huge, has_many_cases, is_fallback, is_formula, may_stream, has_steady_cost, is_scalar;
    int64_t scalar_row_limit; // rows shorter than this may run faster as scalar code
    const char *entry;        // the name of hd_cpu_copy.run
};

// Instantiates the device library for each of the kernel's forms. NULL if this copy is not built.
struct copy *plan_copy(const struct generator *generator, const struct kernel *kernel, enum hd_cpu_isa number);
// The copy that runs `vector`'s iterations one at a time, or NULL if that could not be faster.
struct copy *plan_scalar_copy(const struct generator *generator, const struct copy *vector);
// Once those instances have everything inlined.
void vectorize_copy(const struct generator *generator, struct copy *copy);
uint64_t tally_offset(const struct copy *copy);
// Builds the entry points, and fills the words of a struct hd_cpu_copy.
void describe_copy(const struct generator *generator, struct copy *copy, LLVMValueRef *words);
