#include "kernel/outline.h"

#include <llvm-c/DebugInfo.h>

#include "ir/build.h"
#include "ir/edit.h"
#include "ir/source.h"
#include "kernel/sides.h"

struct region {
    const struct statement *statement;
    GHashTable *written; // the blocks between the markers
    GHashTable *reached; // those of them that a device can reach
    GPtrArray *blocks;   // the same, in source order
};

// Clang shares such blocks across a whole function: failed sanitizer checks, and the default of a cleanup's switch.
static bool is_shared_dead_end(LLVMBasicBlockRef block) {
    LLVMValueRef first = LLVMGetFirstInstruction(block);
    return ir_is(first, LLVMUnreachable) || ir_calls(first, "llvm.ubsantrap");
}

static bool handles_exceptions(LLVMBasicBlockRef block) {
    return ir_is(LLVMGetFirstInstruction(block), LLVMLandingPad) ||
           g_str_has_prefix(LLVMGetBasicBlockName(block), "ehcleanup");
}

static void reach(struct region *region) {
    g_autoptr(GPtrArray) pending = list_new();
    list_add(pending, statement_entry(region->statement));
    each(LLVMBasicBlockRef, block, pending) {
        if (!set_has(region->written, block) || is_shared_dead_end(block) || !set_add(region->reached, block)) continue;
        fold_side_in_block(block, SIDE_DEVICE);
        LLVMValueRef terminator = LLVMGetBasicBlockTerminator(block);
        if (ir_is(terminator, LLVMInvoke)) list_add(pending, LLVMGetNormalDest(terminator));
        else
            ir_foreach_successor(k, terminator) list_add(pending, LLVMGetSuccessor(terminator, k));
    }
    for (LLVMBasicBlockRef block = LLVMGetInstructionParent(region->statement->enter);
         region->blocks->len < g_hash_table_size(region->reached); block = LLVMGetNextBasicBlock(block))
        if (set_has(region->reached, block)) list_add(region->blocks, block);
}

static void refuse_jump(const struct statement *statement, LLVMValueRef jump, const char *keyword) {
    error_at(ir_place(jump), "%s cannot leave the body of %s, which runs on a device", keyword,
             statement_keyword(statement));
    note_at(statement->place, "the kernel starts here");
    remedy("'continue' ends one iteration or thread; to give a result, use hd_reduce or store it through a pointer");
}

static const char *jump_keyword(const struct statement *statement, LLVMBasicBlockRef target) {
    const char *name = LLVMGetBasicBlockName(target);
    if (target == statement_exit(statement)) return "'break'";
    if (g_str_equal(name, "return")) return "'return'";
    bool is_label = !strchr(name, '.') && !g_str_has_prefix(name, "cleanup");
    return is_label ? "'goto'" : "'break', 'return' or 'goto'";
}

static void check_edges(const struct statement *statement, GHashTable *written, LLVMBasicBlockRef block) {
    LLVMValueRef terminator = LLVMGetBasicBlockTerminator(block);
    if (ir_is(terminator, LLVMRet)) refuse_jump(statement, terminator, "'return'");
    if (ir_is(terminator, LLVMInvoke)) return;
    ir_foreach_successor(k, terminator) {
        LLVMBasicBlockRef target = LLVMGetSuccessor(terminator, k);
        if (set_has(written, target) || target == LLVMGetInstructionParent(statement->leave)) continue;
        if (g_str_has_prefix(LLVMGetBasicBlockName(target), "indirectgoto")) {
            error_at(ir_place(terminator), "a kernel cannot use a computed 'goto'");
            remedy("use a 'switch'");
        } else if (!is_shared_dead_end(target)) {
            refuse_jump(statement, terminator, jump_keyword(statement, target));
        }
    }
}

static void check_entrances(const struct statement *statement, GHashTable *written, LLVMBasicBlockRef block) {
    if (is_shared_dead_end(block) || handles_exceptions(block)) return;
    g_autoptr(GPtrArray) predecessors = ir_predecessors(block);
    each(LLVMBasicBlockRef, from, predecessors) {
        if (set_has(written, from) || from == LLVMGetInstructionParent(statement->enter)) continue;
        error_at(ir_place(LLVMGetBasicBlockTerminator(from)),
                 "a 'goto' or 'switch' cannot enter the body of this %s kernel", statement_keyword(statement));
        note_at(statement->place, "the kernel starts here");
        remedy("put the label before the kernel");
    }
}

