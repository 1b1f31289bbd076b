#include "targets/cpu/phases.h"

#include "device/cpu/plan.h"
#include "ir/build.h"
#include "ir/edit.h"
#include "ir/passes.h"
#include "kernel/primitives.h"
#include "targets/cpu/lanes.h"
#include "targets/cpu/liveness.h"
#include "targets/cpu/recompute.h"

enum { SLOT_ALIGNMENT = 64, FINISHED = 0 };

// A value that some barrier interrupts. Within a phase it is in a variable, and between phases in the frame.
struct kept {
    LLVMValueRef variable;
    LLVMBasicBlockRef home; // the block that defines it
    uint64_t offset;
    unsigned alignment;
};

// Phase 0 starts at the entry, and phase k after barrier k.
struct splitter {
    LLVMValueRef old, function;
    GPtrArray *starts;  // the old block where each phase starts
    GPtrArray *entries; // the new one
    GHashTable *live;   // the values that each start needs
    GHashTable *kept;
    uint64_t frame_bytes, waiting_offset; // a frame's size, and where it says whether its vector has finished
};

struct phase {
    GHashTable *copies;
    LLVMValueRef frame;
    LLVMValueRef next;     // a variable: the phase that the vectors so far wait for
    GPtrArray *successors; // the starts of the phases that it can lead to
    LLVMBasicBlockRef latch;
    bool is_first;
};

static int64_t phase_number(const struct splitter *splitter, LLVMBasicBlockRef start) {
    unsigned number = 0;
    return g_ptr_array_find(splitter->starts, start, &number) ? number : 0;
}

// Last first, because a split leaves the old block with what follows it.
static void cut_at_barriers(const struct splitter *splitter) {
    g_autoptr(GPtrArray) barriers = list_new();
    ir_foreach_in_function(call, splitter->old)
        if (ir_calls(call, PRIMITIVE_BARRIER)) list_add(barriers, call);
    while (barriers->len) {
        LLVMValueRef call = list_pop(barriers), next = LLVMGetNextInstruction(call);
        ir_split_before(next);
        g_ptr_array_insert(splitter->starts, 0, LLVMGetInstructionParent(next));
        LLVMInstructionEraseFromParent(call);
    }
}

static void keep(struct splitter *splitter, LLVMValueRef value) {
    uint64_t bytes = ir_size_of(ir_module_of(value), LLVMTypeOf(value));
    unsigned alignment = (unsigned)MIN(bytes & (0 - bytes), SLOT_ALIGNMENT);
    struct kept kept = {ir_local(splitter->old, LLVMTypeOf(value), ir_name(value)), LLVMGetInstructionParent(value),
                        round_up(splitter->frame_bytes, MAX(alignment, 1)), MAX(alignment, 1)};
    splitter->frame_bytes = kept.offset + bytes;
    map_put(splitter->kept, value, g_memdup2(&kept, sizeof kept));
    replace_distant_uses(value, ir_load_local, kept.variable);
    g_auto(LLVMBuilderRef) builder = ir_builder_before(ir_terminator_beside(value));
    LLVMBuildStore(builder, value, kept.variable);
}

static void keep_live_values(struct splitter *splitter) {
    g_autoptr(GPtrArray) candidates = find_live_values(splitter->old, splitter->starts, splitter->live);
    each(LLVMValueRef, value, candidates)
        if (can_recompute(value)) replace_distant_uses(value, recompute, value);
    g_autoptr(GPtrArray) values = find_live_values(splitter->old, splitter->starts, splitter->live);
    splitter->waiting_offset = round_up(splitter->frame_bytes, 4);
    splitter->frame_bytes = splitter->waiting_offset + 4;
    each(LLVMValueRef, value, values)
        if (!ir_is(value, LLVMAlloca)) keep(splitter, value);
}

// What is left on the stack holds nothing across a barrier, so the phases share it.
static void move_variables(const struct splitter *splitter, LLVMBuilderRef builder) {
    ir_foreach_instruction(instruction, LLVMGetEntryBasicBlock(splitter->old))
        if (ir_is(instruction, LLVMAlloca)) {
            LLVMInstructionRemoveFromParent(instruction);
            LLVMInsertIntoBuilder(builder, instruction);
        }
}

static GPtrArray *blocks_of_phase(const struct splitter *splitter, LLVMBasicBlockRef start) {
    GPtrArray *blocks = list_new();
    g_autoptr(GHashTable) seen = map_new();
    list_add(blocks, start);
    each(LLVMBasicBlockRef, block, blocks) {
        LLVMValueRef terminator = LLVMGetBasicBlockTerminator(block);
        ir_foreach_successor(k, terminator) {
            LLVMBasicBlockRef next = LLVMGetSuccessor(terminator, k);
            if (!set_has(splitter->live, next) && set_add(seen, next)) list_add(blocks, next);
        }
    }
    return blocks;
}

static void move_kept_values(const struct splitter *splitter, const struct phase *phase, LLVMBuilderRef builder,
                             LLVMBasicBlockRef start, bool to_frame) {
    each(LLVMValueRef, value, (GPtrArray *)map_get(splitter->live, start)) {
        const struct kept *kept = map_get(splitter->kept, value);
        if (!kept) continue;
        LLVMValueRef slot = ir_offset(builder, phase->frame, (int64_t)kept->offset);
        if (!to_frame)
            LLVMBuildStore(builder, ir_load(builder, LLVMTypeOf(value), slot, kept->alignment), kept->variable);
        else if (set_has(phase->copies, kept->home))
            ir_store(builder, ir_load_local(builder, kept->variable), slot, kept->alignment);
    }
}

