// `if (kept) out[first + count(votes & lanes_below)] = value`: the lanes that are on store side by side.
#include "targets/cpu/widener.h"

#include "targets/cpu/expressions.h"
#include "targets/cpu/permutes.h"

#define ORDER_TABLE "hd.packing.order"

enum { LONGEST_ADDRESS = 8, WORD_BYTES = 4, WORDS = 8 };

struct packing {
    GPtrArray *chain; // from the address down to the count
    LLVMValueRef votes, values;
    unsigned bytes, lanes; // of an element; in a register
};

static bool is_mask_of_lower_lanes(const struct widener *widener, LLVMValueRef value) {
    LLVMValueRef lane_function = LLVMGetNamedFunction(LLVMGetGlobalParent(widener->function), CPU_LANE);
    for (unsigned lane = 0; lane_function && lane < widener->width; lane++) {
        LLVMValueRef bits = evaluate_at(value, lane_function, lane);
        if (!bits || LLVMConstIntGetZExtValue(bits) != (UINT64_C(1) << lane) - 1) return false;
    }
    return lane_function != NULL;
}

// The votes that a value counts in the lanes below its own, or NULL.
static LLVMValueRef counted_votes(const struct widener *widener, LLVMValueRef count) {
    LLVMValueRef both = g_str_has_prefix(ir_callee_name(count), "llvm.ctpop.") ? LLVMGetOperand(count, 0) : NULL;
    if (ir_is(both, LLVMZExt)) both = LLVMGetOperand(both, 0);
    if (!ir_is(both, LLVMAnd) || LLVMGetIntTypeWidth(LLVMTypeOf(both)) > 64) return NULL;
    for (unsigned k = 0; k < 2; k++)
        if (is_uniform(widener->shapes, LLVMGetOperand(both, k)) &&
            is_mask_of_lower_lanes(widener, LLVMGetOperand(both, !k)))
            return LLVMGetOperand(both, k);
    return NULL;
}

// The only operand that varies, if the result goes up with it.
static LLVMValueRef varying_operand(const struct widener *widener, LLVMValueRef link) {
    bool converts =
        ir_is(link, LLVMZExt) || ir_is(link, LLVMSExt) || (ir_is(link, LLVMTrunc) && LLVMTypeOf(link) == ir_int(32));
    if (!converts && !ir_is(link, LLVMAdd) && !ir_is(link, LLVMGetElementPtr)) return NULL;
    LLVMValueRef found = NULL;
    ir_foreach_operand(k, link) {
        if (is_uniform(widener->shapes, LLVMGetOperand(link, k))) continue;
        if (found) return NULL;
        found = LLVMGetOperand(link, k);
    }
    return found;
}

// With only one sum that is extended, a wrap between the first lane and the last shows in the distance between them.
static bool trace_address(const struct widener *widener, LLVMValueRef pointer, struct packing *packing) {
    unsigned extensions = 0;
    for (LLVMValueRef link = pointer; link && packing->chain->len < LONGEST_ADDRESS;
         link = varying_operand(widener, link)) {
        list_add(packing->chain, link);
        packing->votes = counted_votes(widener, link);
        if (packing->votes) return extensions < 2;
        extensions += (ir_is(link, LLVMZExt) || ir_is(link, LLVMSExt)) && !ir_is(LLVMGetOperand(link, 0), LLVMCall);
    }
    return false;
}

static LLVMValueRef address_at(const struct widener *widener, const struct packing *packing, LLVMValueRef rank) {
    GPtrArray *chain = packing->chain;
    LLVMValueRef value = LLVMBuildIntCast2(widener->builder, rank, LLVMTypeOf(list_last(chain)), false, "");
    for (unsigned at = chain->len - 1; at--;) {
        LLVMValueRef link = chain->pdata[at];
        g_autofree LLVMValueRef *operands = g_new0(LLVMValueRef, LLVMGetNumOperands(link) + 2);
        ir_foreach_operand(k, link)
            operands[k] =
                LLVMGetOperand(link, k) == chain->pdata[at + 1] ? value : scalar_of(widener, LLVMGetOperand(link, k));
        value = rebuild(widener->builder, link, operands, LLVMTypeOf(link));
    }
    return value;
}

