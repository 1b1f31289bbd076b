// Loads and stores. A lane that is off never touches memory.
#include "targets/cpu/widener.h"

#include "targets/cpu/store_groups.h"

// Up to this many elements apart, one long load and a shuffle beat a gather.
enum { LARGEST_SHUFFLED_STRIDE = 4 };

enum { SHORTEST_TILE_ROW = 8 };

struct access {
    LLVMValueRef old, pointer;
    LLVMValueRef value; // what a store stores; NULL for a load
    LLVMTypeRef type;
    int64_t bytes;
    struct shape shape; // of the pointer
};

static void report(const struct widener *widener, const struct access *access) {
    struct slow_steps *steps = &widener->options->steps;
    const char *kind = access->value ? "store is a scatter" : "load is a gather";
    if (access->shape.kind != SHAPE_AFFINE)
        note_slow_step(steps, access->old, "%s: its address does not follow the index", kind);
    else
        note_slow_step(steps, access->old, "%s: neighbouring threads are %" G_GINT64_FORMAT " bytes apart", kind,
                       access->shape.stride);
}

static unsigned element_alignment(const struct access *access) {
    return MIN(LLVMGetAlignment(access->old), (unsigned)access->bytes);
}

static LLVMValueRef like_original(LLVMValueRef built, const struct access *access) {
    unsigned kind = ir_metadata_kind("tbaa");
    LLVMSetMetadata(built, kind, LLVMGetMetadata(access->old, kind));
    return built;
}

// The pointer is operand 0 of a load and operand 1 of a store, in the masked intrinsics too.
static LLVMValueRef call_masked(LLVMBuilderRef builder, const struct access *access, const char *name,
                                LLVMValueRef pointer, LLVMValueRef value, LLVMValueRef mask) {
    LLVMTypeRef type = LLVMVectorType(access->type, LLVMGetVectorSize(LLVMTypeOf(mask)));
    LLVMValueRef call =
        value ? ir_call_intrinsic(builder, name, IR_TYPES(type, LLVMTypeOf(pointer)), IR_VALUES(value, pointer, mask))
              : ir_call_intrinsic(builder, name, IR_TYPES(type, LLVMTypeOf(pointer)),
                                  IR_VALUES(pointer, mask, LLVMConstNull(type)));
    LLVMAddCallSiteAttribute(call, value ? 2 : 1, ir_attribute("align", element_alignment(access)));
    like_original(call, access);
    // The freeze stops LLVM 22.1 from moving the load to a later select, past a store (llvm-project issue 215453).
    return value ? NULL : LLVMBuildFreeze(builder, call, "");
}

// One run of lanes, whose elements follow one another upwards or downwards.
static LLVMValueRef access_run(struct widener *widener, const struct access *access, unsigned piece, bool is_masked) {
    LLVMBuilderRef builder = widener->builder;
    unsigned pieces = piece_count(widener, access->shape), span = widener->width / pieces;
    unsigned alignment = element_alignment(access);
    int64_t step = access->shape.stride / access->bytes, lowest = step < 0 ? span - 1 : 0,
            first = piece * span + lowest;
    LLVMValueRef pointer =
        step_from(builder, base_of(widener, access->pointer, piece, pieces), access->shape.stride, ir_i64(lowest));
    LLVMValueRef value =
                     access->value ? build_slice(builder, vector_of(widener, access->value), first, step, span) : NULL,
                 loaded;
    if (is_masked) {
        LLVMValueRef mask = build_slice(builder, mask_vector(widener), first, step, span);
        loaded = call_masked(builder, access, value ? "llvm.masked.store" : "llvm.masked.load", pointer, value, mask);
    } else if (value) {
        like_original(ir_store(builder, value, pointer, alignment), access);
        return NULL;
    } else {
        loaded = like_original(ir_load(builder, LLVMVectorType(access->type, span), pointer, alignment), access);
    }
    return loaded ? build_slice(builder, loaded, lowest, step, span) : NULL;
}

static LLVMValueRef access_runs(struct widener *widener, const struct access *access, bool is_masked) {
    LLVMValueRef runs[MAX_GROUPS];
    unsigned pieces = piece_count(widener, access->shape);
    for (unsigned k = 0; k < pieces; k++) runs[k] = access_run(widener, access, k, is_masked);
    return access->value ? NULL : build_concatenation(widener->builder, runs, pieces);
}

