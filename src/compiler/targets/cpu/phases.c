#include "targets/cpu/phases.h"

#include "device/cpu/plan.h"
#include "ir/build.h"
#include "ir/edit.h"
#include "ir/passes.h"
#include "kernel/primitives.h"
#include "targets/cpu/cuts.h"
#include "targets/cpu/kept_values.h"
#include "targets/cpu/lanes.h"
#include "targets/cpu/phase_report.h"
#include "targets/cpu/recompute.h"
#include "targets/cpu/vector_loop.h"

enum { SLOT_ALIGNMENT = 64, FINISHED = 0 };

// Phase 0 starts at the entry, and phase k after cut k.
struct splitter {
    LLVMValueRef old, function;
    GPtrArray *starts;  // the old block where each phase starts
    GPtrArray *entries; // the new one
    GHashTable *live;   // the list of struct kept that each start needs
    const Agreement *agreement;
    uint64_t frame_bytes, waiting_offset; // a frame's size, and where it says whether its vector has finished
};

struct phase {
    GHashTable *copies;
    LLVMValueRef frame;
    LLVMValueRef next;     // a variable: the phase that the vectors so far wait for
    GPtrArray *successors; // the starts of the phases that it can lead to
    LLVMBasicBlockRef latch;
    bool is_first, is_last;
    struct ir_counted_loop loop;
};

static int64_t phase_number(const struct splitter *splitter, LLVMBasicBlockRef start) {
    unsigned number = 0;
    return g_ptr_array_find(splitter->starts, start, &number) ? number : 0;
}

// Private variables are in the frame, and the stack is scratch space.
static bool differs_by_vector(LLVMValueRef value, const void *function) {
    LLVMValueRef widened = (LLVMValueRef)function;
    if (LLVMIsAArgument(value))
        return value == LLVMGetParam(widened, PARAMETER_VECTOR) || value == LLVMGetParam(widened, PARAMETER_FRAME);
    if (ir_is(value, LLVMLoad))
        return !reads_constant_parameter(value) &&
               !reads_common_memory(value, LLVMGetParam(widened, PARAMETER_ARGUMENTS));
    if (ir_is(value, LLVMCall)) return !ir_is_pure_call(value);
    return ir_is(value, LLVMAlloca) || ir_accessed_pointer(value);
}

// What is left on the stack holds nothing across a barrier, so the phases share it.
static void move_variables(const struct splitter *splitter, LLVMBuilderRef builder) {
    ir_foreach_instruction(instruction, LLVMGetEntryBasicBlock(splitter->old))
        if (ir_is(instruction, LLVMAlloca)) {
            LLVMInstructionRemoveFromParent(instruction);
            LLVMInsertIntoBuilder(builder, instruction);
        }
}

// `successors` gets the starts at which it ends.
static GPtrArray *blocks_of_phase(const struct splitter *splitter, LLVMBasicBlockRef start, GPtrArray *successors) {
    GPtrArray *blocks = list_new();
    g_autoptr(GHashTable) seen = map_new();
    list_add(blocks, start);
    each(LLVMBasicBlockRef, block, blocks) {
        LLVMValueRef terminator = LLVMGetBasicBlockTerminator(block);
        ir_foreach_successor(k, terminator) {
            LLVMBasicBlockRef next = LLVMGetSuccessor(terminator, k);
            if (set_add(seen, next)) list_add(set_has(splitter->live, next) ? successors : blocks, next);
        }
    }
    return blocks;
}

static GPtrArray *needed_at(const struct splitter *splitter, LLVMBasicBlockRef start) {
    return map_get(splitter->live, start);
}

// The block's variables are read before the first vector changes them.
static void restore_values(const struct splitter *splitter, const struct phase *phase, LLVMBuilderRef builder,
                           LLVMBasicBlockRef start, LLVMValueRef before_loop) {
    g_auto(LLVMBuilderRef) once = ir_builder_before(before_loop);
    each(struct kept *, kept, needed_at(splitter, start)) {
        LLVMValueRef value = kept->common
                                 ? ir_load_local(once, kept->common)
                                 : ir_load(builder, LLVMGetAllocatedType(kept->variable),
                                           ir_offset(builder, phase->frame, (int64_t)kept->offset), kept->alignment);
        LLVMBuildStore(builder, value, kept->variable);
    }
}

static void save_values(const struct splitter *splitter, const struct phase *phase, LLVMBuilderRef builder,
                        LLVMBasicBlockRef start) {
    each(struct kept *, kept, needed_at(splitter, start)) {
        if (!set_has(phase->copies, kept->home)) continue;
        LLVMValueRef value = ir_load_local(builder, kept->variable);
        if (kept->common) LLVMBuildStore(builder, value, kept->common);
        else ir_store(builder, value, ir_offset(builder, phase->frame, (int64_t)kept->offset), kept->alignment);
    }
}

