#include "targets/cpu/vector_loop.h"

#include "targets/cpu/expressions.h"
#include "targets/cpu/lanes.h"
#include "targets/cpu/recompute.h"
#include "targets/cpu/widener.h"

enum { DEEPEST_EXPRESSION = 10, SPARE_REGISTERS = 8, SPARE_AVX512_REGISTERS = 24, AVX512_BYTES = 64 };

static bool is_same(const struct vector_loop *loop, LLVMValueRef value, unsigned depth) {
    if (!LLVMIsAInstruction(value) || !set_has(loop->holds, LLVMGetInstructionParent(value))) return true;
    if (!depth || !(is_arithmetic(value) || ir_is_division(value) || can_recompute(value))) return false;
    ir_foreach_operand(k, value)
        if (!is_same(loop, LLVMGetOperand(value, k), depth - 1)) return false;
    return true;
}

bool is_same_for_all_vectors(const struct vector_loop *loop, LLVMValueRef value) {
    return is_same(loop, value, DEEPEST_EXPRESSION);
}

// Every vector reads the same rows of a shared tile. LLVM would load them all before the loop, and for lack of
// registers copy them to the stack. It does not move a volatile load.
static void pin_common_loads(const struct vector_loop *loop) {
    g_autoptr(GPtrArray) loads = list_new();
    uint64_t bytes = 0;
    each(LLVMBasicBlockRef, block, loop->blocks)
        ir_foreach_instruction(load, block) {
            if (!ir_is(load, LLVMLoad) || ir_base_pointer(LLVMGetOperand(load, 0)) != loop->shared ||
                !ir_has_kind(load, LLVMVectorTypeKind) || !is_same_for_all_vectors(loop, LLVMGetOperand(load, 0)))
                continue;
            list_add(loads, load);
            bytes += ir_accessed_bytes(load);
        }
    uint64_t register_bytes = loop->widening->isa->vector_bytes;
    if (bytes > register_bytes * (register_bytes < AVX512_BYTES ? SPARE_REGISTERS : SPARE_AVX512_REGISTERS))
        each(LLVMValueRef, load, loads) LLVMSetVolatile(load, true);
}

void improve_vector_loop(struct vector_loop loop) {
    g_autoptr(GPtrArray) blocks = loop.blocks = list_new();
    g_autoptr(GHashTable) holds = loop.holds = map_new();
    list_add(blocks, loop.counted.body);
    set_add(holds, loop.counted.body);
    each(LLVMBasicBlockRef, block, blocks) {
        LLVMValueRef terminator = LLVMGetBasicBlockTerminator(block);
        ir_foreach_successor(k, terminator)
            if (block != loop.latch && set_add(holds, LLVMGetSuccessor(terminator, k)))
                list_add(blocks, LLVMGetSuccessor(terminator, k));
    }
    loop.shared = LLVMGetParam(LLVMGetBasicBlockParent(loop.latch), PARAMETER_SHARED);
    transpose_tiles(&loop);
    stop_at_idle_vector(&loop);
    set_unrolling(LLVMGetBasicBlockTerminator(loop.latch), 0);
    pin_common_loads(&loop);
}