static void set_waiting(const struct splitter *splitter, const struct phase *phase, LLVMBuilderRef builder,
                        bool waits) {
    ir_store(builder, ir_i32(waits), ir_offset(builder, phase->frame, (int64_t)splitter->waiting_offset), 4);
}

static void pause_vector(const struct splitter *splitter, struct phase *phase, LLVMBuilderRef builder,
                         LLVMBasicBlockRef start) {
    LLVMValueRef number = ir_i32(phase_number(splitter, start)), before = ir_load_local(builder, phase->next);
    list_add(phase->successors, start);
    move_kept_values(splitter, phase, builder, start, true);
    if (phase->is_first) set_waiting(splitter, phase, builder, true);
    LLVMValueRef agrees = LLVMBuildOr(builder, LLVMBuildIsNull(builder, before, ""),
                                      LLVMBuildICmp(builder, LLVMIntEQ, before, number, ""), "");
    LLVMBuildStore(builder, LLVMBuildSelect(builder, agrees, number, ir_i32(-1), ""), phase->next);
}

// Where the old block went to a barrier or finished, its copy goes on to the next vector.
static void end_turn(const struct splitter *splitter, struct phase *phase, LLVMBasicBlockRef old) {
    LLVMValueRef original = LLVMGetBasicBlockTerminator(old), copy = map_get(phase->copies, original);
    g_auto(LLVMBuilderRef) builder = ir_builder_before(copy);
    if (ir_is(original, LLVMRet)) {
        LLVMBasicBlockRef failed = ir_new_block(splitter->function, "failed");
        if (splitter->starts->len > 1) set_waiting(splitter, phase, builder, false);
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
    if (phase->successors->len > 1) LLVMBuildRet(builder, ir_i32(CPU_BARRIERS_DIFFER));
    else LLVMBuildUnreachable(builder);
}

static void build_phase(const struct splitter *splitter, unsigned number) {
    LLVMValueRef function = splitter->function;
    LLVMBasicBlockRef start = splitter->starts->pdata[number];
    g_auto(LLVMBuilderRef) builder = ir_builder_at_end(splitter->entries->pdata[number]);
    g_autoptr(GHashTable) copies = map_new();
    g_autoptr(GPtrArray) successors = list_new();
    struct phase phase = {
        copies,     NULL, ir_local(function, ir_int(32), "next"), successors, ir_new_block(function, "next.vector"),
        number == 0};
    LLVMBuildStore(builder, ir_i32(FINISHED), phase.next);
    struct ir_counted_loop loop = ir_begin_loop(builder, LLVMGetParam(function, PARAMETER_VECTOR));
    LLVMValueRef distance = ir_i64(splitter->starts->len > 1 ? (int64_t)splitter->frame_bytes : 0);
    phase.frame = ir_advance(builder, LLVMGetParam(function, PARAMETER_FRAME),
                             LLVMBuildNUWMul(builder, loop.index, distance, ""));

    for (unsigned k = 0; k < LLVMCountParams(function); k++)
        map_put(copies, LLVMGetParam(splitter->old, k), LLVMGetParam(function, k));
    map_put(copies, LLVMGetParam(splitter->old, PARAMETER_VECTOR), loop.index);
    map_put(copies, LLVMGetParam(splitter->old, PARAMETER_FRAME), phase.frame);
    g_autoptr(GPtrArray) blocks = blocks_of_phase(splitter, start);
    ir_copy_blocks(blocks, function, copies);
    each(LLVMBasicBlockRef, block, blocks) end_turn(splitter, &phase, block);

    if (number) {
        LLVMValueRef waits =
            ir_load(builder, ir_int(32), ir_offset(builder, phase.frame, (int64_t)splitter->waiting_offset), 4);
        LLVMBasicBlockRef resume = ir_new_block(function, "resume");
        LLVMBuildCondBr(builder, LLVMBuildIsNull(builder, waits, ""), phase.latch, resume);
        LLVMPositionBuilderAtEnd(builder, resume);
        move_kept_values(splitter, &phase, builder, start, false);
    }
    LLVMBuildBr(builder, map_get(copies, start));
    LLVMPositionBuilderAtEnd(builder, phase.latch);
    ir_end_loop(builder, loop);
    go_to_next_phase(splitter, &phase, builder);
}

LLVMValueRef split_into_phases(LLVMValueRef function, struct frames *frames) {
    g_autoptr(GPtrArray) starts = list_new();
    g_autoptr(GPtrArray) entries = list_new();
    g_autoptr(GHashTable) live = map_new_owning((GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GHashTable) kept = map_new_owning(g_free);
    g_autoptr(GHashTable) parameters = map_new();
    struct splitter splitter = {
        function, ir_successor_of(function, ir_int(32), parameters), starts, entries, live, kept, frames->bytes, 0};
    cut_at_barriers(&splitter);
    if (starts->len) keep_live_values(&splitter);
    g_ptr_array_insert(starts, 0, LLVMGetEntryBasicBlock(function));
    splitter.frame_bytes = round_up(splitter.frame_bytes, frames->bytes ? HD_MAX_ALIGNMENT : SLOT_ALIGNMENT);
    *frames = (struct frames){splitter.frame_bytes, starts->len > 1};

    g_auto(LLVMBuilderRef) builder = ir_builder_at_end(ir_new_block(splitter.function, "entry"));
    move_variables(&splitter, builder);
    for (unsigned k = 0; k < starts->len; k++) list_add(entries, ir_new_block(splitter.function, "phase"));
    LLVMBuildBr(builder, entries->pdata[0]);
    for (unsigned k = 0; k < starts->len; k++) build_phase(&splitter, k);
    ir_supersede(function, splitter.function);
    ir_run_function_passes(splitter.function, "mem2reg", NULL);
    return splitter.function;
}
