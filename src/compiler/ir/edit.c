#include "ir/edit.h"

#include "ir/build.h"

void ir_replace(LLVMValueRef instruction, LLVMValueRef value) {
    if (!ir_has_kind(instruction, LLVMVoidTypeKind)) LLVMReplaceAllUsesWith(instruction, value);
    LLVMInstructionEraseFromParent(instruction);
}

void ir_replace_calls(LLVMModuleRef module, const char *name, LLVMValueRef value) {
    LLVMValueRef function = LLVMGetNamedFunction(module, name);
    if (!function) return;
    g_autoptr(GPtrArray) users = ir_users(function);
    each(LLVMValueRef, call, users) {
        if (!ir_is(call, LLVMCall) || ir_callee(call) != function) continue;
        bool wants_zero = !value && !ir_has_kind(call, LLVMVoidTypeKind);
        ir_replace(call, wants_zero ? LLVMConstNull(LLVMTypeOf(call)) : value);
    }
}

void ir_jump_instead(LLVMValueRef terminator, LLVMBasicBlockRef target) {
    g_auto(LLVMBuilderRef) builder = ir_builder_before(terminator);
    LLVMBuildBr(builder, target);
    LLVMInstructionEraseFromParent(terminator);
}

void ir_redirect(LLVMValueRef terminator, LLVMBasicBlockRef from, LLVMBasicBlockRef to) {
    ir_foreach_successor(k, terminator)
        if (LLVMGetSuccessor(terminator, k) == from) LLVMSetSuccessor(terminator, k, to);
}

static void end_with_unreachable(LLVMBasicBlockRef block) {
    LLVMValueRef terminator = LLVMGetBasicBlockTerminator(block);
    g_auto(LLVMBuilderRef) builder = ir_builder_before(terminator);
    LLVMBuildUnreachable(builder);
    LLVMInstructionEraseFromParent(terminator);
}

// The blocks go whole: emptying one first would leave its debug records behind, for the next block at that address.
static void delete_blocks(GPtrArray *blocks) {
    each(LLVMBasicBlockRef, block, blocks) {
        ir_foreach_instruction(instruction, block)
            if (LLVMGetFirstUse(instruction))
                LLVMReplaceAllUsesWith(instruction, LLVMGetPoison(LLVMTypeOf(instruction)));
        end_with_unreachable(block);
    }
    each(LLVMBasicBlockRef, block, blocks) LLVMDeleteBasicBlock(block);
}

void ir_fold_branch(LLVMValueRef terminator) {
    int64_t taken;
    if (ir_is(terminator, LLVMBr) && LLVMIsConditional(terminator) &&
        ir_is_integer(LLVMGetCondition(terminator), &taken))
        ir_jump_instead(terminator, LLVMGetSuccessor(terminator, taken ? 0 : 1));
}

// A phi needs one operand for each edge, and the C API cannot remove one.
static void drop_lost_edges(LLVMValueRef phi, GHashTable *reachable) {
    LLVMBasicBlockRef block = LLVMGetInstructionParent(phi);
    g_auto(LLVMBuilderRef) builder = ir_builder_before(phi);
    LLVMValueRef kept = LLVMBuildPhi(builder, LLVMTypeOf(phi), "");
    g_autoptr(GHashTable) seen = map_new();
    for (unsigned k = 0; k < LLVMCountIncoming(phi); k++) {
        LLVMBasicBlockRef from = LLVMGetIncomingBlock(phi, k);
        if (!set_has(reachable, from) || !set_add(seen, from)) continue;
        LLVMValueRef terminator = LLVMGetBasicBlockTerminator(from);
        ir_foreach_successor(edge, terminator)
            if (LLVMGetSuccessor(terminator, edge) == block) ir_add_incoming(kept, LLVMGetIncomingValue(phi, k), from);
    }
    if (LLVMCountIncoming(kept) == LLVMCountIncoming(phi)) LLVMInstructionEraseFromParent(kept);
    else ir_replace(phi, kept);
}

void ir_prune(LLVMValueRef function) {
    g_autoptr(GHashTable) reachable = map_new();
    g_autoptr(GPtrArray) live = list_new();
    g_autoptr(GPtrArray) dead = list_new();
    list_add(live, LLVMGetEntryBasicBlock(function));
    set_add(reachable, live->pdata[0]);
    each(LLVMBasicBlockRef, block, live) {
        ir_fold_branch(LLVMGetBasicBlockTerminator(block));
        LLVMValueRef terminator = LLVMGetBasicBlockTerminator(block);
        ir_foreach_successor(k, terminator)
            if (set_add(reachable, LLVMGetSuccessor(terminator, k))) list_add(live, LLVMGetSuccessor(terminator, k));
    }
    ir_foreach_block(block, function) {
        if (!set_has(reachable, block)) list_add(dead, block);
        else
            ir_foreach_phi(phi, block) drop_lost_edges(phi, reachable);
    }
    delete_blocks(dead);
}

