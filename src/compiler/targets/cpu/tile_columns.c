#include "targets/cpu/vector_loop.h"

#include "ir/edit.h"
#include "targets/cpu/expressions.h"
#include "targets/cpu/widener.h"

enum { CHUNK_BYTES = 16, COPY_ALIGNMENT = 64, MOST_COPIED_BYTES = 32 * 1024 };

// Lane l of vector v reads column v * (width / rows) + l / rows, in row l % rows.
struct tile {
    int64_t first, stride; // in bytes from the start of shared memory, and from row to row
    unsigned rows, columns, bytes;
    LLVMValueRef copy;
};

// Whether a lane's address in shared memory is a constant; if so, adds it to `offset`.
static bool add_offset(const struct vector_loop *loop, LLVMValueRef pointer, unsigned vector, unsigned lane,
                       int64_t *offset) {
    if (ir_is(pointer, LLVMShuffleVector)) {
        int source = LLVMGetMaskValue(pointer, lane),
            count = (int)LLVMGetVectorSize(LLVMTypeOf(LLVMGetOperand(pointer, 0)));
        return source >= 0 &&
               add_offset(loop, LLVMGetOperand(pointer, source >= count), vector, (unsigned)(source % count), offset);
    }
    if (!ir_is(pointer, LLVMGetElementPtr)) return pointer == loop->shared;
    LLVMTypeRef type = LLVMGetGEPSourceElementType(pointer);
    for (unsigned k = 1; k < (unsigned)LLVMGetNumOperands(pointer); k++) {
        if (k > 1 && LLVMGetTypeKind(type) != LLVMArrayTypeKind) return false;
        if (k > 1) type = LLVMGetElementType(type);
        LLVMValueRef index = LLVMGetOperand(pointer, k);
        if (!ir_has_kind(index, LLVMVectorTypeKind)) index = evaluate_at(index, loop->counted.index, vector);
        else index = LLVMIsConstant(index) ? LLVMGetAggregateElement(index, lane) : NULL;
        int64_t count = 0;
        if (!index || !ir_is_integer(index, &count) || count != (int32_t)count) return false;
        *offset += count * (int64_t)ir_size_of(ir_module_of(pointer), type);
    }
    return add_offset(loop, LLVMGetOperand(pointer, 0), vector, lane, offset);
}

static bool read_tile(const struct vector_loop *loop, LLVMValueRef gather, struct tile *tile) {
    LLVMTypeRef type = LLVMTypeOf(gather);
    unsigned width = LLVMGetVectorSize(type),
             bytes = (unsigned)ir_size_of(ir_module_of(gather), LLVMGetElementType(type));
    *tile = (struct tile){.rows = width, .bytes = bytes};
    for (unsigned at = 0; at < loop->widening->most_vectors * width; at++) {
        int64_t offset = 0;
        if (!add_offset(loop, LLVMGetOperand(gather, 0), at / width, at % width, &offset) || offset < 0 ||
            (uint64_t)offset + bytes > loop->widening->shared_bytes)
            return false;
        if (at == 0) tile->first = offset;
        if (at == 1) tile->stride = offset - tile->first;
        if (at > 1 && at < tile->rows && offset == tile->first + bytes) tile->rows = at;
        if (offset != tile->first + at % tile->rows * tile->stride + at / tile->rows * bytes) return false;
    }
    tile->columns = loop->widening->most_vectors * width / tile->rows;
    return width % tile->rows == 0 && tile->rows % (CHUNK_BYTES / bytes) == 0 &&
           tile->columns % (CHUNK_BYTES / bytes) == 0;
}

// In each chunk, alternate elements of the lower halves of `a` and `b`, or of the upper.
static LLVMValueRef interleave(LLVMBuilderRef builder, LLVMValueRef a, LLVMValueRef b, unsigned side,
                               unsigned is_upper) {
    unsigned count = LLVMGetVectorSize(LLVMTypeOf(a));
    LLVMValueRef sources[HD_MAX_WARP_SIZE];
    for (unsigned k = 0; k < count; k++)
        sources[k] = ir_i32(k % 2 * count + k / side * side + is_upper * side / 2 + k % side / 2);
    return LLVMBuildShuffleVector(builder, a, b, LLVMConstVector(sources, count), "");
}

// Transposes squares with a side of one chunk, as many at once as a register holds.
static void transpose_squares(LLVMBuilderRef builder, const struct tile *tile, LLVMValueRef from, LLVMValueRef to,
                              unsigned squares) {
    unsigned side = CHUNK_BYTES / tile->bytes;
    LLVMTypeRef chunk = LLVMVectorType(
        tile->bytes == 4 ? LLVMFloatTypeInContext(ir_context()) : LLVMDoubleTypeInContext(ir_context()), side);
    LLVMValueRef lines[CHUNK_BYTES], mixed[CHUNK_BYTES];
    for (unsigned row = 0; row < side; row++) {
        for (unsigned k = 0; k < squares; k++)
            mixed[k] = ir_load(builder, chunk, ir_offset(builder, from, (k * side + row) * tile->stride), 1);
        lines[row] = build_concatenation(builder, mixed, squares);
    }
    for (unsigned round = 1; round < side; round *= 2) {
        for (unsigned k = 0; k < side; k++)
            mixed[k] = interleave(builder, lines[k / 2], lines[k / 2 + side / 2], side, k % 2);
        memcpy(lines, mixed, side * sizeof(LLVMValueRef));
    }
    for (unsigned k = 0; k < side; k++)
        ir_store(builder, lines[k], ir_offset(builder, to, (int64_t)k * tile->rows * tile->bytes), CHUNK_BYTES);
}