// Inner statements come first, so that a jump out of several is reported once.
static bool check_jumps(const struct statement *statement, GHashTable *reached) {
    each(struct statement *, inner, statement->inner)
        if (!check_jumps(inner, reached)) return false;
    unsigned errors_before = error_count();
    g_autoptr(GHashTable) written = blocks_between(statement->enter, statement->leave);
    for (LLVMBasicBlockRef block = LLVMGetNextBasicBlock(LLVMGetInstructionParent(statement->enter));
         set_has(written, block); block = LLVMGetNextBasicBlock(block)) {
        check_entrances(statement, written, block);
        if (set_has(reached, block)) check_edges(statement, written, block);
    }
    return error_count() == errors_before;
}

static bool is_in(GHashTable *blocks, LLVMValueRef value) {
    return LLVMIsAInstruction(value) && set_has(blocks, LLVMGetInstructionParent(value));
}

// A variable belongs to the body if it is declared in the nest; clang's temporaries, if nothing else uses them.
static bool belongs_inside(const struct region *region, LLVMValueRef local, GHashTable *nest,
                           GHashTable *declarations) {
    if (!LLVMIsAAllocaInst(local) || !LLVMIsAConstant(LLVMGetOperand(local, 0))) return false;
    // One slot says where every cleanup of the function goes next, and holds nothing from one statement to another.
    if (g_str_has_prefix(ir_name(local), "cleanup.dest.slot")) return true;
    const struct declaration *declaration = map_get(declarations, local);
    if (declaration && !set_has(nest, declaration->block)) return false;
    ir_foreach_user(user, local)
        if (!is_in(region->written, user)) return false;
    return true;
}

static GPtrArray *outside_values(const struct region *region) {
    GPtrArray *values = list_new();
    g_autoptr(GHashTable) seen = map_new();
    each(LLVMBasicBlockRef, block, region->blocks)
        ir_foreach_instruction(instruction, block)
            ir_foreach_operand(k, instruction) {
                LLVMValueRef value = LLVMGetOperand(instruction, k);
                bool is_outside =
                    LLVMIsAArgument(value) || (LLVMIsAInstruction(value) && !is_in(region->written, value));
                if (is_outside && set_add(seen, value)) list_add(values, value);
            }
    return values;
}

// Only the size of a variable-length array type can do this, in the value of hd_eval.
static bool check_nothing_escapes(const struct region *region) {
    each(LLVMBasicBlockRef, block, region->blocks)
        ir_foreach_instruction(instruction, block)
            ir_foreach_user(user, instruction) {
                if (is_in(region->written, user)) continue;
                error_at(region->statement->place, "the type of this value has a size that only the device knows");
                remedy("convert the value to 'void *'");
                return false;
            }
    return true;
}

// Device code throws nothing, so an invoke's landing pad stays behind.
static void replace_invoke(LLVMValueRef invoke) {
    g_auto(LLVMBuilderRef) builder = ir_builder_before(invoke);
    unsigned count = LLVMGetNumArgOperands(invoke);
    g_autofree LLVMValueRef *arguments = g_new(LLVMValueRef, count + 1);
    for (unsigned k = 0; k < count; k++) arguments[k] = LLVMGetOperand(invoke, k);
    LLVMValueRef call =
        LLVMBuildCall2(builder, LLVMGetCalledFunctionType(invoke), LLVMGetCalledValue(invoke), arguments, count, "");
    LLVMBuildBr(builder, LLVMGetNormalDest(invoke));
    ir_replace(invoke, call);
}

static void move_blocks(const struct region *region, LLVMValueRef body, GHashTable *replacements) {
    g_auto(LLVMBuilderRef) builder = ir_builder_at_end(LLVMGetEntryBasicBlock(body));
    LLVMBasicBlockRef first = statement_entry(region->statement);
    LLVMBuildBr(builder, first);
    each(LLVMBasicBlockRef, block, region->blocks) {
        LLVMRemoveBasicBlockFromParent(block);
        LLVMAppendExistingBasicBlock(body, block);
    }
    LLVMBasicBlockRef end = ir_new_block(body, "return"), dead_end = ir_new_block(body, "unreachable");
    LLVMPositionBuilderAtEnd(builder, end);
    LLVMBuildRetVoid(builder);
    LLVMPositionBuilderAtEnd(builder, dead_end);
    LLVMBuildUnreachable(builder);
    map_put(replacements, LLVMGetInstructionParent(region->statement->leave), end);
    ir_foreach_in_function(instruction, body)
        ir_foreach_operand(k, instruction) {
            LLVMValueRef value = ir_mapped(replacements, LLVMGetOperand(instruction, k));
            bool leaves = LLVMValueIsBasicBlock(value) && LLVMGetBasicBlockParent(LLVMValueAsBasicBlock(value)) != body;
            LLVMSetOperand(instruction, k, leaves ? LLVMBasicBlockAsValue(dead_end) : value);
        }
}

