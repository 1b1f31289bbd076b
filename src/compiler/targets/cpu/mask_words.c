#include "targets/cpu/mask_words.h"

#include "ir/edit.h"
#include "targets/cpu/widener.h"

enum { MOST_REGISTERS = 2 }; // for a mask; with four, a loop over 32 lanes spilled more than it saved

// Masks that are made from one another by phis and logic.
struct web {
    GPtrArray *members;
    GHashTable *words; // of each member, and of each other mask that one is made from
    LLVMTypeRef type;  // of those
};

static bool is_mask(LLVMValueRef value) {
    return ir_has_kind(value, LLVMVectorTypeKind) && LLVMGetElementType(LLVMTypeOf(value)) == ir_int(1);
}

static bool is_logic(LLVMValueRef value) {
    return is_mask(value) && (ir_is(value, LLVMPHI) || ir_is(value, LLVMAnd) || ir_is(value, LLVMOr) ||
                              ir_is(value, LLVMXor) || ir_is(value, LLVMSelect) || ir_is(value, LLVMFreeze));
}

static unsigned element_bytes(LLVMValueRef instruction, LLVMValueRef vector) {
    return (unsigned)ir_size_of(ir_module_of(instruction), LLVMGetElementType(LLVMTypeOf(vector)));
}

// Gives the size of the numbers that its masks most often come from or choose between.
static unsigned find_members(GPtrArray *members, GHashTable *seen) {
    unsigned votes[9] = {0}, best = 1;
    each(LLVMValueRef, member, members) {
        ir_foreach_operand(k, member) {
            LLVMValueRef operand = LLVMGetOperand(member, k);
            if (is_logic(operand) && set_add(seen, operand)) list_add(members, operand);
            if (LLVMIsACmpInst(operand) && is_mask(operand))
                votes[MIN(element_bytes(member, LLVMGetOperand(operand, 0)), 8)]++;
        }
        ir_foreach_user(user, member) {
            if (is_logic(user) && set_add(seen, user)) list_add(members, user);
            if (!is_logic(user) && ir_is(user, LLVMSelect)) votes[MIN(element_bytes(user, user), 8)]++;
        }
    }
    for (unsigned bytes = 2; bytes <= 8; bytes *= 2)
        if (votes[bytes] > votes[best]) best = bytes;
    return best;
}

static LLVMValueRef words_of(const struct web *web, LLVMValueRef mask);

static LLVMValueRef build_logic(const struct web *web, LLVMBuilderRef builder, LLVMValueRef mask) {
    LLVMValueRef first = LLVMGetOperand(mask, 0), a = is_mask(first) ? words_of(web, first) : first;
    if (ir_is(mask, LLVMFreeze)) return LLVMBuildFreeze(builder, a, "");
    LLVMValueRef b = words_of(web, LLVMGetOperand(mask, 1));
    if (!ir_is(mask, LLVMSelect)) return LLVMBuildBinOp(builder, LLVMGetInstructionOpcode(mask), a, b, "");
    LLVMValueRef c = words_of(web, LLVMGetOperand(mask, 2));
    if (!is_mask(first)) return LLVMBuildSelect(builder, a, b, c, "");
    LLVMValueRef chosen = LLVMBuildAnd(builder, a, b, "");
    return LLVMBuildOr(builder, chosen, LLVMBuildAnd(builder, LLVMBuildNot(builder, a, ""), c, ""), "");
}

static bool is_splat(LLVMValueRef mask) {
    LLVMValueRef first = ir_is(mask, LLVMShuffleVector) ? LLVMGetOperand(mask, 0) : NULL;
    if (!ir_is(first, LLVMInsertElement) || !LLVMIsNull(LLVMGetOperand(first, 2))) return false;
    for (unsigned k = 0; k < LLVMGetNumMaskElements(mask); k++)
        if (LLVMGetMaskValue(mask, k)) return false;
    return true;
}

static LLVMValueRef extend(const struct web *web, LLVMBuilderRef builder, LLVMValueRef mask) {
    if (!is_splat(mask)) return LLVMBuildSExt(builder, mask, web->type, "");
    LLVMValueRef truth = LLVMGetOperand(LLVMGetOperand(mask, 0), 1);
    return build_splat(builder, LLVMBuildSExt(builder, truth, LLVMGetElementType(web->type), ""),
                       LLVMGetVectorSize(web->type));
}

static LLVMValueRef words_of(const struct web *web, LLVMValueRef mask) {
    if (LLVMIsUndef(mask)) return LLVMConstNull(web->type);
    if (map_get(web->words, mask)) return map_get(web->words, mask);
    g_auto(LLVMBuilderRef) builder = LLVMIsAInstruction(mask)
                                         ? ir_builder_before(LLVMGetNextInstruction(mask))
                                         : ir_builder_at_entry(ir_function_of(web->members->pdata[0]));
    LLVMValueRef words = is_logic(mask) ? build_logic(web, builder, mask) : extend(web, builder, mask);
    map_put(web->words, mask, words);
    return words;
}