LLVMBasicBlockRef ir_split_before(LLVMValueRef instruction) {
    LLVMBasicBlockRef tail = LLVMGetInstructionParent(instruction);
    LLVMBasicBlockRef head = LLVMInsertBasicBlockInContext(ir_context(), tail, "");
    g_autoptr(GPtrArray) predecessors = ir_predecessors(tail);
    each(LLVMBasicBlockRef, from, predecessors) ir_redirect(LLVMGetBasicBlockTerminator(from), tail, head);
    g_auto(LLVMBuilderRef) builder = ir_builder_at_end(head);
    ir_foreach_instruction(moved, tail) {
        if (moved == instruction) break;
        LLVMInstructionRemoveFromParent(moved);
        LLVMInsertIntoBuilder(builder, moved);
    }
    LLVMBuildBr(builder, tail);
    return head;
}

LLVMBuilderRef ir_open_before(LLVMValueRef instruction) {
    LLVMBasicBlockRef before = ir_split_before(instruction);
    LLVMInstructionEraseFromParent(LLVMGetBasicBlockTerminator(before));
    LLVMBuilderRef builder = ir_builder_before(instruction);
    LLVMPositionBuilderAtEnd(builder, before);
    return builder;
}

static void demote_phi(LLVMValueRef phi) {
    LLVMValueRef variable = ir_local(ir_function_of(phi), LLVMTypeOf(phi), "");
    g_auto(LLVMBuilderRef) builder = ir_builder();
    for (unsigned k = 0; k < LLVMCountIncoming(phi); k++) {
        LLVMPositionBuilderBefore(builder, LLVMGetBasicBlockTerminator(LLVMGetIncomingBlock(phi, k)));
        LLVMBuildStore(builder, LLVMGetIncomingValue(phi, k), variable);
    }
    LLVMPositionBuilderBefore(builder, phi);
    ir_replace(phi, ir_load_local(builder, variable));
}

static void demote_value(LLVMValueRef value) {
    LLVMValueRef variable = NULL;
    g_autoptr(GPtrArray) users = ir_users(value);
    each(LLVMValueRef, user, users) {
        if (LLVMGetInstructionParent(user) == LLVMGetInstructionParent(value)) continue;
        if (!variable) variable = ir_local(ir_function_of(value), LLVMTypeOf(value), "");
        g_auto(LLVMBuilderRef) builder = ir_builder_before(user);
        ir_foreach_operand(k, user)
            if (LLVMGetOperand(user, k) == value) LLVMSetOperand(user, k, ir_load_local(builder, variable));
    }
    if (!variable) return;
    g_auto(LLVMBuilderRef) builder = ir_builder_before(LLVMGetNextInstruction(value));
    LLVMBuildStore(builder, value, variable);
}

void ir_demote_to_variables(LLVMValueRef function) {
    ir_foreach_block(block, function)
        ir_foreach_phi(phi, block) demote_phi(phi);
    ir_foreach_block(block, function)
        if (block != LLVMGetEntryBasicBlock(function))
            ir_foreach_instruction(instruction, block) demote_value(instruction);
}

void ir_delete_body(LLVMValueRef function) {
    g_autoptr(GPtrArray) blocks = list_new();
    ir_foreach_block(block, function) list_add(blocks, block);
    delete_blocks(blocks);
    LLVMGlobalClearMetadata(function);
    LLVMSetLinkage(function, LLVMExternalLinkage);
}

LLVMValueRef ir_mapped(GHashTable *map, LLVMValueRef value) {
    LLVMValueRef mapped = map_get(map, value);
    return mapped ? mapped : value;
}

LLVMValueRef ir_insert_copy(LLVMBuilderRef builder, LLVMValueRef instruction) {
    LLVMValueRef copy = LLVMInstructionClone(instruction);
    LLVMInsertIntoBuilderWithName(builder, copy, ir_name(instruction));
    return copy;
}

static void connect_copy(LLVMValueRef original, GHashTable *map) {
    LLVMValueRef copy = map_get(map, original);
    if (!ir_is(original, LLVMPHI)) {
        ir_foreach_operand(k, original) LLVMSetOperand(copy, k, ir_mapped(map, LLVMGetOperand(original, k)));
        return;
    }
    for (unsigned k = 0; k < LLVMCountIncoming(original); k++) {
        LLVMBasicBlockRef from = map_get(map, LLVMGetIncomingBlock(original, k));
        if (from) ir_add_incoming(copy, ir_mapped(map, LLVMGetIncomingValue(original, k)), from);
    }
}

void ir_copy_blocks(GPtrArray *blocks, LLVMValueRef into, GHashTable *map) {
    g_auto(LLVMBuilderRef) builder = ir_builder();
    each(LLVMBasicBlockRef, block, blocks) {
        LLVMBasicBlockRef copy = ir_new_block(into, LLVMGetBasicBlockName(block));
        map_put(map, block, copy);
        LLVMPositionBuilderAtEnd(builder, copy);
        ir_foreach_instruction(original, block)
            map_put(map, original,
                    ir_is(original, LLVMPHI) ? LLVMBuildPhi(builder, LLVMTypeOf(original), ir_name(original))
                                             : ir_insert_copy(builder, original));
    }
    each(LLVMBasicBlockRef, block, blocks)
        ir_foreach_instruction(original, block) connect_copy(original, map);
}

