#include "targets/cpu/shapes.h"

#include "targets/cpu/shape_rules.h"

struct shape shape_of(const Shapes *shapes, LLVMValueRef value) {
    int64_t constant;
    if (ir_is_integer(value, &constant))
        return (struct shape){SHAPE_AFFINE, .zeros = constant ? (unsigned)__builtin_ctzll((uint64_t)constant) : 64};
    if (!LLVMIsAInstruction(value) || shapes->lanes.width == 1) return (struct shape){.kind = SHAPE_AFFINE};
    const struct shape *shape = map_get(shapes->by_value, value);
    return shape ? *shape : (struct shape){.kind = SHAPE_UNKNOWN};
}

struct shape shape_meet(struct shape a, struct shape b) {
    if (a.kind == SHAPE_UNKNOWN) return b;
    if (b.kind == SHAPE_UNKNOWN) return a;
    if (a.kind == SHAPE_VARYING || b.kind == SHAPE_VARYING || a.stride != b.stride)
        return (struct shape){.kind = SHAPE_VARYING};
    // A value with one base gets a base for each group by adding the stride.
    unsigned zeros = a.is_grouped != b.is_grouped && a.stride ? 0 : MIN(a.zeros, b.zeros);
    return (struct shape){SHAPE_AFFINE, a.stride, zeros, a.is_grouped || b.is_grouped, a.is_guarded || b.is_guarded};
}

bool phi_blends(const Shapes *shapes, LLVMValueRef phi) {
    const struct node *node = block_node(shapes->regions, LLVMGetInstructionParent(phi));
    if (!node->is_join) return false;
    LLVMValueRef only = NULL;
    for (unsigned k = 0; k < LLVMCountIncoming(phi); k++) {
        LLVMValueRef value = LLVMGetIncomingValue(phi, k);
        if (LLVMIsUndef(value)) continue;
        if ((only && only != value) ||
            leaves_divergent_loop(shapes->regions, LLVMGetIncomingBlock(phi, k), node->region))
            return true;
        only = value;
    }
    return false;
}

static struct shape shape_of_phi(const Shapes *shapes, LLVMValueRef phi) {
    struct shape shape = {.kind = phi_blends(shapes, phi) ? SHAPE_VARYING : SHAPE_UNKNOWN};
    for (unsigned k = 0; k < LLVMCountIncoming(phi); k++)
        if (!LLVMIsUndef(LLVMGetIncomingValue(phi, k)))
            shape = shape_meet(shape, shape_of(shapes, LLVMGetIncomingValue(phi, k)));
    return shape;
}

static bool weaken(Shapes *shapes, LLVMValueRef value, struct shape found) {
    struct shape old = shape_of(shapes, value), shape = shape_meet(old, found);
    if (shape.kind == old.kind && shape.zeros == old.zeros && shape.is_grouped == old.is_grouped &&
        shape.is_guarded == old.is_guarded)
        return false;
    map_put(shapes->by_value, value, g_memdup2(&shape, sizeof shape));
    return true;
}

static bool visit_branch(const Shapes *shapes, LLVMValueRef branch) {
    if (!ir_is(branch, LLVMBr) || !LLVMIsConditional(branch)) return false;
    struct node *node = block_node(shapes->regions, LLVMGetInstructionParent(branch));
    struct shape condition = shape_of(shapes, LLVMGetCondition(branch));
    if (node->diverges || condition.kind == SHAPE_UNKNOWN || shape_is_uniform(condition)) return false;
    mark_divergent(node);
    return true;
}

static bool sweep(Shapes *shapes) {
    bool changed = false;
    each(struct cfg_block *, block, shapes->regions->cfg->blocks)
        ir_foreach_instruction(instruction, block->block) {
            if (LLVMIsATerminatorInst(instruction)) changed |= visit_branch(shapes, instruction);
            else if (ir_is(instruction, LLVMPHI))
                changed |= weaken(shapes, instruction, shape_of_phi(shapes, instruction));
            else changed |= weaken(shapes, instruction, shape_rule(shapes, instruction).shape);
        }
    return changed;
}

// A phi of nothing but undefined values may as well be uniform.
static bool settle_unknown_phi(Shapes *shapes) {
    each(struct cfg_block *, block, shapes->regions->cfg->blocks)
        ir_foreach_phi(phi, block->block)
            if (shape_of(shapes, phi).kind == SHAPE_UNKNOWN)
                return weaken(shapes, phi, (struct shape){.kind = SHAPE_AFFINE});
    return false;
}

Shapes *shapes_new(LLVMValueRef function, struct lanes lanes) {
    Shapes *shapes = g_new(Shapes, 1);
    *shapes = (Shapes){lanes, regions_new(function), map_new_owning(g_free)};
    while (lanes.width > 1 && (sweep(shapes) || settle_unknown_phi(shapes))) continue;
    return shapes;
}

void shapes_free(Shapes *shapes) {
    regions_free(shapes->regions);
    g_hash_table_unref(shapes->by_value);
    g_free(shapes);
}
