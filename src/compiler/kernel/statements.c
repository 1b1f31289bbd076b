#include "kernel/statements.h"

#include "abi/descriptor.h"
#include "ir/source.h"
#include "kernel/markers.h"

struct parser {
    GPtrArray *outermost;        // the statements found outside any other
    GPtrArray *entered;          // a stack of the statements around this point
    GPtrArray *opens;            // a stack of the open markers that no statement or clause has claimed yet
    GHashTable *clauses_by_open; // the clauses that stand before each open marker
    GHashTable *open_of;         // each statement's open marker
    struct statement *combiner;  // the last one seen
};

static void pull_predecessors(LLVMBasicBlockRef block, GHashTable *placed) {
    g_autoptr(GPtrArray) predecessors = ir_predecessors(block);
    each(LLVMBasicBlockRef, from, predecessors) {
        if (!set_add(placed, from)) continue;
        LLVMMoveBasicBlockBefore(from, block);
        pull_predecessors(from, placed);
    }
}

void restore_source_order(LLVMValueRef function) {
    g_autoptr(GHashTable) placed = map_new();
    for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block; block = LLVMGetNextBasicBlock(block)) {
        const char *name = LLVMGetBasicBlockName(block);
        set_add(placed, block);
        if (g_str_has_prefix(name, "fpclassify_end") || g_str_has_prefix(name, "sw.") ||
            g_str_has_prefix(name, "atomic.") || g_str_has_prefix(name, "cmpxchg.continue"))
            pull_predecessors(block, placed);
    }
}

static bool is_clause(LLVMValueRef value) {
    return ir_calls(value, MARKER_CLAUSE) || ir_calls(value, MARKER_CLAUSE_INTO);
}

static bool has_no_effect(LLVMValueRef instruction) {
    if (ir_is(instruction, LLVMStore)) return is_clause(LLVMGetOperand(instruction, 0));
    if (ir_is(instruction, LLVMCall)) return g_str_has_prefix(ir_callee_name(instruction), "llvm.instrprof");
    return !LLVMIsATerminatorInst(instruction) && !ir_is(instruction, LLVMAtomicRMW) &&
           !ir_is(instruction, LLVMAtomicCmpXchg) && !ir_is(instruction, LLVMFence);
}

// The first instruction from here on that does something, or that chooses between paths.
static LLVMValueRef next_effect(LLVMValueRef instruction) {
    g_autoptr(GHashTable) passed = map_new();
    for (;;) {
        if (has_no_effect(instruction)) instruction = LLVMGetNextInstruction(instruction);
        else if (LLVMIsATerminatorInst(instruction) && LLVMGetNumSuccessors(instruction) == 1 &&
                 set_add(passed, instruction))
            instruction = LLVMGetFirstInstruction(LLVMGetSuccessor(instruction, 0));
        else return instruction;
    }
}

static GPtrArray *claim_open(struct parser *parser, const void *claimant) {
    LLVMValueRef open = parser->opens->len ? list_pop(parser->opens) : NULL;
    map_put(parser->open_of, claimant, open);
    GPtrArray *clauses = map_get(parser->clauses_by_open, open);
    return clauses ? clauses : list_new();
}

static void enter(struct parser *parser, LLVMValueRef marker, enum statement_kind kind) {
    struct statement *statement = g_new0(struct statement, 1), *around = list_last(parser->entered);
    *statement = (struct statement){.kind = kind, .place = ir_place(marker), .enter = marker, .inner = list_new()};
    bool takes_clauses = kind == STATEMENT_FOR || kind == STATEMENT_LAUNCH;
    statement->clauses = takes_clauses ? claim_open(parser, statement) : list_new();
    if (kind != STATEMENT_COMBINE) list_add(around ? around->inner : parser->outermost, statement);
    list_add(parser->entered, statement);
    statement->is_of_algorithm =
        kind == STATEMENT_FOR && g_str_has_prefix(ir_name(LLVMGetOperand(marker, FOR_INDEX)), MARKER_PREFIX);
}

