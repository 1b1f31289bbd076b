// Each span becomes a chain of stations, through which all threads go: one for each meeting, two for each loop around
// one, and a last. A thread runs the blocks between two stations by itself. To go further it notes its way, and passes
// stations until one lets it off there.
#include "targets/gpu/lockstep.h"

#include "ir/build.h"
#include "ir/edit.h"
#include "ir/passes.h"
#include "kernel/primitives.h"
#include "kernel/schedule.h"
#include "targets/gpu/spans.h"

struct station {
    LLVMBasicBlockRef block;
    const struct node *node;  // the meeting or loop; NULL for the last
    struct station *loop_top; // for the station at the end of a loop
    GPtrArray *stops;         // the blocks at which threads get off
};

struct chain {
    LLVMValueRef function, way;
    const Regions *regions;
    GHashTable *with_meetings;
    GPtrArray *stations;
    GHashTable *passed; // for each node, how many stations come before it
    GPtrArray *blocks;  // of struct cfg_block
    GHashTable *stages; // the same count for each of those, plus 1
    GHashTable *ways;   // the number of each block that a thread may be bound for
};

void isolate_meetings(LLVMValueRef function, bool (*is_meeting)(LLVMValueRef)) {
    g_autoptr(GPtrArray) meetings = list_new();
    ir_foreach_in_function(instruction, function)
        if (is_meeting(instruction)) list_add(meetings, instruction);
    each(LLVMValueRef, meeting, meetings) {
        ir_split_before(meeting);
        ir_split_before(LLVMGetNextInstruction(meeting));
    }
}

static void free_station(void *station) {
    g_ptr_array_unref(((struct station *)station)->stops);
    g_free(station);
}

static struct station *add_station(struct chain *chain, const struct node *node, struct station *loop_top) {
    struct station station = {ir_new_block(chain->function, "station"), node, loop_top, list_new()};
    list_add(chain->stations, g_memdup2(&station, sizeof station));
    return list_last(chain->stations);
}

static void place_blocks(struct chain *chain, const struct node *node, unsigned passed) {
    if (node->loop) {
        each(struct node *, inner, node->loop->nodes) place_blocks(chain, inner, passed);
        return;
    }
    list_add(chain->blocks, node->first);
    map_put(chain->stages, node->first->block, GUINT_TO_POINTER(passed + 1));
}

// A block runs as early as it can, and the schedule has barriers late, so a thread that finishes does so before them.
static void place_step(struct chain *chain, const struct step *step, GHashTable *span) {
    const struct node *node = step->node;
    if (!span || set_has(span, node)) {
        unsigned passed = GPOINTER_TO_UINT(map_get(chain->passed, node));
        bool meets = set_has(chain->with_meetings, node);
        struct station *station = meets ? add_station(chain, node, NULL) : NULL;
        if (meets && node->loop) {
            map_put(chain->passed, step->body->node, GUINT_TO_POINTER(chain->stations->len));
            place_step(chain, step->body, NULL);
            add_station(chain, node, station);
        }
        if (meets) passed = chain->stations->len;
        if (!meets || !node->loop) place_blocks(chain, node, passed);
        each(struct node *, next, node->successors)
            if (GPOINTER_TO_UINT(map_get(chain->passed, next)) < passed)
                map_put(chain->passed, next, GUINT_TO_POINTER(passed));
    }
    each(struct step *, child, step->children) place_step(chain, child, span);
}

static const struct step *first_step_around(const Schedule *schedule, const struct step *first, GHashTable *span) {
    each(struct node *, node, first->node->region->nodes) {
        const struct step *step = map_get(schedule->by_node, node), *found = NULL;
        if (set_has(span, node)) return first;
        if (step->body && (found = first_step_around(schedule, step->body, span))) return found;
    }
    return NULL;
}

static LLVMValueRef way_to(const struct chain *chain, LLVMBasicBlockRef block) {
    if (!set_has(chain->ways, block)) map_put(chain->ways, block, ir_i32(g_hash_table_size(chain->ways)));
    return map_get(chain->ways, block);
}

static bool repeats_with_meeting(const struct chain *chain, LLVMBasicBlockRef from, LLVMBasicBlockRef to) {
    return is_back_edge(chain->regions, from, to) && set_has(chain->with_meetings, entered_node(chain->regions, to));
}

static void lead_through_stations(const struct chain *chain, const struct cfg_block *from) {
    unsigned stage = GPOINTER_TO_UINT(map_get(chain->stages, from->block));
    LLVMValueRef terminator = LLVMGetBasicBlockTerminator(from->block);
    g_auto(LLVMBuilderRef) builder = ir_builder();
    ir_foreach_successor(k, terminator) {
        LLVMBasicBlockRef to = LLVMGetSuccessor(terminator, k);
        unsigned target = GPOINTER_TO_UINT(map_get(chain->stages, to));
        if (target == stage && !repeats_with_meeting(chain, from->block, to)) continue;
        const struct station *next = chain->stations->pdata[stage - 1];
        const struct station *off = target ? chain->stations->pdata[target - 2] : list_last(chain->stations);
        list_add_once(off->stops, to);
        LLVMPositionBuilderAtEnd(builder, ir_new_block(chain->function, ""));
        LLVMBuildStore(builder, way_to(chain, to), chain->way);
        LLVMBuildBr(builder, next->block);
        LLVMSetSuccessor(terminator, k, LLVMGetInsertBlock(builder));
    }
}