static void set_waiting(const struct splitter *splitter, const struct phase *phase, LLVMBuilderRef builder,
                        bool waits) {
    if (splitter->agreement->some_finish_early && !phase->is_last)
        ir_store(builder, ir_i32(waits), ir_offset(builder, phase->frame, (int64_t)splitter->waiting_offset), 4);
}

static void pause_vector(const struct splitter *splitter, struct phase *phase, LLVMBuilderRef builder,
                         LLVMBasicBlockRef start) {
    LLVMValueRef number = ir_i32(phase_number(splitter, start));
    save_values(splitter, phase, builder, start);
    if (phase->is_first) set_waiting(splitter, phase, builder, true);
    if (!splitter->agreement->is_in_step) {
        LLVMValueRef before = ir_load_local(builder, phase->next);
        LLVMValueRef agrees = LLVMBuildOr(builder, LLVMBuildIsNull(builder, before, ""),
                                          LLVMBuildICmp(builder, LLVMIntEQ, before, number, ""), "");
        number = LLVMBuildSelect(builder, agrees, number, ir_i32(-1), "");
    }
    LLVMBuildStore(builder, number, phase->next);
}

// Where the old block went to a barrier or finished, its copy goes on to the next vector.
static void end_turn(const struct splitter *splitter, struct phase *phase, LLVMBasicBlockRef old) {
    LLVMValueRef original = LLVMGetBasicBlockTerminator(old), copy = map_get(phase->copies, original);
    g_auto(LLVMBuilderRef) builder = ir_builder_before(copy);
    if (ir_is(original, LLVMRet)) {
        LLVMBasicBlockRef failed = ir_new_block(splitter->function, "failed");
        set_waiting(splitter, phase, builder, false);
        LLVMBuildCondBr(builder, LLVMBuildIsNull(builder, LLVMGetOperand(copy, 0), ""), phase->latch, failed);
        LLVMInstructionEraseFromParent(copy);
        LLVMPositionBuilderAtEnd(builder, failed);
        LLVMBuildRet(builder, ir_i32(CPU_FAILED));
    } else if (LLVMGetNumSuccessors(original) == 1 && set_has(splitter->live, LLVMGetSuccessor(original, 0))) {
        pause_vector(splitter, phase, builder, LLVMGetSuccessor(original, 0));
        LLVMSetSuccessor(copy, 0, phase->latch);
    }
}

static void go_to_next_phase(const struct splitter *splitter, const struct phase *phase, LLVMBuilderRef builder) {
    LLVMBasicBlockRef finished = ir_new_block(splitter->function, "finished"),
                      differ = ir_new_block(splitter->function, "differ");
    LLVMValueRef choice =
        LLVMBuildSwitch(builder, ir_load_local(builder, phase->next), differ, phase->successors->len + 1);
    LLVMAddCase(choice, ir_i32(FINISHED), finished);
    each(LLVMBasicBlockRef, start, phase->successors)
        LLVMAddCase(choice, ir_i32(phase_number(splitter, start)),
                    splitter->entries->pdata[phase_number(splitter, start)]);
    LLVMPositionBuilderAtEnd(builder, finished);
    LLVMBuildRet(builder, ir_i32(CPU_FINISHED));
    LLVMPositionBuilderAtEnd(builder, differ);
    if (phase->successors->len > 1 && !splitter->agreement->is_in_step)
        LLVMBuildRet(builder, ir_i32(CPU_BARRIERS_DIFFER));
    else LLVMBuildUnreachable(builder);
}

static void resume_vector(const struct splitter *splitter, const struct phase *phase, LLVMBuilderRef builder,
                          unsigned number) {
    if (splitter->agreement->some_finish_early) {
        LLVMValueRef waits =
            ir_load(builder, ir_int(32), ir_offset(builder, phase->frame, (int64_t)splitter->waiting_offset), 4);
        LLVMBasicBlockRef resume = ir_new_block(splitter->function, "resume");
        LLVMBuildCondBr(builder, LLVMBuildIsNull(builder, waits, ""), phase->latch, resume);
        LLVMPositionBuilderAtEnd(builder, resume);
    }
    restore_values(splitter, phase, builder, splitter->starts->pdata[number],
                   LLVMGetBasicBlockTerminator(splitter->entries->pdata[number]));
}