static void leave(struct parser *parser, LLVMValueRef marker) {
    if (!parser->entered->len) return;
    struct statement *statement = list_pop(parser->entered);
    statement->leave = marker;
    if (statement->kind == STATEMENT_COMBINE) parser->combiner = statement;
}

static void add_clause(struct parser *parser, LLVMValueRef marker) {
    struct clause *clause = g_new0(struct clause, 1);
    *clause =
        (struct clause){.marker = marker, .place = ir_place(marker), .delivers = ir_calls(marker, MARKER_CLAUSE_INTO)};
    if (LLVMIsNull(LLVMGetOperand(marker, CLAUSE_OPERATION))) clause->combiner = parser->combiner;
    GPtrArray *clauses = claim_open(parser, clause);
    list_add(clauses, clause);
    LLVMValueRef next = next_effect(LLVMGetNextInstruction(marker));
    map_put(parser->clauses_by_open, next, clauses);
    if (ir_calls(next, MARKER_OPEN)) return;
    error_at(clause->place, "%s must stand directly before hd_for or hd_launch", clause_keyword(clause));
    remedy("move it there; for the sum over a nest, put it before the outermost hd_for");
}

static void parse(struct parser *parser, LLVMValueRef call) {
    const char *name = ir_callee_name(call);
    if (!g_str_has_prefix(name, MARKER_PREFIX)) return;
    if (g_str_equal(name, MARKER_OPEN)) list_add(parser->opens, call);
    else if (g_str_equal(name, MARKER_ENTER_FOR)) enter(parser, call, STATEMENT_FOR);
    else if (g_str_equal(name, MARKER_ENTER_LAUNCH)) enter(parser, call, STATEMENT_LAUNCH);
    else if (g_str_equal(name, MARKER_ENTER_EVAL)) enter(parser, call, STATEMENT_EVAL);
    else if (g_str_equal(name, MARKER_ENTER_COMBINE)) enter(parser, call, STATEMENT_COMBINE);
    else if (g_str_equal(name, MARKER_LEAVE) || g_str_equal(name, MARKER_LEAVE_EVAL)) leave(parser, call);
    else if (is_clause(call)) add_clause(parser, call);
}

static bool is_used_in(LLVMValueRef variable, GHashTable *blocks) {
    ir_foreach_user(user, variable)
        if (LLVMIsAInstruction(user) && set_has(blocks, LLVMGetInstructionParent(user))) return true;
    return false;
}

static bool is_whole_body(const struct parser *parser, const struct statement *outer, const struct statement *inner) {
    return next_effect(LLVMGetFirstInstruction(statement_entry(outer))) == map_get(parser->open_of, inner) &&
           next_effect(LLVMGetFirstInstruction(statement_exit(inner))) == outer->leave;
}

// Why `inner` cannot join the nest that runs from `nest` to `outer`, or NULL if it can.
static const char *obstacle_to_merging(const struct parser *parser, const struct statement *nest,
                                       const struct statement *outer, const struct statement *inner) {
    if (inner->clauses->len) return "it has a reduction clause of its own";
    if (!is_whole_body(parser, outer, inner)) return "other statements stand around it";
    g_autoptr(GHashTable) bounds = blocks_between(outer->enter, inner->enter);
    unsigned depth = 0;
    for (const struct statement *level = nest; level; level = level->merged, depth++)
        if (is_used_in(LLVMGetOperand(level->enter, FOR_INDEX), bounds)) return "its bounds depend on an outer index";
    each(struct clause *, clause, nest->clauses)
        if (is_used_in(LLVMGetOperand(clause->marker, CLAUSE_VARIABLE), bounds))
            return "its bounds depend on a reduction variable";
    return depth == HD_MAX_DIMENSIONS ? "a kernel has at most 8 dimensions" : NULL;
}

