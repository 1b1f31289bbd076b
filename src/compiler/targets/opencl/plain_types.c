#include "targets/opencl/plain_types.h"

#include "diagnostics.h"
#include "ir/build.h"
#include "ir/cfg.h"
#include "ir/edit.h"

#include "targets/opencl/limbs.h"

#define BUILD(operation, ...) LLVMBuild##operation(reducer->on.builder, __VA_ARGS__, "")

struct reducer {
    struct limb_builder on;
    LLVMTargetDataRef layout;
    GHashTable *limbs; // of each instruction that has been replaced
};

bool is_plain_type(LLVMTypeRef type) {
    LLVMTypeKind kind = LLVMGetTypeKind(type);
    if (kind != LLVMIntegerTypeKind)
        return kind == LLVMVoidTypeKind || kind == LLVMPointerTypeKind || kind == LLVMHalfTypeKind ||
               kind == LLVMFloatTypeKind || kind == LLVMDoubleTypeKind || kind == LLVMLabelTypeKind;
    unsigned bits = LLVMGetIntTypeWidth(type);
    return bits == 1 || bits == 8 || bits == 16 || bits == 32 || bits == 64;
}

static unsigned bits_in(const struct reducer *reducer, LLVMTypeRef type) {
    return (unsigned)LLVMSizeOfTypeInBits(reducer->layout, type);
}

// Gives the place of a member's first bit, and leaves its type.
static uint64_t enter_member(const struct reducer *reducer, LLVMTypeRef *type, unsigned k) {
    LLVMTypeRef whole = *type;
    bool is_struct = LLVMGetTypeKind(whole) == LLVMStructTypeKind;
    *type = is_struct ? LLVMStructGetTypeAtIndex(whole, k) : LLVMGetElementType(whole);
    if (is_struct) return 8 * LLVMOffsetOfElement(reducer->layout, whole, k);
    if (LLVMGetTypeKind(whole) == LLVMVectorTypeKind) return (uint64_t)k * bits_in(reducer, *type);
    return 8ULL * k * LLVMABISizeOfType(reducer->layout, *type);
}

static struct limbs *field_of(const struct reducer *reducer, const struct limbs *whole, LLVMValueRef place,
                              unsigned bits) {
    return resize_limbs(&reducer->on, shift_limbs(&reducer->on, LLVMLShr, whole, place), bits, false);
}

static struct limbs *flip_at(const struct reducer *reducer, const struct limbs *whole, LLVMValueRef place,
                             const struct limbs *part, LLVMOpcode opcode) {
    const struct limb_builder *on = &reducer->on;
    return combine_limbs(on, opcode, whole,
                         shift_limbs(on, LLVMShl, resize_limbs(on, part, whole->bits, false), place));
}

// Masks, and does not subtract the old bits: they may be undefined.
static struct limbs *with_field(const struct reducer *reducer, const struct limbs *whole, LLVMValueRef place,
                                const struct limbs *part) {
    struct limbs *one = new_limbs(&reducer->on, 1);
    one->words[0] = ir_i64(1);
    struct limbs *all = resize_limbs(&reducer->on, one, whole->bits, true);
    struct limbs *others = flip_at(reducer, all, place, resize_limbs(&reducer->on, one, part->bits, true), LLVMXor);
    return flip_at(reducer, combine_limbs(&reducer->on, LLVMAnd, whole, others), place, part, LLVMOr);
}

