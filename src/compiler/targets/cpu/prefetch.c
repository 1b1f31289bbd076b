#include "targets/cpu/prefetch.h"

#include "ir/cfg.h"
#include "kernel/primitives.h"
#include "targets/cpu/expressions.h"
#include "targets/cpu/widener.h"

enum { DEEPEST_ADDRESS = 10 };
enum { FOR_READING = 0, INTO_EVERY_CACHE = 3, OF_DATA = 1 }; // operands of llvm.prefetch

struct tile_loop {
    const Cfg *cfg;
    const struct cfg_loop *loop;
    GPtrArray *counters, *steps;
};

static bool is_inside(const struct tile_loop *tiles, LLVMValueRef value) {
    const struct cfg_block *block =
        LLVMIsAInstruction(value) ? cfg_find(tiles->cfg, LLVMGetInstructionParent(value)) : NULL;
    return block && cfg_loop_holds(tiles->loop, block);
}

static void find_counters(const struct tile_loop *tiles) {
    ir_foreach_phi(phi, tiles->loop->header->block)
        for (unsigned k = 0; k < LLVMCountIncoming(phi); k++) {
            LLVMValueRef next = LLVMGetIncomingValue(phi, k);
            bool moves_pointer = ir_is(next, LLVMGetElementPtr) && LLVMGetNumOperands(next) == 2;
            if (!ir_is(next, LLVMAdd) && !moves_pointer) continue;
            unsigned side = LLVMGetOperand(next, 0) != phi;
            if (LLVMGetOperand(next, side) == phi && !is_inside(tiles, LLVMGetOperand(next, !side)))
                list_add(tiles->counters, phi), list_add(tiles->steps, next);
        }
}

// Whether an address follows from the counters alone. `moves` is set if it depends on one.
static bool is_predictable(const struct tile_loop *tiles, LLVMValueRef value, unsigned depth, bool *moves) {
    if (list_has(tiles->counters, value)) return *moves = true;
    if (!is_inside(tiles, value)) return true;
    if (!depth || !is_arithmetic(value)) return false;
    ir_foreach_operand(k, value)
        if (!is_predictable(tiles, LLVMGetOperand(value, k), depth - 1, moves)) return false;
    return true;
}

static LLVMValueRef build_next(LLVMBuilderRef builder, const struct tile_loop *tiles, LLVMValueRef value) {
    if (!is_inside(tiles, value)) return value;
    unsigned counter = 0;
    bool is_counter = g_ptr_array_find(tiles->counters, value, &counter);
    LLVMValueRef model = is_counter ? tiles->steps->pdata[counter] : value;
    g_autofree LLVMValueRef *operands = g_new0(LLVMValueRef, LLVMGetNumOperands(model) + 2);
    ir_foreach_operand(k, model)
        operands[k] = is_counter ? LLVMGetOperand(model, k) : build_next(builder, tiles, LLVMGetOperand(model, k));
    return rebuild(builder, model, operands, LLVMTypeOf(model));
}

// The kernel's own memory is in the cache already.
static bool reads_program_memory(LLVMValueRef load) {
    LLVMValueRef base = ir_base_pointer(LLVMGetOperand(load, 0));
    return is_plain_access(load) && (ir_is(base, LLVMLoad) || ir_is(base, LLVMPHI));
}

// Between two barriers, the work on a tile leaves time to spare. Beside the loads, the lines of two tiles would also
// push each other out of the cache if rows are a power of two apart.
static void prefetch_for(const struct tile_loop *tiles, LLVMValueRef load, LLVMValueRef work) {
    bool moves = false;
    if (!is_predictable(tiles, LLVMGetOperand(load, 0), DEEPEST_ADDRESS, &moves) || !moves) return;
    g_auto(LLVMBuilderRef) builder = ir_builder_before(work);
    LLVMValueRef address = build_next(builder, tiles, LLVMGetOperand(load, 0));
    ir_call_intrinsic(builder, "llvm.prefetch", IR_TYPES(ir_pointer()),
                      IR_VALUES(address, ir_i32(FOR_READING), ir_i32(INTO_EVERY_CACHE), ir_i32(OF_DATA)));
}

void prefetch_next_tiles(LLVMValueRef function) {
    g_autoptr(Cfg) cfg = cfg_new(function);
    each(struct cfg_loop *, loop, cfg->loops) {
        g_autoptr(GPtrArray) counters = list_new(), steps = list_new(), loads = list_new(), barriers = list_new();
        struct tile_loop tiles = {cfg, loop, counters, steps};
        each(struct cfg_block *, block, cfg->blocks)
            if (block->loop == loop)
                ir_foreach_instruction(instruction, block->block) {
                    if (ir_calls(instruction, PRIMITIVE_BARRIER)) list_add(barriers, instruction);
                    if (ir_is(instruction, LLVMLoad) && reads_program_memory(instruction)) list_add(loads, instruction);
                }
        if (barriers->len < 2) continue;
        find_counters(&tiles);
        each(LLVMValueRef, load, loads) prefetch_for(&tiles, load, LLVMGetNextInstruction(barriers->pdata[0]));
    }
}
