#include "ir/build.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

LLVMBuilderRef ir_builder(void) { return LLVMCreateBuilderInContext(ir_context()); }

LLVMBuilderRef ir_builder_at_end(LLVMBasicBlockRef block) {
    LLVMBuilderRef builder = ir_builder();
    LLVMPositionBuilderAtEnd(builder, block);
    return builder;
}

LLVMBuilderRef ir_builder_before(LLVMValueRef instruction) {
    LLVMBuilderRef builder = ir_builder();
    LLVMPositionBuilderBefore(builder, instruction);
    LLVMSetCurrentDebugLocation2(builder, LLVMInstructionGetDebugLoc(instruction));
    return builder;
}

LLVMBuilderRef ir_builder_at_entry(LLVMValueRef function) {
    LLVMBasicBlockRef entry = LLVMGetEntryBasicBlock(function);
    LLVMBuilderRef builder = ir_builder();
    LLVMValueRef first = LLVMGetFirstInstruction(entry);
    while (ir_is(first, LLVMAlloca)) first = LLVMGetNextInstruction(first);
    LLVMPositionBuilderBeforeDbgRecords(builder, entry, first);
    return builder;
}

LLVMValueRef ir_current_function(LLVMBuilderRef builder) {
    return LLVMGetBasicBlockParent(LLVMGetInsertBlock(builder));
}

LLVMModuleRef ir_current_module(LLVMBuilderRef builder) { return LLVMGetGlobalParent(ir_current_function(builder)); }

LLVMBasicBlockRef ir_new_block(LLVMValueRef function, const char *name) {
    return LLVMAppendBasicBlockInContext(ir_context(), function, name);
}

LLVMValueRef ir_declare(LLVMModuleRef module, const char *name, LLVMTypeRef result, LLVMTypeRef *parameters,
                        unsigned count) {
    LLVMValueRef function = LLVMGetNamedFunction(module, name);
    return function ? function : LLVMAddFunction(module, name, LLVMFunctionType(result, parameters, count, false));
}

LLVMValueRef ir_call(LLVMBuilderRef builder, LLVMValueRef function, LLVMValueRef *arguments, unsigned count) {
    return LLVMBuildCall2(builder, LLVMGlobalGetValueType(function), function, arguments, count, "");
}

LLVMValueRef ir_call_named(LLVMBuilderRef builder, const char *name, LLVMTypeRef result, LLVMValueRef *arguments,
                           unsigned count) {
    g_autofree LLVMTypeRef *types = g_new(LLVMTypeRef, count + 1);
    for (unsigned k = 0; k < count; k++) types[k] = LLVMTypeOf(arguments[k]);
    return ir_call(builder, ir_declare(ir_current_module(builder), name, result, types, count), arguments, count);
}

LLVMValueRef ir_call_intrinsic(LLVMBuilderRef builder, const char *name, LLVMTypeRef *overloads,
                               unsigned overload_count, LLVMValueRef *arguments, unsigned count) {
    unsigned id = LLVMLookupIntrinsicID(name, strlen(name));
    LLVMValueRef function = LLVMGetIntrinsicDeclaration(ir_current_module(builder), id, overloads, overload_count);
    return ir_call(builder, function, arguments, count);
}

LLVMValueRef ir_local(LLVMValueRef function, LLVMTypeRef type, const char *name) {
    g_auto(LLVMBuilderRef) builder = ir_builder_at_entry(function);
    return LLVMBuildAlloca(builder, type, name);
}

LLVMValueRef ir_local_bytes(LLVMValueRef function, uint64_t bytes, unsigned alignment, const char *name) {
    LLVMValueRef local = ir_local(function, LLVMArrayType2(ir_int(8), bytes), name);
    LLVMSetAlignment(local, alignment);
    return local;
}

LLVMValueRef ir_load_local(LLVMBuilderRef builder, LLVMValueRef local) {
    return LLVMBuildLoad2(builder, LLVMGetAllocatedType(local), local, "");
}

LLVMValueRef ir_advance(LLVMBuilderRef builder, LLVMValueRef pointer, LLVMValueRef bytes) {
    return LLVMBuildGEP2(builder, ir_int(8), pointer, &bytes, 1, "");
}

LLVMValueRef ir_offset(LLVMBuilderRef builder, LLVMValueRef pointer, int64_t bytes) {
    return bytes ? ir_advance(builder, pointer, ir_i64(bytes)) : pointer;
}

