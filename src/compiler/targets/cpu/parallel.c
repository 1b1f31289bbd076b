#include "targets/cpu/parallel.h"

#include "ir/children.h"
#include "targets/cpu/optimise.h"

// About four small kernels, which take 80 ms. A process costs 15. The number of cores has no say, so that the object is
// the same on every machine.
enum { LEAST_INSTRUCTIONS = 1000 };

struct share {
    const struct generator *generator;
    GPtrArray *copies;
};

static void optimise_share(void *context) {
    const struct share *share = context;
    optimise_copies(share->generator, share->copies);
}

static bool hand_out(const struct generator *generator, GPtrArray *copies) {
    g_autoptr(GPtrArray) functions = list_new();
    unsigned instructions = 0;
    each(struct copy *, copy, copies) {
        list_add(functions, LLVMGetNamedFunction(generator->module, copy->entry));
        instructions += ir_instruction_count(list_last(functions));
    }
    if (instructions < LEAST_INSTRUCTIONS) return false;
    struct share share = {generator, copies};
    ir_start_part((struct ir_part){generator->module, functions, generator->job->unique, optimise_share, &share},
                  generator->job->settings->children);
    return true;
}

GPtrArray *hand_out_copies(const struct generator *generator, GPtrArray *copies) {
    GPtrArray *left = list_new();
    for (enum hd_cpu_isa number = HD_CPU_BASELINE; number < HD_CPU_ISA_COUNT; number++) {
        g_autoptr(GPtrArray) alike = list_new();
        each(struct copy *, copy, copies)
            if (copy->number == number) list_add(alike, copy);
        bool stays =
            !generator->job->settings->children || !alike->len || ((struct copy *)alike->pdata[0])->is_fallback;
        if (stays || !hand_out(generator, alike)) g_ptr_array_extend(left, alike, NULL, NULL);
    }
    return left;
}