// One register at a time, so that at most one is masked if the lanes that are on are a run.
static void store_by_register(struct widener *widener, const struct access *access, bool is_own) {
    LLVMBuilderRef builder = widener->builder;
    unsigned pieces = piece_count(widener, access->shape), span = widener->width / pieces;
    unsigned count = MIN(span, widener->options->isa->vector_bytes / (unsigned)access->bytes);
    LLVMValueRef values = vector_of(widener, access->value), mask = mask_vector(widener), bits = bits_of(builder, mask);
    for (unsigned first = 0; first < widener->width; first += count) {
        LLVMValueRef base = base_of(widener, access->pointer, first / span, pieces);
        LLVMValueRef pointer = step_from(builder, base, access->bytes, ir_i64(first % span));
        LLVMValueRef value = build_slice(builder, values, first, 1, count),
                     wanted = ir_i64((int64_t)((UINT64_MAX >> (64 - count)) << first));
        LLVMValueRef on = LLVMBuildAnd(builder, bits, wanted, "");
        struct fork whole = fork_begin(widener, LLVMBuildICmp(builder, LLVMIntEQ, on, wanted, ""));
        like_original(ir_store(builder, value, pointer, element_alignment(access)), access);
        fork_otherwise(widener, &whole, NULL);
        struct fork none = fork_begin(widener, LLVMBuildIsNull(builder, on, ""));
        fork_otherwise(widener, &none, NULL);
        LLVMValueRef flags = build_slice(builder, mask, first, 1, count);
        if (is_own) store_blended(builder, value, pointer, flags, element_alignment(access));
        else call_masked(builder, access, "llvm.masked.store", pointer, value, flags);
        fork_end(widener, &none, NULL);
        fork_end(widener, &whole, NULL);
    }
}

// AVX2 has masked stores, but on AMD processors they take over ten times as long as plain ones.
static LLVMValueRef access_consecutive(struct widener *widener, const struct access *access) {
    const struct isa *isa = widener->options->isa;
    bool can_mask = isa->least_masked_bytes && access->bytes >= isa->least_masked_bytes;
    bool is_own = access->shape.stride > 0 && needs_no_mask(widener, access->pointer);
    if (!widener->mask || isa->has_mask_registers || ((can_mask || is_own) && !access->value))
        return access_runs(widener, access, widener->mask && !is_own);
    if (ir_calls(widener->mask, CPU_LEADING) && access->shape.stride > 0 && !access->shape.is_grouped && isa->has_fma) {
        if (!access->value) return load_leading(widener, access->old);
        store_leading(widener, access->old);
        return NULL;
    }
    // A mask that comes from the index changes rarely, so branches on it are predicted.
    if ((can_mask || is_own) && access->shape.stride > 0 && comes_from_bits(mask_vector(widener))) {
        store_by_register(widener, access, is_own);
        return NULL;
    }
    if (is_own) {
        store_blended(widener->builder, vector_of(widener, access->value), scalar_of(widener, access->pointer),
                      mask_vector(widener), element_alignment(access));
        return NULL;
    }
    // Not worth a remark, but a later load of the same memory stalls, which scalar code avoids.
    if (access->value) widener->options->steps.slow += widener->options->steps.weight;
    struct fork fork = fork_begin(widener, build_all(widener->builder, mask_vector(widener)));
    fork_otherwise(widener, &fork, access_runs(widener, access, false));
    return fork_end(widener, &fork,
                    can_mask ? access_runs(widener, access, true) : loop_over_lanes(widener, access->old));
}

// Such an access is left whole, for transpose_tiles.
static bool may_be_column(const struct widener *widener, const struct access *access) {
    return shape_is_exact(access->shape) && access->bytes >= 4 &&
           access->shape.stride >= SHORTEST_TILE_ROW * access->bytes && widener->options->has_barriers &&
           widener->options->most_vectors > 1 && (!widener->mask || widener->options->isa->has_gathers) &&
           is_in_shared_memory(widener, access->pointer);
}

// Without the instruction, LLVM would give each lane a branch of its own.
static LLVMValueRef access_scattered(struct widener *widener, const struct access *access, bool is_rare) {
    const struct isa *isa = widener->options->isa;
    bool is_column = may_be_column(widener, access);
    if (!is_rare && !is_column) report(widener, access);
    bool has_instruction = access->bytes >= 4 && (access->value ? isa->has_mask_registers : isa->has_gathers);
    if ((widener->mask || is_rare) && !has_instruction && !is_column) return loop_over_lanes(widener, access->old);
    LLVMValueRef pointers = vector_of(widener, access->pointer);
    LLVMValueRef value = access->value ? vector_of(widener, access->value) : NULL;
    LLVMValueRef loaded = call_masked(widener->builder, access, value ? "llvm.masked.scatter" : "llvm.masked.gather",
                                      pointers, value, mask_vector(widener));
    if (is_column)
        ir_mark(value ? LLVMGetLastInstruction(LLVMGetInsertBlock(widener->builder)) : LLVMGetOperand(loaded, 0),
                CPU_COLUMN);
    return loaded;
}

