#include "ir/lifetimes.h"

#include <llvm-c/DebugInfo.h>

#include "ir/build.h"
#include "ir/source.h"

// A block of the source. Raw IR is in source order, so the run from its first instruction to its last holds all of it.
struct scope {
    struct scope *parent;
    LLVMValueRef first, last;
    unsigned start, end;  // their positions, from 1
    GPtrArray *variables; // the allocas that need markers
};

struct survey {
    GPtrArray *scopes; // each after its parent
    GHashTable *by_metadata, *by_variable;
    GHashTable *positions; // of blocks and terminators
};

static void free_scope(void *scope) {
    g_ptr_array_unref(((struct scope *)scope)->variables);
    g_free(scope);
}

// NULL for the function itself.
static struct scope *find_scope(const struct survey *survey, LLVMMetadataRef metadata) {
    if (LLVMGetMetadataKind(metadata) == LLVMDISubprogramMetadataKind) return NULL;
    struct scope *scope = map_get(survey->by_metadata, metadata);
    if (scope) return scope;
    struct scope *parent = find_scope(survey, ir_parent_scope(metadata));
    // #line and #include go on with the same block.
    if (LLVMGetMetadataKind(metadata) == LLVMDILexicalBlockFileMetadataKind) return parent;
    scope = g_memdup2(&(struct scope){.parent = parent, .variables = list_new()}, sizeof *scope);
    list_add(survey->scopes, scope);
    map_put(survey->by_metadata, metadata, scope);
    return scope;
}

// Clang may use the slot of the function's result for variables of several blocks.
static bool needs_markers(LLVMValueRef alloca) {
    if (!LLVMIsAConstant(LLVMGetOperand(alloca, 0)) || g_str_equal(ir_name(alloca), "retval")) return false;
    ir_foreach_user(user, alloca)
        if (ir_accessed_pointer(user) != alloca || (ir_is(user, LLVMStore) && LLVMGetOperand(user, 0) == alloca))
            return true;
    return false;
}

// Gives whether any needs markers.
static bool find_variables(const struct survey *survey, LLVMValueRef function) {
    bool found = false, is_leading = true;
    g_autoptr(GHashTable) declarations = ir_declarations(function);
    ir_foreach_in_function(instruction, function) {
        is_leading &= ir_is(instruction, LLVMAlloca);
        const struct declaration *declared = map_get(declarations, instruction);
        struct scope *scope = declared ? find_scope(survey, LLVMDIVariableGetScope(declared->variable)) : NULL;
        if (!scope) continue;
        map_put(survey->by_variable, instruction, scope);
        if (!is_leading || !needs_markers(instruction)) continue;
        list_add(scope->variables, instruction);
        found = true;
    }
    return found;
}

static void extend(struct scope *scope, LLVMValueRef instruction, unsigned position) {
    if (!scope || !instruction) return;
    if (!scope->first || position < scope->start) scope->first = instruction, scope->start = position;
    if (position > scope->end) scope->last = instruction, scope->end = position;
}

// The call of a variable's cleanup function has a location outside its block, so uses count too.
static void measure_scopes(const struct survey *survey, LLVMValueRef function) {
    unsigned position = 0;
    ir_foreach_block(block, function) {
        map_put(survey->positions, block, GUINT_TO_POINTER(position + 1));
        ir_foreach_instruction(instruction, block) {
            position++;
            LLVMMetadataRef location = LLVMInstructionGetDebugLoc(instruction);
            if (location) extend(find_scope(survey, LLVMDILocationGetScope(location)), instruction, position);
            ir_foreach_operand(k, instruction)
                extend(map_get(survey->by_variable, LLVMGetOperand(instruction, k)), instruction, position);
        }
        map_put(survey->positions, LLVMGetBasicBlockTerminator(block), GUINT_TO_POINTER(position));
    }
    for (unsigned k = survey->scopes->len; k--;) {
        const struct scope *scope = survey->scopes->pdata[k];
        extend(scope->parent, scope->first, scope->start);
        extend(scope->parent, scope->last, scope->end);
    }
}

static unsigned position_of(const struct survey *survey, const void *block_or_terminator) {
    return GPOINTER_TO_UINT(map_get(survey->positions, block_or_terminator));
}

