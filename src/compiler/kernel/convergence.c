#include "kernel/convergence.h"

#include "ir/build.h"
#include "ir/cfg.h"
#include "ir/edit.h"
#include "kernel/primitives.h"

struct source_loop {
    struct cfg_block *header;
    bool awaits_body;  // a `while` whose condition has been seen
    GPtrArray *blocks; // in source order
    GHashTable *holds;
};

static void free_loop(void *pointer) {
    struct source_loop *loop = pointer;
    g_ptr_array_unref(loop->blocks);
    g_hash_table_unref(loop->holds);
    g_free(loop);
}

static bool is_named(const struct cfg_block *block, const char *stem) {
    return ir_is_numbered(LLVMGetBasicBlockName(block->block), stem);
}

// No label can have this name, though one can start with it.
static bool is_clangs_return(LLVMBasicBlockRef block) { return g_str_equal(LLVMGetBasicBlockName(block), "return"); }

static void add_to_loop(struct source_loop *loop, LLVMBasicBlockRef block) {
    list_add(loop->blocks, block);
    set_add(loop->holds, block);
}

// `while (1)` has no block for its condition.
static bool starts_loop(const struct cfg_block *block, struct source_loop *around) {
    if (!is_named(block, "while.body"))
        return is_named(block, "for.cond") || is_named(block, "do.body") || is_named(block, "while.cond");
    if (!around || !around->awaits_body) return true;
    around->awaits_body = false;
    return false;
}

// A loop with no way out has no end block, and does not dominate the end of the loop around it.
static void end_loops(const struct cfg_block *end, GPtrArray *open, GPtrArray *ended) {
    while (open->len) {
        struct source_loop *loop = list_pop(open);
        list_add(ended, loop);
        if (cfg_dominates(loop->header, end)) return;
    }
}

// Inner loops come before those around them.
static GPtrArray *find_source_loops(LLVMValueRef function, const Cfg *cfg) {
    GPtrArray *ended = g_ptr_array_new_with_free_func(free_loop);
    g_autoptr(GPtrArray) open = list_new();
    ir_foreach_block(each_block, function) {
        struct cfg_block *block = cfg_find(cfg, each_block);
        if (!block || is_clangs_return(each_block) || is_named(block, "hd.return")) continue;
        if (is_named(block, "for.end") || is_named(block, "while.end") || is_named(block, "do.end"))
            end_loops(block, open, ended);
        if (starts_loop(block, list_last(open))) {
            struct source_loop loop = {block, is_named(block, "while.cond"), list_new(), map_new()};
            list_add(open, g_memdup2(&loop, sizeof loop));
        }
        each(struct source_loop *, loop, open)
            if (cfg_dominates(loop->header, block)) add_to_loop(loop, each_block);
    }
    while (open->len) list_add(ended, list_pop(open));
    return ended;
}

static bool may_converge(LLVMValueRef instruction, GHashTable *converging) {
    if (!ir_is(instruction, LLVMCall)) return false;
    return !ir_callee(instruction) || set_has(converging, ir_callee(instruction));
}

static bool block_may_converge(LLVMBasicBlockRef block, GHashTable *converging) {
    ir_foreach_instruction(instruction, block)
        if (may_converge(instruction, converging)) return true;
    return false;
}

static LLVMValueRef call_mark(LLVMBuilderRef builder, const char *name, LLVMTypeRef result) {
    LLVMValueRef call = ir_call_named(builder, name, result, NULL, 0);
    describe_convergent(ir_callee(call), IR_MEMORY_HIDDEN);
    return call;
}

LLVMValueRef build_never(LLVMBuilderRef builder) { return call_mark(builder, CONVERGENCE_NEVER, ir_int(1)); }

// The block joins this loop and those around it.
static LLVMBasicBlockRef new_loop_block(GPtrArray *loops, const struct source_loop *loop, const char *name) {
    LLVMBasicBlockRef header = loop->header->block, block = ir_new_block(LLVMGetBasicBlockParent(header), name);
    each(struct source_loop *, around, loops)
        if (set_has(around->holds, header)) add_to_loop(around, block);
    return block;
}

static void tie_exits(GPtrArray *loops, const struct source_loop *loop, LLVMBasicBlockRef block,
                      LLVMBasicBlockRef latch) {
    LLVMValueRef terminator = LLVMGetBasicBlockTerminator(block);
    ir_foreach_successor(k, terminator) {
        LLVMBasicBlockRef target = LLVMGetSuccessor(terminator, k);
        if (set_has(loop->holds, target)) continue;
        LLVMBasicBlockRef tie = new_loop_block(loops, loop, "hd.exit");
        g_auto(LLVMBuilderRef) builder = ir_builder_at_end(tie);
        LLVMBuildCondBr(builder, build_never(builder), latch, target);
        LLVMSetSuccessor(terminator, k, tie);
    }
}