// As in a loop over the lanes, the last one's value stays.
static void store_once(struct widener *widener, const struct access *access) {
    LLVMBuilderRef builder = widener->builder;
    LLVMValueRef value;
    if (is_uniform(widener->shapes, access->value)) {
        value = scalar_of(widener, access->value);
    } else {
        LLVMValueRef bits = bits_of(builder, mask_vector(widener));
        LLVMValueRef above =
            ir_call_intrinsic(builder, "llvm.ctlz", IR_TYPES(ir_int(64)), IR_VALUES(bits, ir_bool(true)));
        value = LLVMBuildExtractElement(builder, vector_of(widener, access->value),
                                        LLVMBuildSub(builder, ir_i64(63), above, ""), "");
    }
    like_original(ir_store(builder, value, scalar_of(widener, access->pointer), LLVMGetAlignment(access->old)), access);
}

LLVMValueRef load_for_group(struct widener *widener, LLVMValueRef old, unsigned piece) {
    LLVMBuilderRef builder = widener->builder;
    struct shape shape = shape_of(widener->shapes, LLVMGetOperand(old, 0));
    unsigned pieces = piece_count(widener, shape), span = widener->width / pieces;
    LLVMValueRef pointer = base_of(widener, LLVMGetOperand(old, 0), piece, pieces);
    if (widener->mask && pieces > 1) {
        LLVMValueRef is_on = build_any(builder, build_slice(builder, mask_vector(widener), piece * span, 1, span));
        pointer =
            LLVMBuildSelect(builder, is_on, pointer,
                            scratch_slot(widener, 0, (unsigned)ir_size_of(ir_module_of(old), LLVMTypeOf(old))), "");
    }
    LLVMValueRef load = ir_load(builder, LLVMTypeOf(old), pointer, MIN(LLVMGetAlignment(old), 8));
    return widener->mask ? load : like_original(load, &(struct access){.old = old});
}

static LLVMValueRef load_repeated(struct widener *widener, const struct access *access) {
    LLVMValueRef runs[MAX_GROUPS];
    unsigned pieces = piece_count(widener, access->shape);
    for (unsigned k = 0; k < pieces; k++)
        runs[k] = build_splat(widener->builder, load_for_group(widener, access->old, k), widener->width / pieces);
    return build_concatenation(widener->builder, runs, pieces);
}

typedef LLVMValueRef strategy(struct widener *widener, const struct access *access);

static LLVMValueRef load_and_shuffle(struct widener *widener, const struct access *access) {
    LLVMValueRef runs[MAX_GROUPS];
    unsigned pieces = piece_count(widener, access->shape);
    for (unsigned k = 0; k < pieces; k++)
        runs[k] = load_members(widener, access->type, base_of(widener, access->pointer, k, pieces),
                               (unsigned)(access->shape.stride / access->bytes), widener->width / pieces);
    return build_concatenation(widener->builder, runs, pieces);
}

static bool is_near(const struct access *access) {
    int64_t stride = access->shape.stride;
    return stride % access->bytes == 0 && stride > 0 && stride / access->bytes <= LARGEST_SHUFFLED_STRIDE;
}

static strategy *strategy_for_affine(const struct widener *widener, const struct access *access) {
    int64_t stride = access->shape.stride;
    if (stride == access->bytes || stride == -access->bytes) return access_consecutive;
    if (access->value) return NULL;
    if (!stride) return load_repeated;
    return is_near(access) && !widener->mask ? load_and_shuffle : NULL;
}

static bool is_fast_but_at_edges(struct widener *widener, const struct access *access) {
    if (access->shape.kind != SHAPE_AFFINE || !is_nearly_always_full(widener)) return false;
    return access->value ? stores_left_in_group(access->old) != 0 : is_near(access);
}

LLVMValueRef widen_access(struct widener *widener, LLVMValueRef old) {
    struct access access = {.old = old, .pointer = ir_accessed_pointer(old)};
    access.value = ir_is(old, LLVMStore) ? LLVMGetOperand(old, 0) : NULL;
    access.type = LLVMTypeOf(access.value ? access.value : old);
    access.bytes = (int64_t)ir_size_of(ir_module_of(old), access.type);
    access.shape = shape_of(widener->shapes, access.pointer);
    // In shared memory, volatile only keeps a warp's accesses in order, which a vector's are.
    bool is_plain = is_plain_access(old) || (LLVMGetOrdering(old) == LLVMAtomicOrderingNotAtomic &&
                                             is_in_shared_memory(widener, access.pointer));
    if (!is_plain || !packs_like_array(old)) return widen_serially(widener, old);
    if (access.value && shape_is_uniform(access.shape)) {
        store_once(widener, &access);
        return NULL;
    }
    if (access.value && (widen_grouped_store(widener, old) || widen_packing_store(widener, old))) return NULL;
    strategy *fast = access.shape.kind == SHAPE_AFFINE ? strategy_for_affine(widener, &access) : NULL;
    if (!fast) return access_scattered(widener, &access, is_fast_but_at_edges(widener, &access));
    if (!access.shape.is_guarded) return fast(widener, &access);
    struct fork fork = fork_begin(widener, guard_of(widener, access.pointer));
    fork_otherwise(widener, &fork, fast(widener, &access));
    return fork_end(widener, &fork, access_scattered(widener, &access, true));
}