static struct limbs *limbs_of(const struct reducer *reducer, LLVMValueRef value) {
    if (map_get(reducer->limbs, value)) return map_get(reducer->limbs, value);
    LLVMTypeRef type = LLVMTypeOf(value);
    LLVMTypeKind kind = LLVMGetTypeKind(type);
    struct limbs *limbs = new_limbs(&reducer->on, bits_in(reducer, type));
    if (!LLVMIsAConstant(value) && !is_plain_type(type))
        internal_error("no words hold %s", LLVMPrintValueToString(value));
    if (LLVMIsUndef(value) || LLVMIsNull(value)) return limbs;
    if (kind == LLVMStructTypeKind || kind == LLVMArrayTypeKind || kind == LLVMVectorTypeKind) {
        LLVMValueRef member;
        for (unsigned k = 0; (member = LLVMGetAggregateElement(value, k)); k++) {
            LLVMTypeRef inner = type;
            LLVMValueRef place = ir_i64((int64_t)enter_member(reducer, &inner, k));
            limbs = flip_at(reducer, limbs, place, limbs_of(reducer, member), LLVMOr);
        }
        return limbs;
    }
    LLVMTypeRef integer = ir_int(limbs->bits);
    value = kind == LLVMPointerTypeKind ? BUILD(PtrToInt, value, integer) : BUILD(BitCast, value, integer);
    for (unsigned k = 0; k < limbs->count; k++)
        limbs->words[k] =
            BUILD(IntCast2, k ? BUILD(LShr, value, ir_constant(integer, 64L * k)) : value, ir_int(64), false);
    return limbs;
}

static LLVMValueRef plain_value(const struct reducer *reducer, const struct limbs *limbs, LLVMTypeRef type) {
    if (LLVMGetTypeKind(type) == LLVMPointerTypeKind) return BUILD(IntToPtr, limbs->words[0], type);
    return BUILD(BitCast, BUILD(Trunc, limbs->words[0], ir_int(bits_in(reducer, type))), type);
}

// Goes through memory in the widest pieces that fit. Stores if it is given a value.
static struct limbs *access_memory(const struct reducer *reducer, LLVMValueRef access, const struct limbs *stored) {
    unsigned bits = stored ? stored->bits : bits_in(reducer, LLVMTypeOf(access)), bytes = (bits + 7) / 8;
    struct limbs *loaded = new_limbs(&reducer->on, 8 * bytes);
    for (unsigned at = 0, size = 8; at < bytes; at += size) {
        while (at + size > bytes) size /= 2;
        LLVMValueRef pointer = ir_offset(reducer->on.builder, ir_accessed_pointer(access), at), piece;
        LLVMValueRef shift = ir_i64(at % 8 * 8L), *word = &loaded->words[at / 8];
        unsigned alignment = MIN(size, LLVMGetAlignment(access));
        if (stored) {
            piece = BUILD(Trunc, at % 8 ? BUILD(LShr, stored->words[at / 8], shift) : stored->words[at / 8],
                          ir_int(8 * size));
            piece = ir_store(reducer->on.builder, piece, pointer, alignment);
        } else {
            piece = ir_load(reducer->on.builder, ir_int(8 * size), pointer, alignment);
            LLVMValueRef wide = BUILD(ZExt, piece, ir_int(64));
            *word = at % 8 ? BUILD(Or, *word, BUILD(Shl, wide, shift)) : wide;
        }
        LLVMSetVolatile(piece, LLVMGetVolatile(access));
    }
    return resize_limbs(&reducer->on, loaded, bits, false);
}

static LLVMValueRef place_of_member(const struct reducer *reducer, LLVMValueRef instruction) {
    LLVMTypeRef type = LLVMTypeOf(LLVMGetOperand(instruction, 0));
    if (LLVMGetTypeKind(type) == LLVMVectorTypeKind) {
        LLVMValueRef index = LLVMGetOperand(instruction, (unsigned)LLVMGetNumOperands(instruction) - 1);
        return BUILD(Mul, limbs_of(reducer, index)->words[0], ir_i64((int64_t)enter_member(reducer, &type, 1)));
    }
    uint64_t place = 0;
    for (unsigned k = 0; k < LLVMGetNumIndices(instruction); k++)
        place += enter_member(reducer, &type, LLVMGetIndices(instruction)[k]);
    return ir_i64((int64_t)place);
}

