#include "targets/cpu/slow_steps.h"

#include <llvm-c/DebugInfo.h>

#include "ir/source.h"
#include "targets/cpu/block_report.h"
#include "targets/cpu/shapes.h"
#include "targets/cpu/tallies.h"

// With AVX2, a gather or a loop over the lanes takes about as long as so many other vector instructions.
enum { SLOW_STEP_COST = 40 };

static void report(const struct slow_steps *steps, LLVMMetadataRef location, const char *text) {
    if (!steps->reported) return;
    struct place place = place_in_program(location);
    if (is_first_at(steps->reported, place, text)) remark_at(place, "on the CPU this %s", text);
}

void note_slow_step(struct slow_steps *steps, LLVMValueRef instruction, const char *format, ...) {
    steps->slow += steps->weight;
    if (!steps->reported) return;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    report(steps, LLVMInstructionGetDebugLoc(instruction), text);
}

void note_serial_step(struct slow_steps *steps, LLVMValueRef instruction) {
    const char *name = ir_callee_name(instruction);
    bool is_intrinsic = g_str_has_prefix(name, "llvm.");
    if (is_intrinsic) name += strlen("llvm.");
    if (*name)
        note_slow_step(steps, instruction, "call of %.*s runs one lane at a time",
                       (int)(is_intrinsic ? strcspn(name, ".") : strlen(name)), name);
    else if (ir_is(instruction, LLVMAtomicRMW) || ir_is(instruction, LLVMAtomicCmpXchg))
        note_slow_step(steps, instruction, "atomic operation %s",
                       is_tallied(instruction) || LLVMIsAtomicSingleThread(instruction) ? "runs one lane at a time"
                                                                                        : "locks once for each lane");
    else
        note_slow_step(steps, instruction, "%s runs one lane at a time",
                       ir_accessed_pointer(instruction) ? "access" : "operation");
}

// The place of a test by which some lanes leave the loop.
static LLVMMetadataRef divergent_exit(const struct region *loop) {
    each(struct node *, node, loop->nodes)
        if (!node->loop && node->diverges && node->leaves)
            return ir_location(LLVMGetBasicBlockTerminator(node->first->block));
    return ir_location(LLVMGetFirstInstruction(loop->node->first->block));
}

void report_divergent_loops(const struct slow_steps *steps, LLVMValueRef function, struct lanes lanes) {
    if (!steps->reported) return;
    g_autoptr(Shapes) shapes = shapes_new(function, lanes);
    each(struct cfg_loop *, natural, shapes->regions->cfg->loops) {
        const struct region *loop = map_get(shapes->regions->loops, natural);
        if (loop->diverges)
            report(steps, divergent_exit(loop), "loop diverges: a vector runs until its last lane leaves");
    }
}

bool scalar_code_may_win(const struct slow_steps *steps) {
    return !steps->has_vector_maths && steps->slow * SLOW_STEP_COST > steps->all;
}