// Before the call, its block only loads the operands from their variables.
static void move_meeting(LLVMBuilderRef builder, LLVMBasicBlockRef block, LLVMValueRef takes_part,
                         const struct lockstep *lockstep) {
    ir_foreach_instruction(instruction, block) {
        if (ir_calls(instruction, PRIMITIVE_BALLOT))
            LLVMSetOperand(instruction, 0,
                           LLVMBuildSelect(builder, takes_part, LLVMGetOperand(instruction, 0), ir_bool(false), ""));
        LLVMInstructionRemoveFromParent(instruction);
        LLVMInsertIntoBuilder(builder, instruction);
        if (!lockstep->is_meeting(instruction)) continue;
        if (lockstep->taking_part) map_put(lockstep->taking_part, instruction, takes_part);
        return;
    }
}

static void build_station(const struct chain *chain, const struct station *station, const struct station *next,
                          const struct lockstep *lockstep) {
    g_auto(LLVMBuilderRef) builder = ir_builder_at_end(station->block);
    LLVMValueRef way = ir_load_local(builder, chain->way);
    if (station->node) {
        LLVMBasicBlockRef first = station->node->first->block;
        LLVMValueRef is_bound_there = LLVMBuildICmp(builder, LLVMIntEQ, way, way_to(chain, first), "");
        if (!station->node->loop) move_meeting(builder, first, is_bound_there, lockstep);
        if (station->loop_top) {
            LLVMBasicBlockRef after = ir_new_block(chain->function, "");
            LLVMBuildCondBr(builder, lockstep->build_any(builder, is_bound_there, lockstep->context),
                            station->loop_top->block, after);
            LLVMPositionBuilderAtEnd(builder, after);
        }
    }
    LLVMBasicBlockRef otherwise = next ? next->block : station->stops->len ? list_pop(station->stops) : station->block;
    LLVMValueRef onward = LLVMBuildSwitch(builder, way, otherwise, station->stops->len);
    each(LLVMBasicBlockRef, stop, station->stops) LLVMAddCase(onward, way_to(chain, stop), stop);
}

// Threads that come from outside the span must not go straight to a block that lies behind a station.
static void add_ways_in(struct chain *chain) {
    g_autoptr(GPtrArray) inside = g_ptr_array_copy(chain->blocks, NULL, NULL);
    each(struct cfg_block *, block, inside) {
        if (map_get(chain->stages, block->block) == GUINT_TO_POINTER(1)) continue;
        g_autoptr(GPtrArray) predecessors = ir_predecessors(block->block);
        each(LLVMBasicBlockRef, from, predecessors) {
            if (set_has(chain->stages, from)) continue;
            g_auto(LLVMBuilderRef) builder = ir_builder_at_end(ir_new_block(chain->function, ""));
            LLVMBuildStore(builder, way_to(chain, block->block), chain->way);
            LLVMBuildBr(builder, ((struct station *)chain->stations->pdata[0])->block);
            ir_redirect(LLVMGetBasicBlockTerminator(from), block->block, LLVMGetInsertBlock(builder));
            unsigned stage = GPOINTER_TO_UINT(map_get(chain->stages, block->block));
            list_add_once(((struct station *)chain->stations->pdata[stage - 2])->stops, block->block);
        }
    }
}

static bool marks_nothing(LLVMValueRef instruction, const void *context) {
    (void)instruction, (void)context;
    return false;
}

bool some_pass_a_meeting_by(const Regions *regions, bool (*is_meeting)(LLVMValueRef)) {
    g_autoptr(GHashTable) with_meetings = nodes_with_meetings(regions, is_meeting);
    g_autoptr(GPtrArray) spans = find_spans(regions, with_meetings);
    return spans->len;
}

void keep_in_lockstep(LLVMValueRef function, const Regions *regions, const struct lockstep *lockstep) {
    g_autoptr(GHashTable) with_meetings = nodes_with_meetings(regions, lockstep->is_meeting);
    g_autoptr(GPtrArray) spans = find_spans(regions, with_meetings);
    if (!spans->len) return;
    g_autoptr(Schedule) schedule = schedule_new(regions, marks_nothing, NULL);
    ir_demote_to_variables(function);
    each(GHashTable *, span, spans) {
        g_autoptr(GPtrArray) stations = g_ptr_array_new_with_free_func(free_station);
        g_autoptr(GPtrArray) blocks = list_new();
        g_autoptr(GHashTable) passed = map_new();
        g_autoptr(GHashTable) stages = map_new();
        g_autoptr(GHashTable) ways = map_new();
        struct chain chain = {
            function, ir_local(function, ir_int(32), "way"), regions, with_meetings, stations, passed, blocks, stages,
            ways};
        place_step(&chain, first_step_around(schedule, schedule->root, span), span);
        add_station(&chain, NULL, NULL);
        add_ways_in(&chain);
        each(struct cfg_block *, block, blocks) lead_through_stations(&chain, block);
        for (unsigned k = 0; k < stations->len; k++)
            build_station(&chain, stations->pdata[k], k + 1 < stations->len ? stations->pdata[k + 1] : NULL, lockstep);
    }
    ir_run_function_passes(function, "mem2reg", NULL);
}