// A loop's pragmas are on the branch back to its header.
static void lead_to_latch(LLVMValueRef terminator, LLVMBasicBlockRef header, LLVMBasicBlockRef latch) {
    unsigned kind = ir_metadata_kind("llvm.loop");
    ir_foreach_successor(k, terminator) {
        if (LLVMGetSuccessor(terminator, k) != header || !LLVMGetMetadata(terminator, kind)) continue;
        LLVMSetMetadata(LLVMGetBasicBlockTerminator(latch), kind, LLVMGetMetadata(terminator, kind));
        LLVMSetMetadata(terminator, kind, NULL);
    }
    ir_redirect(terminator, header, latch);
}

static void mark_loop(GPtrArray *loops, const struct source_loop *loop, const Cfg *cfg, GHashTable *converging) {
    const struct cfg_loop *natural = loop->header->loop;
    if (!natural || natural->header != loop->header) return;
    bool converges = false;
    each(LLVMBasicBlockRef, block, loop->blocks) converges = converges || block_may_converge(block, converging);
    if (!converges) return;

    g_autoptr(GPtrArray) blocks = g_ptr_array_copy(loop->blocks, NULL, NULL);
    LLVMBasicBlockRef header = loop->header->block, latch = new_loop_block(loops, loop, "hd.latch");
    g_auto(LLVMBuilderRef) builder = ir_builder_at_end(latch);
    LLVMBuildBr(builder, header);
    bool after_call = false;
    each(LLVMBasicBlockRef, block, blocks) {
        lead_to_latch(LLVMGetBasicBlockTerminator(block), header, latch);
        after_call = after_call || block_may_converge(block, converging);
        // The test at the top of a loop stays as it is, so that LLVM can count the iterations.
        const struct cfg_block *original = cfg_find(cfg, block);
        if (after_call || !original || !cfg_loop_holds(natural, original)) tie_exits(loops, loop, block, latch);
    }
    LLVMPositionBuilderBefore(builder, LLVMGetBasicBlockTerminator(header));
    call_mark(builder, CONVERGENCE_ANCHOR, ir_void());
}

// Clang folds a function's only `return` into the block before it, which may be in a loop.
static void separate_returns(LLVMValueRef function) {
    ir_foreach_block(block, function) {
        LLVMValueRef terminator = LLVMGetBasicBlockTerminator(block);
        if (!ir_is(terminator, LLVMRet) || is_clangs_return(block) ||
            ir_is_numbered(LLVMGetBasicBlockName(block), "hd.return"))
            continue;
        g_auto(LLVMBuilderRef) builder = ir_builder_at_end(ir_new_block(function, "hd.return"));
        ir_insert_copy(builder, terminator);
        ir_jump_instead(terminator, LLVMGetInsertBlock(builder));
    }
}

static bool calls_through_pointer(LLVMValueRef function) {
    ir_foreach_in_function(instruction, function)
        if (ir_is(instruction, LLVMCall) && !ir_callee(instruction)) return true;
    return false;
}

void mark_convergence(LLVMModuleRef module) {
    g_autoptr(GHashTable) converging = map_new();
    g_autoptr(GPtrArray) functions = list_new();
    ir_foreach_function(function, module) {
        const struct primitive *primitive = find_primitive(ir_name(function));
        if (primitive && primitive->flags & PRIMITIVE_CONVERGENT) list_add(functions, function);
    }
    if (!functions->len) return;
    ir_foreach_function(function, module)
        if (calls_through_pointer(function)) list_add(functions, function);
    each(LLVMValueRef, function, functions) set_add(converging, function);
    each(LLVMValueRef, function, functions)
        ir_foreach_user(user, function)
            if (ir_is(user, LLVMCall) && set_add(converging, ir_function_of(user)))
                list_add(functions, ir_function_of(user));

    each(LLVMValueRef, function, functions) {
        if (LLVMIsDeclaration(function)) continue;
        separate_returns(function);
        g_autoptr(Cfg) cfg = cfg_new(function);
        g_autoptr(GPtrArray) loops = find_source_loops(function, cfg);
        each(struct source_loop *, loop, loops) mark_loop(loops, loop, cfg, converging);
    }
}

void remove_convergence_marks(LLVMValueRef function) {
    ir_foreach_in_function(instruction, function)
        if (ir_calls(instruction, CONVERGENCE_ANCHOR) || ir_calls(instruction, CONVERGENCE_NEVER))
            ir_replace(instruction, ir_bool(false));
}