static struct limbs *convert(const struct reducer *reducer, LLVMValueRef cast, const struct limbs *from,
                             unsigned bits) {
    LLVMOpcode opcode = LLVMGetInstructionOpcode(cast);
    LLVMValueRef operand = LLVMGetOperand(cast, 0);
    if (opcode == LLVMSIToFP || opcode == LLVMUIToFP) {
        if (from->count > 1 || !is_plain_type(LLVMTypeOf(cast))) return NULL;
        LLVMValueRef word = resize_limbs(&reducer->on, from, 64, opcode == LLVMSIToFP)->words[0];
        return limbs_of(reducer, BUILD(Cast, opcode, word, LLVMTypeOf(cast)));
    }
    if (opcode == LLVMFPToSI || opcode == LLVMFPToUI) {
        if (bits > 64 || !is_plain_type(LLVMTypeOf(operand))) return NULL;
        from = limbs_of(reducer, BUILD(Cast, opcode, operand, ir_int(64)));
    }
    return opcode == LLVMFPExt || opcode == LLVMFPTrunc ? NULL
                                                        : resize_limbs(&reducer->on, from, bits, opcode == LLVMSExt);
}

static struct limbs *reduce(const struct reducer *reducer, LLVMValueRef instruction) {
    const struct limb_builder *on = &reducer->on;
    LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
    if (LLVMIsAtomic(instruction) || opcode == LLVMCall || opcode == LLVMRet) return NULL;
    if (opcode == LLVMLoad) return access_memory(reducer, instruction, NULL);
    if (opcode == LLVMStore)
        return access_memory(reducer, instruction, limbs_of(reducer, LLVMGetOperand(instruction, 0)));
    unsigned bits = bits_in(reducer, LLVMTypeOf(instruction));
    struct limbs *result = new_limbs(on, bits), *parts[3];
    if (opcode == LLVMPHI) {
        for (unsigned k = 0; k < result->count; k++) result->words[k] = BUILD(Phi, ir_int(64));
        return result;
    }
    for (int k = 0; k < 3; k++)
        parts[k] =
            k < LLVMGetNumOperands(instruction) ? limbs_of(reducer, LLVMGetOperand(instruction, (unsigned)k)) : result;
    if (opcode == LLVMFreeze || opcode == LLVMBitCast) return parts[0];
    if (opcode == LLVMExtractValue || opcode == LLVMExtractElement)
        return field_of(reducer, parts[0], place_of_member(reducer, instruction), bits);
    if (opcode == LLVMInsertValue || opcode == LLVMInsertElement)
        return with_field(reducer, parts[0], place_of_member(reducer, instruction), parts[1]);
    if (ir_has_kind(LLVMGetOperand(instruction, 0), LLVMVectorTypeKind)) return NULL;
    if (opcode == LLVMSelect) {
        for (unsigned k = 0; k < result->count; k++)
            result->words[k] = BUILD(Select, LLVMGetOperand(instruction, 0), parts[1]->words[k], parts[2]->words[k]);
        return result;
    }
    if (LLVMIsACastInst(instruction)) return convert(reducer, instruction, parts[0], bits);
    if (!ir_has_kind(LLVMGetOperand(instruction, 0), LLVMIntegerTypeKind)) return NULL;
    if (opcode == LLVMICmp)
        return limbs_of(reducer, compare_limbs(on, LLVMGetICmpPredicate(instruction), parts[0], parts[1]));
    return LLVMIsABinaryOperator(instruction) ? combine_limbs(on, opcode, parts[0], parts[1]) : NULL;
}

// In SPIR-V a truth value is no number, and has no place in memory.
static bool is_plain(LLVMValueRef instruction) {
    LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
    LLVMValueRef exchange = opcode == LLVMExtractValue ? LLVMGetOperand(instruction, 0) : instruction;
    if (ir_is(exchange, LLVMAtomicCmpXchg)) return is_plain_type(LLVMTypeOf(LLVMGetOperand(exchange, 1)));
    bool is_logic = opcode == LLVMAnd || opcode == LLVMOr || opcode == LLVMXor || opcode == LLVMSelect ||
                    opcode == LLVMPHI || opcode == LLVMFreeze || opcode == LLVMCall || opcode == LLVMTrunc;
    bool takes_truth = is_logic || opcode == LLVMZExt || opcode == LLVMSExt || LLVMIsATerminatorInst(instruction);
    ir_foreach_operand(k, instruction) {
        LLVMTypeRef type = LLVMTypeOf(LLVMGetOperand(instruction, k));
        if (!is_plain_type(type) || (type == ir_int(1) && !takes_truth)) return false;
    }
    if (LLVMTypeOf(instruction) == ir_int(1)) return is_logic || opcode == LLVMICmp || opcode == LLVMFCmp;
    return is_plain_type(LLVMTypeOf(instruction));
}