// Only the loop and its latch are still valid in the result.
static struct phase build_phase(const struct splitter *splitter, unsigned number) {
    LLVMValueRef function = splitter->function;
    LLVMBasicBlockRef start = splitter->starts->pdata[number];
    g_auto(LLVMBuilderRef) builder = ir_builder_at_end(splitter->entries->pdata[number]);
    g_autoptr(GHashTable) copies = map_new();
    g_autoptr(GPtrArray) successors = list_new();
    g_autoptr(GPtrArray) blocks = blocks_of_phase(splitter, start, successors);
    struct phase phase = {.copies = copies,
                          .next = ir_local(function, ir_int(32), "next"),
                          .successors = successors,
                          .latch = ir_new_block(function, "next.vector"),
                          .is_first = number == 0,
                          .is_last = !successors->len};
    LLVMBuildStore(builder, ir_i32(FINISHED), phase.next);
    phase.loop = ir_begin_loop(builder, LLVMGetParam(function, PARAMETER_VECTOR));
    LLVMValueRef distance = ir_i64(splitter->starts->len > 1 ? (int64_t)splitter->frame_bytes : 0);
    phase.frame = ir_advance(builder, LLVMGetParam(function, PARAMETER_FRAME),
                             LLVMBuildNUWMul(builder, phase.loop.index, distance, ""));

    for (unsigned k = 0; k < LLVMCountParams(function); k++)
        map_put(copies, LLVMGetParam(splitter->old, k), LLVMGetParam(function, k));
    map_put(copies, LLVMGetParam(splitter->old, PARAMETER_VECTOR), phase.loop.index);
    map_put(copies, LLVMGetParam(splitter->old, PARAMETER_FRAME), phase.frame);
    ir_copy_blocks(blocks, function, copies);
    each(LLVMBasicBlockRef, block, blocks) end_turn(splitter, &phase, block);

    if (number) resume_vector(splitter, &phase, builder, number);
    LLVMBuildBr(builder, map_get(copies, start));
    LLVMPositionBuilderAtEnd(builder, phase.latch);
    ir_end_loop(builder, phase.loop);
    go_to_next_phase(splitter, &phase, builder);
    return phase;
}

static void build_phases(const struct splitter *splitter, struct widening *widening) {
    unsigned count = splitter->starts->len;
    g_auto(LLVMBuilderRef) builder = ir_builder_at_end(ir_new_block(splitter->function, "entry"));
    move_variables(splitter, builder);
    for (unsigned k = 0; k < count; k++) list_add(splitter->entries, ir_new_block(splitter->function, "phase"));
    LLVMBuildBr(builder, splitter->entries->pdata[0]);
    g_autofree struct phase *phases = g_new(struct phase, count);
    for (unsigned k = 0; k < count; k++) phases[k] = build_phase(splitter, k);
    ir_supersede(splitter->old, splitter->function);
    ir_run_function_passes(splitter->function, "mem2reg", NULL);
    if (widening->most_vectors < 2) return;
    for (unsigned k = 0; k < count; k++)
        improve_vector_loop(
            (struct vector_loop){.counted = phases[k].loop, .latch = phases[k].latch, .widening = widening});
    ir_run_function_passes(splitter->function, "mem2reg", NULL);
}

LLVMValueRef split_into_phases(LLVMValueRef function, struct frames *frames, struct widening *widening) {
    uint64_t alignment = frames->bytes ? HD_MAX_ALIGNMENT : SLOT_ALIGNMENT;
    bool has_barriers = ir_function_calls(function, PRIMITIVE_BARRIER);
    g_autoptr(Agreement) agreement = has_barriers ? agreement_new(function, differs_by_vector, function) : NULL;
    g_autoptr(GHashTable) barriers = map_new();
    g_autoptr(GPtrArray) starts = has_barriers ? cut_into_phases(function, agreement, barriers) : list_new();
    g_autoptr(GHashTable) live =
        has_barriers ? keep_live_values(function, starts, agreement, &frames->bytes) : map_new();
    if (widening->steps.reported && has_barriers)
        report_phases(starts, barriers, live, agreement, widening->lanes.width);

    g_autoptr(GPtrArray) entries = list_new();
    g_autoptr(GHashTable) parameters = map_new();
    struct splitter splitter = {.old = function,
                                .function = ir_successor_of(function, ir_int(32), parameters),
                                .starts = starts,
                                .entries = entries,
                                .live = live,
                                .agreement = has_barriers ? agreement : &(Agreement){0},
                                .waiting_offset = round_up(frames->bytes, 4)};
    uint64_t used = splitter.agreement->some_finish_early ? splitter.waiting_offset + 4 : frames->bytes;
    splitter.frame_bytes = round_up(used, alignment);
    *frames = (struct frames){splitter.frame_bytes, has_barriers};
    g_ptr_array_insert(starts, 0, LLVMGetEntryBasicBlock(function));
    build_phases(&splitter, widening);
    return splitter.function;
}
