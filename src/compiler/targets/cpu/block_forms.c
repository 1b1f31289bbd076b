#include "targets/cpu/block_forms.h"

#include "ir/cfg.h"
#include "kernel/primitives.h"
#include "targets/cpu/expressions.h"
#include "targets/cpu/plans.h"

enum {
    SUM_REGISTERS = 8,    // two units, each with a latency of four cycles
    LONGEST_PRODUCT = 24, // the instructions of a loop that waits for its sum
    DEEPEST_INDEX = 6,
};

// The bytes of the floating-point sums that a short loop over shared memory carries; 0 for any other loop.
static uint64_t summed_bytes(const Cfg *cfg, const struct cfg_loop *loop) {
    unsigned count = 0;
    bool reads_shared = false;
    each(struct cfg_block *, block, cfg->blocks)
        if (cfg_loop_holds(loop, block))
            ir_foreach_instruction(instruction, block->block) {
                if (calls_primitive_with(instruction, PRIMITIVE_CONVERGENT)) return 0;
                reads_shared |= ir_is(instruction, LLVMLoad) &&
                                ir_calls(ir_base_pointer(LLVMGetOperand(instruction, 0)), PRIMITIVE_SHARED_MEMORY);
                count++;
            }
    uint64_t bytes = 0;
    ir_foreach_phi(phi, loop->header->block)
        if (ir_has_kind(phi, LLVMFloatTypeKind) || ir_has_kind(phi, LLVMDoubleTypeKind))
            bytes += ir_size_of(ir_module_of(phi), LLVMTypeOf(phi));
    return reads_shared && count <= LONGEST_PRODUCT ? bytes : 0;
}

unsigned width_for_tiles(LLVMValueRef thread, const struct isa *isa) {
    if (ir_function_calls(thread, PRIMITIVE_LANE) || ir_function_calls(thread, PRIMITIVE_WARP_IDX))
        return CPU_WARP_SIZE;
    g_autoptr(Cfg) cfg = cfg_new(thread);
    each(struct cfg_loop *, loop, cfg->loops) {
        uint64_t bytes = summed_bytes(cfg, loop);
        if (bytes && bytes * HD_MAX_WARP_SIZE <= SUM_REGISTERS * (uint64_t)isa->vector_bytes) return HD_MAX_WARP_SIZE;
    }
    return CPU_WARP_SIZE;
}

static bool comes_from(LLVMValueRef value, const char *primitive, unsigned depth) {
    if (ir_calls(value, primitive)) return true;
    if (depth && (is_arithmetic(value) || ir_is(value, LLVMPHI)))
        ir_foreach_operand(k, value)
            if (comes_from(LLVMGetOperand(value, k), primitive, depth - 1)) return true;
    return false;
}

bool wants_short_grid(LLVMValueRef thread) {
    ir_foreach_in_function(division, thread) {
        if ((!ir_is(division, LLVMSDiv) && !ir_is(division, LLVMSRem)) || LLVMTypeOf(division) != ir_int(32)) continue;
        LLVMValueRef index = LLVMGetOperand(division, 0), by = LLVMGetOperand(division, 1);
        int64_t divisor = 0;
        bool by_lanes = ir_is_integer(by, &divisor) ? divisor >= CPU_WARP_SIZE && !(divisor & (divisor - 1))
                                                    : ir_calls(by, PRIMITIVE_WARP_SIZE);
        if (by_lanes && comes_from(index, PRIMITIVE_BLOCK_IDX, DEEPEST_INDEX) &&
            comes_from(index, PRIMITIVE_THREAD_IDX, DEEPEST_INDEX))
            return true;
    }
    return false;
}