static LLVMValueRef new_body(LLVMValueRef parent, GPtrArray *arguments, GPtrArray *locals, GHashTable *replacements) {
    g_autoptr(GPtrArray) types = list_new();
    each(LLVMValueRef, argument, arguments) list_add(types, LLVMTypeOf(argument));
    LLVMValueRef body = LLVMAddFunction(LLVMGetGlobalParent(parent), "hd.body",
                                        LLVMFunctionType(ir_void(), (LLVMTypeRef *)types->pdata, types->len, false));
    LLVMSetLinkage(body, LLVMInternalLinkage);
    // The moved instructions' locations belong to the parent's subprogram.
    if (LLVMGetSubprogram(parent)) LLVMSetSubprogram(body, LLVMGetSubprogram(parent));
    for (unsigned k = 0; k < arguments->len; k++) map_put(replacements, arguments->pdata[k], LLVMGetParam(body, k));
    g_auto(LLVMBuilderRef) builder = ir_builder_at_end(ir_new_block(body, "entry"));
    each(LLVMValueRef, local, locals) map_put(replacements, local, ir_insert_copy(builder, local));
    return body;
}

static void call_instead(const struct statement *statement, LLVMValueRef body, GPtrArray *arguments) {
    LLVMBasicBlockRef last = LLVMGetInstructionParent(statement->leave);
    LLVMBasicBlockRef block = LLVMInsertBasicBlockInContext(ir_context(), last, "hd.call");
    g_auto(LLVMBuilderRef) builder = ir_builder_at_end(block);
    LLVMSetCurrentDebugLocation2(builder, LLVMInstructionGetDebugLoc(statement->enter));
    ir_call(builder, body, (LLVMValueRef *)arguments->pdata, arguments->len);
    LLVMBuildBr(builder, last);
    LLVMSetSuccessor(ir_terminator_beside(statement->enter), 0, block);
}

static void outline(LLVMValueRef function, struct statement *nest, GHashTable *declarations) {
    const struct statement *statement = statement_innermost(nest);
    g_autoptr(GHashTable) written = blocks_between(statement->enter, statement->leave);
    g_autoptr(GHashTable) reached = map_new();
    g_autoptr(GPtrArray) blocks = list_new();
    struct region region = {statement, written, reached, blocks};
    reach(&region);
    if (!check_jumps(statement, reached) || !check_nothing_escapes(&region)) return;
    each(LLVMBasicBlockRef, block, blocks)
        if (ir_is(LLVMGetBasicBlockTerminator(block), LLVMInvoke)) replace_invoke(LLVMGetBasicBlockTerminator(block));

    g_autoptr(GHashTable) nest_blocks = blocks_between(nest->enter, nest->leave);
    g_autoptr(GPtrArray) values = outside_values(&region);
    g_autoptr(GPtrArray) arguments = list_new();
    g_autoptr(GPtrArray) locals = list_new();
    each(LLVMValueRef, value, values)
        list_add(belongs_inside(&region, value, nest_blocks, declarations) ? locals : arguments, value);

    g_autoptr(GHashTable) replacements = map_new();
    nest->body = new_body(function, arguments, locals, replacements);
    move_blocks(&region, nest->body, replacements);
    for (unsigned k = 0; k < arguments->len; k++) {
        const struct declaration *outside = map_get(declarations, arguments->pdata[k]);
        if (outside) ir_declare_again(outside, LLVMGetParam(nest->body, k), LLVMGetEntryBasicBlock(nest->body));
    }
    call_instead(statement, nest->body, arguments);
    ir_prune(nest->body);
    // The body's debug records follow its variables; what is left of the originals is in unreachable blocks.
    each(LLVMValueRef, local, locals)
        if (!g_str_has_prefix(ir_name(local), "cleanup.dest.slot")) ir_replace(local, map_get(replacements, local));
}

void outline_statements(LLVMValueRef function, GPtrArray *statements) {
    g_autoptr(GHashTable) declarations = ir_declarations(function);
    each(struct statement *, statement, statements) {
        outline(function, statement, declarations);
        each(struct clause *, clause, statement->clauses)
            if (clause->combiner) outline(function, clause->combiner, declarations);
    }
    if (!error_count()) ir_prune(function);
}
