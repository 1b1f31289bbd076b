// What keeps a vector of threads from running as one: --hd-report names it, and much of it earns a kernel a scalar
// copy.
#pragma once

#include "targets/cpu/lanes.h"

// Instructions, each weighted by how deep in loops it lies.
struct slow_steps {
    double all, slow;
    double weight;         // of those that are being widened
    bool has_vector_maths; // whose results scalar code would not match
    GHashTable *reported;  // if not NULL, each slow step is reported, once for a place
};

// `format` completes "on the CPU this ...".
G_GNUC_PRINTF(3, 4) void note_slow_step(struct slow_steps *steps, LLVMValueRef instruction, const char *format, ...);

// For an instruction that runs in a loop over the lanes.
void note_serial_step(struct slow_steps *steps, LLVMValueRef instruction);

// Takes a function after prepare_control_flow.
void report_divergent_loops(const struct slow_steps *steps, LLVMValueRef function, struct lanes lanes);

bool scalar_code_may_win(const struct slow_steps *steps);
