// The shape of one instruction's result, from those of its operands.
#pragma once

#include "targets/cpu/shapes.h"

// What must be tested, in each group of lanes, before the result can be taken as affine.
enum shape_test {
    TEST_SIGNED_ORDER = 1,   // operand 0 does not wrap between the first lane and the last, as a signed number
    TEST_UNSIGNED_ORDER = 2, // nor as an unsigned one
    TEST_ENDS = 4,           // the result in the last lane is what the stride predicts
    TEST_DIVISOR = 8,        // the divisor is not -1, which could trap for the base of lanes that are off
    TEST_CHOICE = 16,        // operand 0 is the same truth value in every lane, and chooses something with the stride
};

struct shape_verdict {
    struct shape shape;
    unsigned tests;
};

struct shape_verdict shape_rule(const Shapes *shapes, LLVMValueRef instruction);

// Whether lanes differ only in bits that are 0 in the base, so that nothing carries or wraps between them.
bool shape_is_packed(const Shapes *shapes, struct shape shape, LLVMValueRef value);

// Whether a type is an integer, a floating-point number or a pointer.
bool is_simple_type(LLVMTypeRef type);
// Whether a load or store is neither volatile nor atomic.
bool is_plain_access(LLVMValueRef instruction);
// Whether a vector of what it loads or stores lies in memory as an array does.
bool packs_like_array(LLVMValueRef access);
// The distance between two lanes' copies of a private variable.
uint64_t private_stride(LLVMValueRef alloca);
