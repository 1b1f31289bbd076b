// The forms of a value in the new function: scalar, bases or vector.
#include "targets/cpu/widener.h"

#include "ir/edit.h"

unsigned member_count(LLVMTypeRef type) {
    switch (LLVMGetTypeKind(type)) {
    case LLVMStructTypeKind: return LLVMCountStructElementTypes(type);
    case LLVMArrayTypeKind: return (unsigned)LLVMGetArrayLength2(type);
    default: return LLVMGetVectorSize(type);
    }
}

LLVMTypeRef member_type(LLVMTypeRef type, unsigned k) {
    return LLVMGetTypeKind(type) == LLVMStructTypeKind ? LLVMStructGetTypeAtIndex(type, k) : LLVMGetElementType(type);
}

LLVMValueRef build_member(LLVMBuilderRef builder, LLVMValueRef whole, unsigned k) {
    return ir_has_kind(whole, LLVMVectorTypeKind) ? LLVMBuildExtractElement(builder, whole, ir_i32(k), "")
                                                  : LLVMBuildExtractValue(builder, whole, k, "");
}

LLVMValueRef build_with_member(LLVMBuilderRef builder, LLVMValueRef whole, LLVMValueRef member, unsigned k) {
    return ir_has_kind(whole, LLVMVectorTypeKind) ? LLVMBuildInsertElement(builder, whole, member, ir_i32(k), "")
                                                  : LLVMBuildInsertValue(builder, whole, member, k, "");
}

LLVMTypeRef wide_type(const struct widener *widener, LLVMTypeRef type) {
    if (is_simple_type(type)) return LLVMVectorType(type, widener->width);
    g_autoptr(GPtrArray) members = list_new();
    for (unsigned k = 0; k < member_count(type); k++) list_add(members, wide_type(widener, member_type(type, k)));
    return LLVMStructTypeInContext(ir_context(), (LLVMTypeRef *)members->pdata, members->len, false);
}

unsigned piece_count(const struct widener *widener, struct shape shape) {
    return widener->width / shape_span(widener->shapes, shape);
}

LLVMValueRef step_from(LLVMBuilderRef builder, LLVMValueRef base, int64_t stride, LLVMValueRef lanes) {
    if (!stride || LLVMIsNull(lanes)) return base;
    LLVMValueRef distance = LLVMBuildMul(builder, lanes, ir_i64(stride), "");
    if (ir_has_kind(base, LLVMPointerTypeKind)) return ir_advance(builder, base, distance);
    return LLVMBuildAdd(builder, base, LLVMBuildTruncOrBitCast(builder, distance, LLVMTypeOf(base), ""), "");
}

LLVMValueRef base_of(const struct widener *widener, LLVMValueRef old, unsigned piece, unsigned pieces) {
    const struct wide *wide = map_get(widener->values, old);
    if (!wide) return ir_mapped(widener->scalars, old);
    struct shape shape = shape_of(widener->shapes, old);
    if (shape.is_grouped) return wide->bases[piece];
    return step_from(widener->builder, wide->bases[0], shape.stride, ir_i64(piece * (widener->width / pieces)));
}

LLVMValueRef scalar_of(const struct widener *widener, LLVMValueRef old) { return base_of(widener, old, 0, 1); }

LLVMValueRef guard_of(const struct widener *widener, LLVMValueRef old) {
    const struct wide *wide = map_get(widener->values, old);
    return wide ? wide->guard : NULL;
}

static LLVMValueRef splat_members(const struct widener *widener, LLVMValueRef scalar) {
    LLVMTypeRef type = LLVMTypeOf(scalar);
    if (is_simple_type(type)) return build_splat(widener->builder, scalar, widener->width);
    LLVMValueRef whole = LLVMGetPoison(wide_type(widener, type));
    for (unsigned k = 0; k < member_count(type); k++)
        whole = build_with_member(widener->builder, whole,
                                  splat_members(widener, build_member(widener->builder, scalar, k)), k);
    return whole;
}

LLVMValueRef build_run(LLVMBuilderRef builder, LLVMValueRef base, int64_t stride, unsigned count) {
    if (!stride) return build_splat(builder, base, count);
    bool is_pointer = ir_has_kind(base, LLVMPointerTypeKind);
    LLVMValueRef offsets[HD_MAX_WARP_SIZE];
    for (unsigned k = 0; k < count; k++)
        offsets[k] = ir_constant(is_pointer ? ir_int(64) : LLVMTypeOf(base), (int64_t)((uint64_t)stride * k));
    LLVMValueRef steps = LLVMConstVector(offsets, count);
    return is_pointer ? ir_advance(builder, base, steps)
                      : LLVMBuildAdd(builder, build_splat(builder, base, count), steps, "");
}

static LLVMValueRef vector_from_bases(struct widener *widener, LLVMValueRef old) {
    struct shape shape = shape_of(widener->shapes, old);
    if (!is_simple_type(LLVMTypeOf(old)) && !shape.is_grouped) return splat_members(widener, scalar_of(widener, old));
    LLVMValueRef runs[MAX_GROUPS];
    unsigned pieces = piece_count(widener, shape);
    for (unsigned k = 0; k < pieces; k++)
        runs[k] = build_run(widener->builder, base_of(widener, old, k, pieces), shape.stride, widener->width / pieces);
    return build_concatenation(widener->builder, runs, pieces);
}

// A vector division is slow enough to be worth the branch.
static LLVMValueRef vector_of_guarded(struct widener *widener, LLVMValueRef old) {
    if (!ir_is_division(old)) return widen_operation(widener, old);
    struct fork fork = fork_begin(widener, guard_of(widener, old));
    fork_otherwise(widener, &fork, vector_from_bases(widener, old));
    return fork_end(widener, &fork, widen_operation(widener, old));
}

LLVMValueRef vector_of(struct widener *widener, LLVMValueRef old) {
    const struct wide *wide = map_get(widener->values, old);
    if (wide && wide->vector) return wide->vector;
    if (LLVMIsUndef(old)) return LLVMGetUndef(wide_type(widener, LLVMTypeOf(old)));
    LLVMValueRef vector = map_get(widener->built, old);
    if (vector) return vector;
    vector = guard_of(widener, old) ? vector_of_guarded(widener, old) : vector_from_bases(widener, old);
    map_put(widener->built, old, vector);
    return vector;
}
