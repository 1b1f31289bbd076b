#include "ir/long_blocks.h"

#include "ir/edit.h"

unsigned ir_longest_block(LLVMValueRef function) {
    unsigned longest = 0;
    ir_foreach_block(block, function) {
        unsigned length = 0;
        ir_foreach_instruction(instruction, block) length++;
        longest = MAX(longest, length);
    }
    return longest;
}

// Variables stay in the first block, and phis at the start of theirs.
static LLVMValueRef last_fixed(LLVMBasicBlockRef block) {
    LLVMValueRef last = LLVMGetFirstInstruction(block);
    ir_foreach_instruction(instruction, block)
        if (ir_is(instruction, LLVMPHI) || ir_is(instruction, LLVMAlloca)) last = instruction;
    return last;
}

void ir_cut_long_blocks(LLVMValueRef function, unsigned longest) {
    ir_foreach_block(block, function) {
        unsigned length = 0;
        IR_FOREACH(LLVMValueRef, instruction, last_fixed(block), LLVMGetNextInstruction) {
            if (++length <= longest) continue;
            // A block whose address is taken is not merged again.
            LLVMBasicBlockRef head = ir_split_before(instruction);
            if (head != LLVMGetEntryBasicBlock(function)) LLVMBlockAddress(function, head);
            LLVMBlockAddress(function, block);
            length = 0;
        }
    }
}