static void copy_tile(const struct vector_loop *loop, struct tile *tile) {
    unsigned side = CHUNK_BYTES / tile->bytes,
             squares = MIN(loop->widening->isa->vector_bytes / CHUNK_BYTES, tile->rows / side);
    LLVMValueRef jump = LLVMGetBasicBlockTerminator(LLVMGetIncomingBlock(loop->counted.index, 0));
    tile->copy = ir_local_bytes(ir_function_of(jump), (uint64_t)tile->rows * tile->columns * tile->bytes,
                                COPY_ALIGNMENT, "columns");
    LLVMBasicBlockRef rest = LLVMGetInstructionParent(jump), head = ir_split_before(jump);
    LLVMInstructionEraseFromParent(LLVMGetBasicBlockTerminator(head));
    g_auto(LLVMBuilderRef) builder = ir_builder_at_end(head);
    struct ir_counted_loop across = ir_begin_loop(builder, ir_i64(tile->columns / side));
    LLVMValueRef from = step_from(builder, ir_offset(builder, loop->shared, tile->first), CHUNK_BYTES, across.index);
    LLVMValueRef to = step_from(builder, tile->copy, (int64_t)CHUNK_BYTES * tile->rows, across.index);
    for (unsigned row = 0; row < tile->rows; row += squares * side)
        transpose_squares(builder, tile, ir_offset(builder, from, row * tile->stride),
                          ir_offset(builder, to, (int64_t)row * tile->bytes), squares);
    ir_end_loop(builder, across);
    set_unrolling(LLVMGetBasicBlockTerminator(across.body), 1);
    LLVMBuildBr(builder, rest);
}

// It may if an address in it goes anywhere but into an access.
static bool may_write_shared(const struct vector_loop *loop) {
    g_autoptr(GPtrArray) pointers = list_new();
    list_add(pointers, loop->shared);
    each(LLVMValueRef, pointer, pointers)
        ir_foreach_user(user, pointer) {
            const char *name = ir_callee_name(user);
            bool reads = ir_is(user, LLVMLoad) || g_str_has_prefix(name, "llvm.masked.load") ||
                         g_str_has_prefix(name, "llvm.masked.gather");
            bool writes = (ir_is(user, LLVMStore) || g_str_has_prefix(name, "llvm.masked.s")) &&
                          LLVMGetOperand(user, 0) != pointer;
            if (ir_is(user, LLVMGetElementPtr) || ir_is(user, LLVMShuffleVector)) list_add_once(pointers, user);
            else if (writes ? set_has(loop->holds, LLVMGetInstructionParent(user)) : !reads) return true;
        }
    return false;
}

static const struct tile *find_copy(const struct vector_loop *loop, GPtrArray *tiles, struct tile tile) {
    uint64_t bytes = (uint64_t)tile.rows * tile.columns * tile.bytes;
    each(struct tile *, other, tiles) {
        if (other->first == tile.first && other->stride == tile.stride && other->rows == tile.rows &&
            other->bytes == tile.bytes)
            return other;
        bytes += (uint64_t)other->rows * other->columns * other->bytes;
    }
    if (bytes > MOST_COPIED_BYTES) return NULL;
    copy_tile(loop, &tile);
    list_add(tiles, g_memdup2(&tile, sizeof tile));
    return list_last(tiles);
}

void transpose_tiles(const struct vector_loop *loop) {
    g_autoptr(GPtrArray) gathers = list_new(), tiles = g_ptr_array_new_with_free_func(g_free);
    each(LLVMBasicBlockRef, block, loop->blocks)
        ir_foreach_instruction(call, block)
            if (LLVMGetMetadata(call, ir_metadata_kind(CPU_COLUMN))) list_add(gathers, call);
    bool is_constant = gathers->len && !may_write_shared(loop);
    each(LLVMValueRef, gather, gathers) {
        struct tile read;
        const struct tile *tile = is_constant && read_tile(loop, gather, &read) ? find_copy(loop, tiles, read) : NULL;
        if (!tile) {
            note_slow_step(
                &loop->widening->steps, gather, "load is a gather: %s",
                is_constant
                    ? "neighbouring rows of the block do not read neighbouring columns of a tile of constant size"
                    : "it reads a column of shared memory, which may be written before the next barrier");
            continue;
        }
        g_auto(LLVMBuilderRef) builder = ir_builder_before(gather);
        int64_t bytes = (int64_t)ir_size_of(ir_module_of(gather), LLVMTypeOf(gather));
        ir_replace(gather, ir_load(builder, LLVMTypeOf(gather),
                                   step_from(builder, tile->copy, bytes, loop->counted.index), tile->bytes));
    }
}