static void copy_attributes(LLVMValueRef from, LLVMValueRef to, LLVMAttributeIndex index) {
    unsigned count = LLVMGetAttributeCountAtIndex(from, index);
    g_autofree LLVMAttributeRef *attributes = g_new0(LLVMAttributeRef, count + 1);
    LLVMGetAttributesAtIndex(from, index, attributes);
    for (unsigned k = 0; k < count; k++) LLVMAddAttributeAtIndex(to, index, attributes[k]);
}

LLVMValueRef ir_successor_of(LLVMValueRef function, LLVMTypeRef result, GHashTable *map) {
    unsigned count = LLVMCountParams(function);
    g_autofree LLVMTypeRef *types = g_new0(LLVMTypeRef, count + 1);
    LLVMGetParamTypes(LLVMGlobalGetValueType(function), types);
    LLVMValueRef successor =
        LLVMAddFunction(LLVMGetGlobalParent(function), "hd.copy", LLVMFunctionType(result, types, count, false));
    for (unsigned k = 0; k < count; k++) {
        map_put(map, LLVMGetParam(function, k), LLVMGetParam(successor, k));
        ir_rename(LLVMGetParam(successor, k), ir_name(LLVMGetParam(function, k)));
        copy_attributes(function, successor, k + 1);
    }
    return successor;
}

void ir_supersede(LLVMValueRef function, LLVMValueRef successor) {
    g_autofree char *name = g_strdup(ir_name(function));
    LLVMReplaceAllUsesWith(function, successor);
    LLVMDeleteFunction(function);
    ir_rename(successor, name);
}

LLVMValueRef ir_copy_function(LLVMValueRef function, GHashTable *map) {
    LLVMValueRef copy = ir_successor_of(function, LLVMGetReturnType(LLVMGlobalGetValueType(function)), map);
    g_autoptr(GPtrArray) blocks = list_new();
    ir_foreach_block(block, function) list_add(blocks, block);
    ir_copy_blocks(blocks, copy, map);
    return copy;
}

static bool is_compound_constant(LLVMValueRef value) {
    return LLVMIsAConstantExpr(value) || LLVMIsAConstantStruct(value) || LLVMIsAConstantArray(value) ||
           LLVMIsAConstantVector(value);
}

static LLVMValueRef build_like(LLVMBuilderRef builder, LLVMValueRef constant, LLVMValueRef *parts, unsigned count) {
    LLVMTypeRef type = LLVMTypeOf(constant);
    if (LLVMIsAConstantExpr(constant)) {
        LLVMOpcode opcode = LLVMGetConstOpcode(constant);
        if (opcode == LLVMGetElementPtr)
            return LLVMBuildGEP2(builder, LLVMGetGEPSourceElementType(constant), parts[0], parts + 1, count - 1, "");
        return count == 1 ? LLVMBuildCast(builder, opcode, parts[0], type, "")
                          : LLVMBuildBinOp(builder, opcode, parts[0], parts[1], "");
    }
    LLVMValueRef whole = LLVMGetPoison(type);
    for (unsigned k = 0; k < count; k++)
        whole = LLVMIsAConstantVector(constant) ? LLVMBuildInsertElement(builder, whole, parts[k], ir_i32(k), "")
                                                : LLVMBuildInsertValue(builder, whole, parts[k], k, "");
    return whole;
}

static LLVMValueRef substitute(LLVMBuilderRef builder, LLVMValueRef value, GHashTable *done) {
    if (set_has(done, value) || !is_compound_constant(value)) return ir_mapped(done, value);
    unsigned count = (unsigned)LLVMGetNumOperands(value);
    g_autofree LLVMValueRef *parts = g_new0(LLVMValueRef, count + 1);
    bool changed = false;
    for (unsigned k = 0; k < count; k++) {
        parts[k] = substitute(builder, LLVMGetOperand(value, k), done);
        changed |= parts[k] != LLVMGetOperand(value, k);
    }
    map_put(done, value, changed ? build_like(builder, value, parts, count) : value);
    return map_get(done, value);
}

void ir_replace_globals(LLVMBuilderRef builder, GHashTable *replacements) {
    ir_foreach_in_function(instruction, ir_current_function(builder))
        ir_foreach_operand(k, instruction) {
            LLVMValueRef operand = LLVMGetOperand(instruction, k), changed = substitute(builder, operand, replacements);
            bool is_callee = ir_callee(instruction) && k >= LLVMGetNumArgOperands(instruction);
            if (changed != operand && !is_callee) LLVMSetOperand(instruction, k, changed);
        }
}

void ir_collect_globals(LLVMValueRef constant, GHashTable *seen, GPtrArray *globals) {
    if (LLVMIsAGlobalValue(constant)) {
        if (set_add(seen, constant)) list_add(globals, constant);
    } else if (is_compound_constant(constant) && set_add(seen, constant)) {
        ir_foreach_operand(k, constant) ir_collect_globals(LLVMGetOperand(constant, k), seen, globals);
    }
}