static LLVMValueRef count_bits(LLVMBuilderRef builder, LLVMValueRef bits) {
    return ir_call_intrinsic(builder, "llvm.ctpop", IR_TYPES(ir_int(64)), IR_VALUES(bits));
}

// For each mask of a register's lanes, the 32-bit words of the lanes that are on, first to last.
static LLVMValueRef order_table(LLVMModuleRef module, unsigned lanes) {
    g_autofree char *name = g_strdup_printf(ORDER_TABLE ".%u", lanes);
    if (LLVMGetNamedGlobal(module, name)) return LLVMGetNamedGlobal(module, name);
    char rows[1 << WORDS][WORDS] = {{0}};
    for (unsigned mask = 0; mask < 1U << lanes; mask++)
        for (unsigned word = 0, used = 0; word < WORDS; word++)
            if (mask >> (word * lanes / WORDS) & 1) rows[mask][used++] = (char)word;
    LLVMValueRef contents = LLVMConstStringInContext2(ir_context(), (const char *)rows, (size_t)WORDS << lanes, true);
    LLVMValueRef table = LLVMAddGlobal(module, LLVMTypeOf(contents), name);
    LLVMSetInitializer(table, contents);
    LLVMSetGlobalConstant(table, true);
    LLVMSetLinkage(table, LLVMPrivateLinkage);
    LLVMSetAlignment(table, WORDS);
    return table;
}

static LLVMValueRef pack_register(const struct widener *widener, LLVMValueRef values, LLVMValueRef bits) {
    LLVMBuilderRef builder = widener->builder;
    LLVMTypeRef type = LLVMTypeOf(values), words = LLVMVectorType(ir_int(32), WORDS);
    unsigned lanes = LLVMGetVectorSize(type);
    if (widener->options->isa->has_mask_registers) {
        LLVMValueRef mask = LLVMBuildBitCast(builder, LLVMBuildTrunc(builder, bits, ir_int(lanes), ""),
                                             LLVMVectorType(ir_int(1), lanes), "");
        return ir_call_intrinsic(builder, "llvm.experimental.vector.compress", IR_TYPES(type),
                                 IR_VALUES(values, mask, LLVMGetPoison(type)));
    }
    LLVMValueRef row = ir_advance(builder, order_table(ir_current_module(builder), lanes),
                                  LLVMBuildMul(builder, bits, ir_i64(WORDS), ""));
    LLVMValueRef order =
        LLVMBuildZExt(builder, ir_load(builder, LLVMVectorType(ir_int(8), WORDS), row, WORDS), words, "");
    return LLVMBuildBitCast(builder, build_permute(builder, LLVMBuildBitCast(builder, values, words, ""), order), type,
                            "");
}

static void store_first_lanes(LLVMBuilderRef builder, LLVMValueRef values, LLVMValueRef pointer, LLVMValueRef count) {
    unsigned lanes = LLVMGetVectorSize(LLVMTypeOf(values));
    LLVMValueRef bits = LLVMBuildTrunc(builder, bits_below(builder, count, lanes), ir_int(lanes), "");
    LLVMValueRef mask = LLVMBuildBitCast(builder, bits, LLVMVectorType(ir_int(1), lanes), "");
    LLVMValueRef call = ir_call_intrinsic(builder, "llvm.masked.store", IR_TYPES(LLVMTypeOf(values), ir_pointer()),
                                          IR_VALUES(values, pointer, mask));
    LLVMAddCallSiteAttribute(call, 2, ir_attribute("align", 1));
}

