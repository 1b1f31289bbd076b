#include "targets/opencl/constants.h"

#include <stddef.h>

#include "abi/opencl.h"
#include "ir/build.h"
#include "ir/edit.h"

struct exporter {
    LLVMModuleRef device;
    GHashTable *offsets;  // of each global, as a constant
    GPtrArray *addresses; // where they stand, likewise
};

static bool holds_address(LLVMValueRef constant) {
    g_autoptr(GHashTable) seen = map_new();
    g_autoptr(GPtrArray) globals = list_new();
    ir_collect_globals(constant, seen, globals);
    return globals->len;
}

// The value that an address, or an integer made from one, would have if the block began at 0. Counts in `bases` how
// often the block's own address is part of it.
static int64_t evaluate(const struct exporter *exporter, LLVMValueRef constant, int *bases) {
    int64_t value = 0;
    if (set_has(exporter->offsets, constant)) ++*bases, constant = map_get(exporter->offsets, constant);
    if (ir_is_integer(constant, &value) || !LLVMIsAConstantExpr(constant)) return value;
    LLVMOpcode opcode = LLVMGetConstOpcode(constant);
    if (opcode == LLVMGetElementPtr) ir_constant_offset(exporter->device, constant, &value);
    if (opcode == LLVMAdd) value = evaluate(exporter, LLVMGetOperand(constant, 1), bases);
    if (opcode == LLVMSub) {
        int taken = 0;
        value = -evaluate(exporter, LLVMGetOperand(constant, 1), &taken);
        *bases -= taken;
    }
    return value + evaluate(exporter, LLVMGetOperand(constant, 0), bases);
}

static LLVMValueRef with_offsets(const struct exporter *exporter, LLVMValueRef value, uint64_t place) {
    LLVMTypeRef type = LLVMTypeOf(value);
    if (!holds_address(value)) return value;
    if (ir_has_kind(value, LLVMPointerTypeKind) || ir_has_kind(value, LLVMIntegerTypeKind)) {
        int bases = 0;
        int64_t offset = evaluate(exporter, value, &bases);
        if (bases) list_add(exporter->addresses, ir_i64((int64_t)place));
        return ir_has_kind(value, LLVMPointerTypeKind) ? LLVMConstIntToPtr(ir_i64(offset), type)
                                                       : ir_constant(type, offset);
    }
    unsigned count = (unsigned)LLVMGetNumOperands(value);
    g_autofree LLVMValueRef *members = g_new(LLVMValueRef, count);
    for (unsigned k = 0; k < count; k++) {
        uint64_t offset = LLVMIsAConstantStruct(value)
                              ? LLVMOffsetOfElement(LLVMGetModuleDataLayout(exporter->device), type, k)
                              : k * ir_size_of(exporter->device, LLVMGetElementType(type));
        members[k] = with_offsets(exporter, LLVMGetOperand(value, k), place + offset);
    }
    if (LLVMIsAConstantStruct(value)) return LLVMConstNamedStruct(type, members, count);
    return LLVMIsAConstantArray(value) ? LLVMConstArray2(LLVMGetElementType(type), members, count)
                                       : LLVMConstVector(members, count);
}

GHashTable *export_constants(LLVMModuleRef device, LLVMModuleRef host, LLVMValueRef *words) {
    g_autoptr(GPtrArray) addresses = list_new();
    g_autoptr(GPtrArray) members = list_new();
    struct exporter exporter = {device, map_new(), addresses};
    uint64_t bytes = 0;
    ir_foreach_global(global, device) {
        if (LLVMTypeOf(global) != ir_pointer() || LLVMIsDeclaration(global)) continue;
        uint64_t offset = round_up(bytes, LLVMPreferredAlignmentOfGlobal(LLVMGetModuleDataLayout(device), global));
        map_put(exporter.offsets, global, ir_i64((int64_t)offset));
        list_add(members, LLVMConstNull(LLVMArrayType2(ir_int(8), offset - bytes)));
        list_add(members, global);
        bytes = offset + ir_size_of(device, LLVMGlobalGetValueType(global));
    }
    for (unsigned k = 1; k < members->len; k += 2) {
        uint64_t offset = LLVMConstIntGetZExtValue(map_get(exporter.offsets, members->pdata[k]));
        members->pdata[k] = with_offsets(&exporter, LLVMGetInitializer(members->pdata[k]), offset);
    }
    LLVMValueRef whole = LLVMConstStructInContext(ir_context(), (LLVMValueRef *)members->pdata, members->len, true);
#define FIELD(name) IR_FIELD(words, struct hd_opencl_module, name)
    FIELD(constants) = ir_record(host, "hd.constants", &whole, 1);
    FIELD(constant_bytes) = ir_i64((int64_t)bytes);
    FIELD(address_count) = ir_i64(addresses->len);
    if (addresses->len)
        FIELD(addresses) = ir_record(host, "hd.table", (LLVMValueRef *)addresses->pdata, addresses->len);
#undef FIELD
    return exporter.offsets;
}