static void warn_unmerged(const struct statement *inner, const char *obstacle, enum warning_mode mode) {
    if (!inner->is_of_algorithm &&
        warning_at(mode, inner->place,
                   "this nested hd_for cannot be merged with the one around it, because %s; each thread runs it as a "
                   "serial loop [-Whd-nested-for]",
                   obstacle))
        remedy("if that is what you mean, write it as a plain 'for'");
}

static void warn_all_inside(const struct statement *statement, const struct statement *except, enum warning_mode mode) {
    each(struct statement *, inner, statement->inner) {
        if (inner->kind == STATEMENT_FOR && inner != except)
            warn_unmerged(inner, "it is not directly inside the kernel's loops", mode);
        warn_all_inside(inner, NULL, mode);
    }
}

// Statements in the bounds of a merged loop run on the host, so they join the outermost ones.
static void merge_nest(struct parser *parser, struct statement *nest, enum warning_mode mode) {
    for (struct statement *outer = nest;; outer = outer->merged) {
        struct statement *inner = list_last(outer->inner);
        bool is_loop = inner && inner->kind == STATEMENT_FOR;
        const char *obstacle = is_loop ? obstacle_to_merging(parser, nest, outer, inner) : NULL;
        if (!is_loop || obstacle) {
            if (obstacle) warn_unmerged(inner, obstacle, mode);
            warn_all_inside(outer, inner, mode);
            return;
        }
        outer->merged = list_pop(outer->inner);
        while (outer->inner->len) list_add(parser->outermost, list_pop(outer->inner));
    }
}

GPtrArray *find_statements(LLVMValueRef function, enum warning_mode nested_for_warning) {
    g_autoptr(GPtrArray) entered = list_new();
    g_autoptr(GPtrArray) opens = list_new();
    g_autoptr(GHashTable) clauses_by_open = map_new();
    g_autoptr(GHashTable) open_of = map_new();
    struct parser parser = {list_new(), entered, opens, clauses_by_open, open_of, NULL};
    ir_foreach_in_function(instruction, function) parse(&parser, instruction);
    if (entered->len) {
        const struct statement *unended = list_last(entered);
        error_at(unended->place, "control never reaches the end of this %s", statement_keyword(unended));
        remedy("remove the jump or the call that does not return");
        g_ptr_array_set_size(parser.outermost, 0);
    }
    each(struct statement *, statement, parser.outermost)
        if (statement->kind == STATEMENT_FOR) merge_nest(&parser, statement, nested_for_warning);
    return parser.outermost;
}

const struct statement *statement_innermost(const struct statement *statement) {
    while (statement->merged) statement = statement->merged;
    return statement;
}

const char *statement_keyword(const struct statement *statement) {
    static const char *const keywords[] = {"hd_for", "hd_launch", "hd_eval", "hd_reduce_with"};
    return keywords[statement->kind];
}

const char *clause_keyword(const struct clause *clause) {
    return clause->combiner ? "hd_reduce_with" : clause->delivers ? "hd_reduce_into" : "hd_reduce";
}

LLVMBasicBlockRef statement_entry(const struct statement *statement) {
    return LLVMGetSuccessor(ir_terminator_beside(statement->enter), 0);
}

LLVMBasicBlockRef statement_exit(const struct statement *statement) {
    if (statement->kind == STATEMENT_EVAL) return LLVMGetSuccessor(ir_terminator_beside(statement->leave), 0);
    return LLVMGetSuccessor(ir_terminator_beside(statement->enter), 1);
}

GHashTable *blocks_between(LLVMValueRef first, LLVMValueRef last) {
    GHashTable *blocks = map_new();
    for (LLVMBasicBlockRef block = LLVMGetNextBasicBlock(LLVMGetInstructionParent(first));
         block && block != LLVMGetInstructionParent(last); block = LLVMGetNextBasicBlock(block))
        set_add(blocks, block);
    return blocks;
}