static LLVMValueRef byte_offset(LLVMBuilderRef builder, LLVMModuleRef module, LLVMValueRef address) {
    LLVMTypeRef type = LLVMGetGEPSourceElementType(address);
    LLVMValueRef offset = ir_i64(0);
    for (unsigned k = 1; k < (unsigned)LLVMGetNumOperands(address); k++) {
        LLVMValueRef index = LLVMBuildIntCast2(builder, LLVMGetOperand(address, k), ir_int(64), true, ""), step;
        if (k > 1 && LLVMGetTypeKind(type) == LLVMStructTypeKind) {
            unsigned member = (unsigned)LLVMConstIntGetZExtValue(index);
            step = ir_i64((int64_t)LLVMOffsetOfElement(LLVMGetModuleDataLayout(module), type, member));
            type = LLVMStructGetTypeAtIndex(type, member);
        } else {
            if (k > 1) type = LLVMGetElementType(type);
            step = LLVMBuildMul(builder, index, ir_i64((int64_t)ir_size_of(module, type)), "");
        }
        offset = LLVMBuildAdd(builder, offset, step, "");
    }
    return offset;
}

LLVMValueRef ir_byte_offset(LLVMBuilderRef builder, LLVMValueRef address) {
    return byte_offset(builder, ir_module_of(address), address);
}

bool ir_constant_offset(LLVMModuleRef module, LLVMValueRef address, int64_t *offset) {
    ir_foreach_operand(k, address)
        if (k && !ir_is_integer(LLVMGetOperand(address, k), offset)) return false;
    g_auto(LLVMBuilderRef) builder = ir_builder();
    return ir_is_integer(byte_offset(builder, module, address), offset);
}

LLVMValueRef ir_load(LLVMBuilderRef builder, LLVMTypeRef type, LLVMValueRef pointer, unsigned alignment) {
    LLVMValueRef load = LLVMBuildLoad2(builder, type, pointer, "");
    LLVMSetAlignment(load, alignment);
    return load;
}

LLVMValueRef ir_store(LLVMBuilderRef builder, LLVMValueRef value, LLVMValueRef pointer, unsigned alignment) {
    LLVMValueRef store = LLVMBuildStore(builder, value, pointer);
    LLVMSetAlignment(store, alignment);
    return store;
}

void ir_copy(LLVMBuilderRef builder, LLVMValueRef to, LLVMValueRef from, uint64_t bytes, unsigned alignment) {
    LLVMBuildMemCpy(builder, to, alignment, from, alignment, ir_i64((int64_t)bytes));
}

void ir_add_incoming(LLVMValueRef phi, LLVMValueRef value, LLVMBasicBlockRef block) {
    LLVMAddIncoming(phi, &value, &block, 1);
}

struct ir_counted_loop ir_begin_loop(LLVMBuilderRef builder, LLVMValueRef count) {
    LLVMBasicBlockRef before = LLVMGetInsertBlock(builder);
    struct ir_counted_loop loop = {.count = count, .body = ir_new_block(ir_current_function(builder), "counted")};
    LLVMBuildBr(builder, loop.body);
    LLVMPositionBuilderAtEnd(builder, loop.body);
    loop.index = LLVMBuildPhi(builder, ir_int(64), "");
    ir_add_incoming(loop.index, ir_i64(0), before);
    return loop;
}

void ir_end_loop(LLVMBuilderRef builder, struct ir_counted_loop loop) {
    LLVMBasicBlockRef after = ir_new_block(ir_current_function(builder), "counted.end");
    LLVMValueRef next = LLVMBuildNUWAdd(builder, loop.index, ir_i64(1), "");
    ir_add_incoming(loop.index, next, LLVMGetInsertBlock(builder));
    LLVMBuildCondBr(builder, LLVMBuildICmp(builder, LLVMIntULT, next, loop.count, ""), loop.body, after);
    LLVMPositionBuilderAtEnd(builder, after);
}

LLVMValueRef ir_record(LLVMModuleRef module, const char *name, LLVMValueRef *words, unsigned count) {
    for (unsigned k = 0; k < count; k++)
        if (!words[k]) words[k] = ir_i64(0);
    LLVMValueRef value = LLVMConstStructInContext(ir_context(), words, count, false);
    LLVMValueRef global = LLVMAddGlobal(module, LLVMTypeOf(value), name);
    LLVMSetInitializer(global, value);
    LLVMSetGlobalConstant(global, true);
    LLVMSetLinkage(global, LLVMPrivateLinkage);
    LLVMSetAlignment(global, 8);
    return global;
}

LLVMValueRef ir_append_to_list(LLVMModuleRef module, const char *list, LLVMValueRef entry) {
    g_autoptr(GPtrArray) entries = list_new();
    LLVMValueRef old = LLVMGetNamedGlobal(module, list);
    if (old) {
        ir_foreach_operand(k, LLVMGetInitializer(old)) list_add(entries, LLVMGetOperand(LLVMGetInitializer(old), k));
        LLVMDeleteGlobal(old);
    }
    list_add(entries, entry);
    LLVMValueRef array = LLVMConstArray2(LLVMTypeOf(entry), (LLVMValueRef *)entries->pdata, entries->len);
    LLVMValueRef global = LLVMAddGlobal(module, LLVMTypeOf(array), list);
    LLVMSetInitializer(global, array);
    LLVMSetLinkage(global, LLVMAppendingLinkage);
    return global;
}
