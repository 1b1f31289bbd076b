#include "targets/cpu/vector_loop.h"

#include "ir/edit.h"
#include "targets/cpu/expressions.h"
#include "targets/cpu/transposes.h"
#include "targets/cpu/widener.h"

enum { COPY_ALIGNMENT = 64, MOST_COPIED_BYTES = 32 * 1024 };

// Lane l of vector v is at column v * (width / rows) + l / rows, in row l % rows.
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

static bool is_scatter(LLVMValueRef access) { return ir_has_kind(access, LLVMVoidTypeKind); }

static LLVMTypeRef accessed_type(LLVMValueRef access) {
    return LLVMTypeOf(is_scatter(access) ? LLVMGetOperand(access, 0) : access);
}

static bool read_tile(const struct vector_loop *loop, LLVMValueRef access, struct tile *tile) {
    LLVMTypeRef type = accessed_type(access);
    unsigned width = LLVMGetVectorSize(type),
             bytes = (unsigned)ir_size_of(ir_module_of(access), LLVMGetElementType(type));
    *tile = (struct tile){.rows = width, .bytes = bytes};
    for (unsigned at = 0; at < loop->widening->most_vectors * width; at++) {
        int64_t offset = 0;
        if (!add_offset(loop, LLVMGetOperand(access, is_scatter(access)), at / width, at % width, &offset) ||
            offset < 0 || (uint64_t)offset + bytes > loop->widening->shared_bytes)
            return false;
        if (at == 0) tile->first = offset;
        if (at == 1) tile->stride = offset - tile->first;
        if (at > 1 && at < tile->rows && offset == tile->first + bytes) tile->rows = at;
        if (offset != tile->first + at % tile->rows * tile->stride + at / tile->rows * bytes) return false;
    }
    tile->columns = loop->widening->most_vectors * width / tile->rows;
    return width % tile->rows == 0 && tile->rows % (TRANSPOSED_CHUNK_BYTES / bytes) == 0 &&
           tile->columns % (TRANSPOSED_CHUNK_BYTES / bytes) == 0;
}

// Counts the phase's accesses to shared memory. Gives false if an address in it goes anywhere but into an access.
static bool count_accesses(const struct vector_loop *loop, unsigned *reads, unsigned *writes) {
    g_autoptr(GPtrArray) pointers = list_new();
    g_autoptr(GHashTable) seen = map_new();
    list_add(pointers, loop->shared);
    each(LLVMValueRef, pointer, pointers)
        ir_foreach_user(user, pointer) {
            const char *name = ir_callee_name(user);
            bool is_here = set_has(loop->holds, LLVMGetInstructionParent(user));
            bool is_store = ir_is(user, LLVMStore) || g_str_has_prefix(name, "llvm.masked.s");
            if (ir_is(user, LLVMGetElementPtr) || ir_is(user, LLVMShuffleVector)) {
                if (set_add(seen, user)) list_add(pointers, user);
            } else if (is_store && LLVMGetOperand(user, 0) != pointer) *writes += is_here;
            else if (!is_store && (ir_is(user, LLVMLoad) || g_str_has_prefix(name, "llvm.masked."))) *reads += is_here;
            else return false;
        }
    return true;
}

static struct tile *find_tile(GPtrArray *tiles, struct tile tile) {
    uint64_t bytes = (uint64_t)tile.rows * tile.columns * tile.bytes;
    each(struct tile *, other, tiles) {
        if (other->first == tile.first && other->stride == tile.stride && other->rows == tile.rows &&
            other->bytes == tile.bytes)
            return other;
        bytes += (uint64_t)other->rows * other->columns * other->bytes;
    }
    if (bytes > MOST_COPIED_BYTES) return NULL;
    list_add(tiles, g_memdup2(&tile, sizeof tile));
    return list_last(tiles);
}

static bool overlap(GPtrArray *tiles) {
    g_autoptr(GHashTable) taken = map_new();
    each(struct tile *, tile, tiles)
        for (unsigned row = 0; row < tile->rows; row++)
            for (unsigned byte = 0; byte < tile->columns * tile->bytes; byte++)
                if (!set_add(taken, GSIZE_TO_POINTER(tile->first + row * tile->stride + byte))) return true;
    return false;
}

// A tile that is written is read first too, since some of its elements may be left as they are.
static void copy_tile(const struct vector_loop *loop, struct tile *tile, bool is_written) {
    LLVMValueRef before = LLVMGetBasicBlockTerminator(LLVMGetIncomingBlock(loop->counted.index, 0));
    int64_t column_bytes = (int64_t)tile->rows * tile->bytes;
    tile->copy =
        ir_local_bytes(ir_function_of(before), (uint64_t)column_bytes * tile->columns, COPY_ALIGNMENT, "columns");
    g_auto(LLVMBuilderRef) builder = ir_builder_before(before);
    struct matrix original = {ir_offset(builder, loop->shared, tile->first), tile->stride, tile->rows, tile->columns};
    struct matrix copy = {tile->copy, column_bytes, tile->columns, tile->rows};
    build_transpose(before, original, copy, tile->bytes, loop->widening->isa->vector_bytes);
    if (!is_written) return;
    LLVMValueRef after = LLVMGetFirstInstruction(LLVMGetSuccessor(LLVMGetBasicBlockTerminator(loop->latch), 1));
    build_transpose(after, copy, original, tile->bytes, loop->widening->isa->vector_bytes);
}

static void use_copy(const struct vector_loop *loop, LLVMValueRef access, struct tile *tile) {
    if (!tile->copy) copy_tile(loop, tile, is_scatter(access));
    g_auto(LLVMBuilderRef) builder = ir_builder_before(access);
    int64_t bytes = (int64_t)ir_size_of(ir_module_of(access), accessed_type(access));
    LLVMValueRef own = step_from(builder, tile->copy, bytes, loop->counted.index);
    if (is_scatter(access))
        store_blended(builder, LLVMGetOperand(access, 0), own, LLVMGetOperand(access, 2), tile->bytes);
    ir_replace(access, is_scatter(access) ? NULL : ir_load(builder, accessed_type(access), own, tile->bytes));
}

// Columns can be read from a copy if nothing is written, and written to one if nothing else is accessed.
void transpose_tiles(const struct vector_loop *loop) {
    g_autoptr(GPtrArray) accesses = list_new(), targets = list_new(), tiles = g_ptr_array_new_with_free_func(g_free);
    unsigned reads = 0, writes = 0, tile_writes = 0;
    each(LLVMBasicBlockRef, block, loop->blocks)
        ir_foreach_instruction(call, block) {
            if (!LLVMGetMetadata(call, ir_metadata_kind(CPU_COLUMN))) continue;
            struct tile tile;
            list_add(accesses, call);
            list_add(targets, read_tile(loop, call, &tile) ? find_tile(tiles, tile) : NULL);
            tile_writes += is_scatter(call) && list_last(targets);
        }
    bool is_safe = accesses->len && count_accesses(loop, &reads, &writes) &&
                   (!writes || (!reads && writes == tile_writes && !overlap(tiles)));
    each(LLVMValueRef, access, accesses) {
        struct tile *tile = targets->pdata[access_at];
        if (tile && is_safe) use_copy(loop, access, tile);
        else
            note_slow_step(
                &loop->widening->steps, access, "%s: %s",
                is_scatter(access) ? "store is a scatter" : "load is a gather",
                tile ? "it goes down a column of shared memory, which is also accessed otherwise between the same "
                       "barriers"
                     : "it goes through shared memory in strides, and not down the columns of a tile of constant size");
    }
}