static bool is_entered_from_outside(const struct survey *survey, const struct scope *scope, LLVMBasicBlockRef block) {
    ir_foreach_user(jump, LLVMBasicBlockAsValue(block))
        if (position_of(survey, jump) < scope->start || position_of(survey, jump) > scope->end) return true;
    return false;
}

// A label at the very start of a block stands before its first instruction. Clang's own names have a dot.
static bool may_lead_to_own_label(const struct survey *survey, const struct scope *scope, LLVMBasicBlockRef target) {
    return ir_is(LLVMGetBasicBlockTerminator(target), LLVMIndirectBr) ||
           (position_of(survey, target) <= scope->start && !strchr(LLVMGetBasicBlockName(target), '.'));
}

static bool add_exits_by(const struct survey *survey, const struct scope *scope, LLVMValueRef terminator,
                         GPtrArray *exits) {
    if (ir_is(terminator, LLVMRet)) list_add(exits, terminator);
    ir_foreach_successor(k, terminator) {
        LLVMBasicBlockRef target = LLVMGetSuccessor(terminator, k);
        if (position_of(survey, target) > scope->start && position_of(survey, target) <= scope->end) continue;
        if (may_lead_to_own_label(survey, scope, target)) return false;
        bool is_plain_jump = ir_is(terminator, LLVMBr) && !LLVMIsConditional(terminator);
        list_add(exits, is_plain_jump ? terminator : LLVMGetFirstInstruction(target));
    }
    return true;
}

// The instructions before which the scope has been left, or NULL if it can be entered in the middle.
static GPtrArray *find_exits(const struct survey *survey, const struct scope *scope) {
    g_autoptr(GPtrArray) exits = list_new();
    for (LLVMBasicBlockRef block = LLVMGetInstructionParent(scope->first);
         block && position_of(survey, block) <= scope->end; block = LLVMGetNextBasicBlock(block)) {
        if (position_of(survey, block) > scope->start && is_entered_from_outside(survey, scope, block)) return NULL;
        LLVMValueRef terminator = LLVMGetBasicBlockTerminator(block);
        if (position_of(survey, terminator) > scope->end) list_add(exits, LLVMGetNextInstruction(scope->last));
        else if (!add_exits_by(survey, scope, terminator, exits)) return NULL;
    }
    return g_steal_pointer(&exits);
}

static bool allows_call_before(LLVMValueRef instruction) {
    LLVMValueRef before = LLVMGetPreviousInstruction(instruction);
    return !ir_is(instruction, LLVMPHI) && !ir_is(instruction, LLVMLandingPad) &&
           !(ir_is(before, LLVMCall) && LLVMGetTailCallKind(before) == LLVMTailCallKindMustTail);
}

static void add_markers(const struct scope *scope, const char *intrinsic, LLVMValueRef next) {
    g_auto(LLVMBuilderRef) builder = ir_builder_before(next);
    each(LLVMValueRef, variable, scope->variables)
        ir_call_intrinsic(builder, intrinsic, IR_TYPES(LLVMTypeOf(variable)), IR_VALUES(variable));
}

// Without its end, a variable only lives for longer.
static void mark_scope(const struct survey *survey, const struct scope *scope) {
    g_autoptr(GPtrArray) exits = allows_call_before(scope->first) ? find_exits(survey, scope) : NULL;
    if (!exits) return;
    add_markers(scope, "llvm.lifetime.start", scope->first);
    g_autoptr(GHashTable) seen = map_new();
    each(LLVMValueRef, exit, exits)
        if (set_add(seen, exit) && allows_call_before(exit)) add_markers(scope, "llvm.lifetime.end", exit);
}

void ir_mark_lifetimes(LLVMValueRef function) {
    g_autoptr(GPtrArray) scopes = g_ptr_array_new_with_free_func(free_scope);
    g_autoptr(GHashTable) by_metadata = map_new(), by_variable = map_new(), positions = map_new();
    struct survey survey = {scopes, by_metadata, by_variable, positions};
    if (!find_variables(&survey, function)) return;
    measure_scopes(&survey, function);
    each(struct scope *, scope, scopes)
        if (scope->variables->len) mark_scope(&survey, scope);
}
