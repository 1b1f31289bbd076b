// Arithmetic on an integer of any width, as words of 64 bits.
#pragma once

#include "ir/ir.h"

// The least significant word comes first. In the last, the bits beyond the width are 0.
struct limbs {
    unsigned bits, count;
    LLVMValueRef words[];
};

struct limb_builder {
    LLVMBuilderRef builder;
    GPtrArray *made; // owns every struct limbs
};

// All zero.
struct limbs *new_limbs(const struct limb_builder *on, unsigned bits);
struct limbs *resize_limbs(const struct limb_builder *on, const struct limbs *value, unsigned bits, bool is_signed);
// Any binary operator on integers, but a division of over 64 bits. A shift takes the first word of `b`.
struct limbs *combine_limbs(const struct limb_builder *on, LLVMOpcode opcode, const struct limbs *a,
                            const struct limbs *b);
struct limbs *shift_limbs(const struct limb_builder *on, LLVMOpcode opcode, const struct limbs *value, LLVMValueRef n);
LLVMValueRef compare_limbs(const struct limb_builder *on, LLVMIntPredicate predicate, const struct limbs *a,
                           const struct limbs *b);
