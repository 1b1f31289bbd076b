#include "targets/check/origins.h"

#include "ir/build.h"
#include "ir/edit.h"

Origins *origins_new(const struct entry *entry) {
    Origins *origins = g_new(Origins, 1);
    *origins = (Origins){entry, map_new_owning((GDestroyNotify)g_ptr_array_unref), map_new()};
    return origins;
}

void origins_free(Origins *origins) {
    g_hash_table_unref(origins->roots);
    g_hash_table_unref(origins->bases);
    g_free(origins);
}

LLVMValueRef strip_offsets(const struct entry *entry, LLVMValueRef pointer, uint64_t *offset) {
    bool is_known = true;
    *offset = 0;
    for (LLVMValueRef base = ir_base_pointer(pointer); pointer != base && !object_at(entry, pointer);
         pointer = LLVMGetOperand(pointer, 0)) {
        int64_t step = 0;
        is_known = is_known && ir_constant_offset(entry->tables->module, pointer, &step);
        *offset += (uint64_t)step;
    }
    if (!is_known) *offset = UNKNOWN_OFFSET;
    return pointer;
}

static LLVMValueRef strip(const Origins *origins, LLVMValueRef pointer) {
    uint64_t offset;
    return strip_offsets(origins->entry, pointer, &offset);
}

static bool is_choice(LLVMValueRef value) { return ir_is(value, LLVMPHI) || ir_is(value, LLVMSelect); }

static GPtrArray *roots_of(Origins *origins, LLVMValueRef stripped) {
    GPtrArray *roots = map_get(origins->roots, stripped);
    if (roots) return roots;
    roots = list_new();
    map_put(origins->roots, stripped, roots);
    g_autoptr(GHashTable) seen = map_new();
    g_autoptr(GPtrArray) pending = list_new();
    list_add(pending, stripped);
    each(LLVMValueRef, value, pending) {
        if (!set_add(seen, value)) continue;
        if (!is_choice(value)) list_add(roots, value);
        else
            for (unsigned k = ir_is(value, LLVMSelect); k < (unsigned)LLVMGetNumOperands(value); k++)
                list_add(pending, strip(origins, LLVMGetOperand(value, k)));
    }
    return roots;
}

LLVMValueRef origin_of(Origins *origins, LLVMValueRef pointer) {
    LLVMValueRef choice = strip(origins, pointer), base = map_get(origins->bases, choice);
    if (base) return base;
    GPtrArray *roots = roots_of(origins, choice);
    if (roots->len == 1) return roots->pdata[0];
    g_auto(LLVMBuilderRef) builder = ir_builder_before(choice);
    base = ir_is(choice, LLVMPHI) ? LLVMBuildPhi(builder, ir_pointer(), "base") : ir_insert_copy(builder, choice);
    map_put(origins->bases, choice, base);
    if (ir_is(choice, LLVMPHI))
        for (unsigned k = 0; k < LLVMCountIncoming(choice); k++)
            ir_add_incoming(base, origin_of(origins, LLVMGetIncomingValue(choice, k)), LLVMGetIncomingBlock(choice, k));
    else
        for (unsigned k = 1; k <= 2; k++) LLVMSetOperand(base, k, origin_of(origins, LLVMGetOperand(choice, k)));
    return base;
}

static bool is_argument(const struct entry *entry, LLVMValueRef root, uint64_t *offset) {
    if (!ir_is(root, LLVMLoad)) return false;
    const struct object *holder = object_at(entry, strip_offsets(entry, LLVMGetOperand(root, 0), offset));
    if (!holder || holder->storage != HD_CHECK_CAPTURED || *offset >= holder->bytes ||
        holder->bytes - *offset < sizeof(void *))
        return false;
    *offset += holder->start;
    return true;
}

void note_followed(Origins *origins, LLVMValueRef pointer, bool is_written) {
    const struct entry *entry = origins->entry;
    GPtrArray *roots = roots_of(origins, strip(origins, pointer));
    each(LLVMValueRef, root, roots) {
        uint64_t offset;
        if (object_at(entry, root) || LLVMIsAConstantPointerNull(root) || LLVMIsUndef(root)) continue;
        if (is_argument(entry, root, &offset)) add_pointer(entry->tables, offset, is_written);
        else entry->tables->flags |= HD_CHECK_FOLLOWS_OTHERS | (is_written ? HD_CHECK_WRITES_OTHERS : 0);
    }
}