static LLVMValueRef to_mask(LLVMBuilderRef builder, LLVMValueRef words) {
    return LLVMBuildICmp(builder, LLVMIntSLT, words, LLVMConstNull(LLVMTypeOf(words)), "");
}

// To ask whether any lane is on, or all are, the registers need not be packed.
static void ask_one_register(LLVMValueRef test, LLVMValueRef words, unsigned lanes) {
    if (!ir_is(test, LLVMICmp) || LLVMGetICmpPredicate(test) > LLVMIntNE) return;
    int64_t bits = 0;
    if (!ir_is_integer(LLVMGetOperand(test, 1), &bits) || (bits != 0 && bits != -1)) return;
    g_auto(LLVMBuilderRef) builder = ir_builder_before(test);
    LLVMValueRef folded = build_slice(builder, words, 0, 1, lanes);
    for (unsigned first = lanes; first < LLVMGetVectorSize(LLVMTypeOf(words)); first += lanes)
        folded =
            LLVMBuildBinOp(builder, bits ? LLVMAnd : LLVMOr, folded, build_slice(builder, words, first, 1, lanes), "");
    LLVMSetOperand(test, 0, LLVMBuildBitCast(builder, to_mask(builder, folded), ir_int(lanes), ""));
    LLVMSetOperand(test, 1, ir_constant(ir_int(lanes), bits));
}

static void serve_users(const struct web *web, LLVMValueRef member, unsigned register_lanes) {
    LLVMValueRef words = words_of(web, member);
    g_autoptr(GPtrArray) users = ir_users(member);
    each(LLVMValueRef, user, users) {
        if (is_logic(user)) continue;
        g_auto(LLVMBuilderRef) builder = ir_builder_before(user);
        ir_foreach_operand(k, user)
            if (LLVMGetOperand(user, k) == member) LLVMSetOperand(user, k, to_mask(builder, words));
        if (!ir_is(user, LLVMBitCast) || !ir_has_kind(user, LLVMIntegerTypeKind)) continue;
        g_autoptr(GPtrArray) tests = ir_users(user);
        each(LLVMValueRef, test, tests) ask_one_register(test, words, register_lanes);
    }
}

static void replace_web(const struct web *web, unsigned register_lanes) {
    each(LLVMValueRef, phi, web->members) {
        if (!ir_is(phi, LLVMPHI)) continue;
        g_auto(LLVMBuilderRef) builder = ir_builder_before(phi);
        map_put(web->words, phi, LLVMBuildPhi(builder, web->type, ""));
    }
    each(LLVMValueRef, member, web->members) {
        serve_users(web, member, register_lanes);
        for (unsigned k = 0; ir_is(member, LLVMPHI) && k < LLVMCountIncoming(member); k++)
            ir_add_incoming(words_of(web, member), words_of(web, LLVMGetIncomingValue(member, k)),
                            LLVMGetIncomingBlock(member, k));
    }
    each(LLVMValueRef, member, web->members) ir_replace(member, LLVMGetPoison(LLVMTypeOf(member)));
}

void keep_masks_as_words(LLVMValueRef function, unsigned register_bytes) {
    g_autoptr(GPtrArray) phis = list_new();
    g_autoptr(GHashTable) seen = map_new();
    ir_foreach_in_function(phi, function)
        if (ir_is(phi, LLVMPHI) && is_mask(phi)) list_add(phis, phi);
    g_autoptr(GPtrArray) webs = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GArray) sizes = g_array_new(false, false, sizeof(unsigned));
    each(LLVMValueRef, phi, phis) {
        if (!set_add(seen, phi)) continue;
        list_add(webs, list_new());
        list_add(list_last(webs), phi);
        unsigned bytes = find_members(list_last(webs), seen);
        g_array_append_val(sizes, bytes);
    }
    for (unsigned k = 0; k < webs->len; k++) {
        GPtrArray *members = webs->pdata[k];
        unsigned bytes = g_array_index(sizes, unsigned, k), lanes = LLVMGetVectorSize(LLVMTypeOf(members->pdata[0]));
        if (bytes < 4 || lanes & (lanes - 1) || lanes * bytes < register_bytes) continue;
        if (lanes * bytes > MOST_REGISTERS * register_bytes) bytes = 4;
        if (lanes * bytes > MOST_REGISTERS * register_bytes) continue;
        g_autoptr(GHashTable) words = map_new();
        replace_web(&(struct web){members, words, LLVMVectorType(ir_int(8 * bytes), lanes)}, register_bytes / bytes);
    }
}