// An exchange has succeeded if it found what it expected.
static void separate_results(LLVMValueRef exchange) {
    g_auto(LLVMBuilderRef) builder = ir_builder_before(LLVMGetNextInstruction(exchange));
    LLVMValueRef old = LLVMBuildExtractValue(builder, exchange, 0, "");
    LLVMValueRef succeeded = LLVMBuildICmp(builder, LLVMIntEQ, old, LLVMGetOperand(exchange, 1), "");
    LLVMValueRef both = LLVMBuildInsertValue(builder, LLVMGetPoison(LLVMTypeOf(exchange)), old, 0, "");
    both = LLVMBuildInsertValue(builder, both, succeeded, 1, "");
    LLVMReplaceAllUsesWith(exchange, both);
    LLVMSetOperand(old, 0, exchange);
    g_autoptr(GPtrArray) users = ir_users(both);
    each(LLVMValueRef, user, users)
        if (ir_is(user, LLVMExtractValue)) ir_replace(user, *LLVMGetIndices(user) ? succeeded : old);
}

static void connect_phi(const struct reducer *reducer, LLVMValueRef phi) {
    const struct limbs *merged = map_get(reducer->limbs, phi);
    for (unsigned k = 0; k < LLVMCountIncoming(phi); k++) {
        LLVMBasicBlockRef from = LLVMGetIncomingBlock(phi, k);
        LLVMPositionBuilderBefore(reducer->on.builder, LLVMGetBasicBlockTerminator(from));
        const struct limbs *value = limbs_of(reducer, LLVMGetIncomingValue(phi, k));
        for (unsigned word = 0; word < merged->count; word++)
            ir_add_incoming(merged->words[word], value->words[word], from);
    }
}

LLVMValueRef reduce_to_plain_types(LLVMValueRef function) {
    g_autoptr(GPtrArray) exchanges = list_new();
    ir_foreach_in_function(instruction, function)
        if (ir_is(instruction, LLVMAtomicCmpXchg)) list_add(exchanges, instruction);
    each(LLVMValueRef, exchange, exchanges) separate_results(exchange);
    g_autoptr(Cfg) cfg = cfg_new(function);
    g_autoptr(GPtrArray) odd = list_new();
    each(struct cfg_block *, block, cfg->blocks)
        ir_foreach_instruction(instruction, block->block)
            if (!is_plain(instruction)) list_add(odd, instruction);

    g_auto(LLVMBuilderRef) builder = ir_builder();
    g_autoptr(GPtrArray) made = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) limbs = map_new();
    struct reducer reducer = {{builder, made}, LLVMGetModuleDataLayout(LLVMGetGlobalParent(function)), limbs};
    each(LLVMValueRef, instruction, odd) {
        LLVMPositionBuilderBefore(builder, instruction);
        struct limbs *result = reduce(&reducer, instruction);
        if (!result) return instruction;
        if (!is_plain_type(LLVMTypeOf(instruction))) map_put(limbs, instruction, result);
        else if (LLVMGetFirstUse(instruction))
            LLVMReplaceAllUsesWith(instruction, plain_value(&reducer, result, LLVMTypeOf(instruction)));
    }
    each(LLVMValueRef, instruction, odd)
        if (ir_is(instruction, LLVMPHI)) connect_phi(&reducer, instruction);
    each(LLVMValueRef, instruction, odd)
        ir_replace(instruction, ir_is(instruction, LLVMStore) ? NULL : LLVMGetPoison(LLVMTypeOf(instruction)));
    return NULL;
}