// Without masks, each register overwrites what the one before left unused, and the last goes on past the end.
static void pack_into(const struct widener *widener, const struct packing *packing, LLVMValueRef bits,
                      LLVMValueRef to) {
    LLVMBuilderRef builder = widener->builder;
    for (unsigned first = 0; first < widener->width; first += packing->lanes) {
        LLVMValueRef own = LLVMBuildAnd(builder, LLVMBuildLShr(builder, bits, ir_i64(first), ""),
                                        ir_i64((1 << packing->lanes) - 1), "");
        LLVMValueRef packed =
            pack_register(widener, build_slice(builder, packing->values, first, 1, packing->lanes), own);
        if (widener->options->isa->has_mask_registers) store_first_lanes(builder, packed, to, count_bits(builder, own));
        else ir_store(builder, packed, to, 1);
        to = step_from(builder, to, packing->bytes, count_bits(builder, own));
    }
}

// The last copies overlap, so that none passes the end and none needs a mask.
static void copy_out(struct widener *widener, const struct packing *packing, LLVMValueRef from, LLVMValueRef to,
                     LLVMValueRef count) {
    LLVMBuilderRef builder = widener->builder;
    LLVMTypeRef type = LLVMVectorType(ir_int(8 * packing->bytes), packing->lanes);
    struct fork fork = fork_begin(widener, LLVMBuildICmp(builder, LLVMIntUGE, count, ir_i64(packing->lanes), ""));
    LLVMValueRef last = LLVMBuildSub(builder, count, ir_i64(packing->lanes), "");
    for (unsigned first = 0; first < widener->width; first += packing->lanes) {
        LLVMValueRef at = ir_call_intrinsic(builder, "llvm.umin", IR_TYPES(ir_int(64)), IR_VALUES(last, ir_i64(first)));
        LLVMValueRef part = ir_load(builder, type, step_from(builder, from, packing->bytes, at), 1);
        ir_store(builder, part, step_from(builder, to, packing->bytes, at), 1);
    }
    fork_otherwise(widener, &fork, NULL);
    store_first_lanes(builder, ir_load(builder, type, from, 1), to, count);
    fork_end(widener, &fork, NULL);
}

// Whether the votes are the lanes that are on is tested at run time.
bool widen_packing_store(struct widener *widener, LLVMValueRef old) {
    LLVMBuilderRef builder = widener->builder;
    const struct isa *isa = widener->options->isa;
    LLVMValueRef value = LLVMGetOperand(old, 0);
    g_autoptr(GPtrArray) chain = list_new();
    unsigned bytes = (unsigned)ir_accessed_bytes(old);
    struct packing packing = {.chain = chain, .bytes = bytes, .lanes = MIN(isa->vector_bytes / bytes, widener->width)};
    if (!isa->has_gathers || bytes < WORD_BYTES || ir_has_kind(value, LLVMPointerTypeKind) ||
        packing.lanes * bytes < WORDS * WORD_BYTES || !trace_address(widener, LLVMGetOperand(old, 1), &packing))
        return false;
    packing.values = LLVMBuildFreeze(builder, vector_of(widener, value), "");
    LLVMValueRef bits = bits_of(builder, mask_vector(widener)), count = count_bits(builder, bits);
    LLVMValueRef votes = LLVMBuildZExtOrBitCast(builder, scalar_of(widener, packing.votes), ir_int(64), "");
    LLVMValueRef first = address_at(widener, &packing, ir_i64(0)), last = LLVMBuildSub(builder, count, ir_i64(1), "");
    LLVMValueRef is_in_order = LLVMBuildICmp(builder, LLVMIntEQ, address_at(widener, &packing, last),
                                             step_from(builder, first, bytes, last), "");
    struct fork fork =
        fork_begin(widener, LLVMBuildAnd(builder, LLVMBuildICmp(builder, LLVMIntEQ, votes, bits, ""), is_in_order, ""));
    LLVMValueRef scratch = isa->has_mask_registers ? first : scratch_slot(widener, 0, bytes);
    pack_into(widener, &packing, bits, scratch);
    if (scratch != first) copy_out(widener, &packing, scratch, first, count);
    fork_otherwise(widener, &fork, NULL);
    fork_end(widener, &fork, widen_serially(widener, old));
    return true;
}
