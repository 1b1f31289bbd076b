#include "ir/ir.h"

#include <llvm-c/ErrorHandling.h>
#include <string.h>

#include "diagnostics.h"

static LLVMValueRef first_from(LLVMBasicBlockRef block) {
    for (; block; block = LLVMGetNextBasicBlock(block))
        if (LLVMGetFirstInstruction(block)) return LLVMGetFirstInstruction(block);
    return NULL;
}

LLVMValueRef ir_first_in_function(LLVMValueRef function) { return first_from(LLVMGetFirstBasicBlock(function)); }

LLVMValueRef ir_next_in_function(LLVMValueRef instruction) {
    LLVMValueRef next = LLVMGetNextInstruction(instruction);
    return next ? next : first_from(LLVMGetNextBasicBlock(LLVMGetInstructionParent(instruction)));
}

LLVMValueRef ir_next_phi(LLVMValueRef phi) { return LLVMIsAPHINode(LLVMGetNextInstruction(phi)); }

LLVMValueRef ir_first_after_phis(LLVMBasicBlockRef block) {
    LLVMValueRef first = LLVMGetFirstInstruction(block);
    while (ir_is(first, LLVMPHI)) first = LLVMGetNextInstruction(first);
    return first;
}

static void handle_fatal_error(const char *cause) { internal_error("LLVM could not go on: %s", cause); }

// A warning, such as that a loop was not unrolled, would speak of code that the user never wrote.
static void handle_diagnostic(LLVMDiagnosticInfoRef diagnostic, void *unused) {
    (void)unused;
    if (LLVMGetDiagInfoSeverity(diagnostic) == LLVMDSError) handle_fatal_error(LLVMGetDiagInfoDescription(diagnostic));
}

static LLVMContextRef context;

void ir_use_context(LLVMContextRef existing) { context = existing; }

LLVMContextRef ir_context(void) {
    if (context) return context;
    context = LLVMContextCreate();
    LLVMContextSetDiagnosticHandler(context, handle_diagnostic, NULL);
    LLVMInstallFatalErrorHandler(handle_fatal_error);
    return context;
}

LLVMTypeRef ir_void(void) { return LLVMVoidTypeInContext(ir_context()); }
LLVMTypeRef ir_pointer(void) { return LLVMPointerTypeInContext(ir_context(), 0); }
LLVMTypeRef ir_int(unsigned bits) { return LLVMIntTypeInContext(ir_context(), bits); }

LLVMValueRef ir_bool(bool value) { return LLVMConstInt(ir_int(1), value, false); }
LLVMValueRef ir_i32(int64_t value) { return ir_constant(ir_int(32), value); }
LLVMValueRef ir_i64(int64_t value) { return ir_constant(ir_int(64), value); }
LLVMValueRef ir_null(void) { return LLVMConstNull(ir_pointer()); }

LLVMValueRef ir_constant(LLVMTypeRef integer_type, int64_t value) {
    unsigned bits = LLVMGetIntTypeWidth(integer_type);
    if (bits >= 64) return LLVMConstInt(integer_type, (uint64_t)value, true);
    return LLVMConstInt(integer_type, (uint64_t)value & ((UINT64_C(1) << bits) - 1), false);
}

LLVMValueRef ir_string(LLVMModuleRef module, const char *text) {
    LLVMValueRef bytes = LLVMConstStringInContext2(ir_context(), text, strlen(text), false);
    LLVMValueRef global = LLVMAddGlobal(module, LLVMTypeOf(bytes), "hd.text");
    LLVMSetInitializer(global, bytes);
    LLVMSetGlobalConstant(global, true);
    LLVMSetLinkage(global, LLVMPrivateLinkage);
    LLVMSetUnnamedAddress(global, LLVMGlobalUnnamedAddr);
    LLVMSetAlignment(global, 1);
    return global;
}

const char *ir_string_text(LLVMValueRef value) {
    LLVMValueRef bytes = LLVMIsAGlobalVariable(value) ? LLVMGetInitializer(value) : NULL;
    size_t length;
    return bytes && LLVMIsAConstantDataArray(bytes) ? LLVMGetAsString(bytes, &length) : NULL;
}

const char *ir_name(LLVMValueRef value) {
    size_t length;
    const char *name = LLVMGetValueName2(value, &length);
    return length ? name : "";
}

void ir_rename(LLVMValueRef value, const char *name) { LLVMSetValueName2(value, name, strlen(name)); }

bool ir_is_numbered(const char *name, const char *stem) {
    if (!g_str_has_prefix(name, stem)) return false;
    name += strlen(stem);
    return name[strspn(name, "0123456789")] == '\0';
}

bool ir_has_kind(LLVMValueRef value, LLVMTypeKind kind) { return LLVMGetTypeKind(LLVMTypeOf(value)) == kind; }

bool ir_is(LLVMValueRef value, LLVMOpcode opcode) { return value && LLVMGetInstructionOpcode(value) == opcode; }

bool ir_is_integer(LLVMValueRef value, int64_t *result) {
    if (!LLVMIsAConstantInt(value) || !ir_has_kind(value, LLVMIntegerTypeKind)) return false;
    if (LLVMGetIntTypeWidth(LLVMTypeOf(value)) > 64) return false;
    *result = LLVMConstIntGetSExtValue(value);
    return true;
}

LLVMValueRef ir_callee(LLVMValueRef instruction) {
    if (!ir_is(instruction, LLVMCall) && !ir_is(instruction, LLVMInvoke)) return NULL;
    return LLVMIsAFunction(LLVMGetCalledValue(instruction));
}

const char *ir_callee_name(LLVMValueRef instruction) {
    LLVMValueRef callee = ir_callee(instruction);
    return callee ? ir_name(callee) : "";
}

bool ir_calls(LLVMValueRef instruction, const char *name) { return g_str_equal(ir_callee_name(instruction), name); }

bool ir_function_calls(LLVMValueRef function, const char *name) {
    ir_foreach_in_function(instruction, function)
        if (ir_calls(instruction, name)) return true;
    return false;
}

LLVMValueRef ir_function_of(LLVMValueRef instruction) {
    return LLVMGetBasicBlockParent(LLVMGetInstructionParent(instruction));
}

LLVMModuleRef ir_module_of(LLVMValueRef instruction) { return LLVMGetGlobalParent(ir_function_of(instruction)); }

LLVMValueRef ir_terminator_beside(LLVMValueRef instruction) {
    return LLVMGetBasicBlockTerminator(LLVMGetInstructionParent(instruction));
}

unsigned ir_instruction_count(LLVMValueRef function) {
    unsigned count = 0;
    ir_foreach_in_function(instruction, function) count++;
    return count;
}

GPtrArray *ir_users(LLVMValueRef value) {
    GPtrArray *users = list_new();
    g_autoptr(GHashTable) seen = map_new();
    ir_foreach_user(user, value)
        if (set_add(seen, user)) list_add(users, user);
    return users;
}

GPtrArray *ir_predecessors(LLVMBasicBlockRef block) {
    GPtrArray *blocks = list_new();
    g_autoptr(GPtrArray) users = ir_users(LLVMBasicBlockAsValue(block));
    each(LLVMValueRef, user, users)
        if (LLVMIsATerminatorInst(user)) list_add(blocks, LLVMGetInstructionParent(user));
    return blocks;
}

LLVMValueRef ir_base_pointer(LLVMValueRef pointer) {
    while (ir_is(pointer, LLVMGetElementPtr) ||
           (LLVMIsAConstantExpr(pointer) && LLVMGetConstOpcode(pointer) == LLVMGetElementPtr))
        pointer = LLVMGetOperand(pointer, 0);
    return pointer;
}

LLVMValueRef ir_accessed_pointer(LLVMValueRef instruction) {
    switch (LLVMGetInstructionOpcode(instruction)) {
    case LLVMLoad:
    case LLVMAtomicRMW:
    case LLVMAtomicCmpXchg: return LLVMGetOperand(instruction, 0);
    case LLVMStore: return LLVMGetOperand(instruction, 1);
    default: return NULL;
    }
}

uint64_t ir_accessed_bytes(LLVMValueRef instruction) {
    int64_t bytes;
    if (LLVMIsAMemIntrinsic(instruction))
        return ir_is_integer(LLVMGetOperand(instruction, 2), &bytes) ? (uint64_t)bytes : 0;
    LLVMValueRef value =
        ir_is(instruction, LLVMLoad) ? instruction : LLVMGetOperand(instruction, !ir_is(instruction, LLVMStore));
    return LLVMStoreSizeOfType(LLVMGetModuleDataLayout(ir_module_of(instruction)), LLVMTypeOf(value));
}

bool ir_is_division(LLVMValueRef instruction) {
    LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
    return opcode == LLVMUDiv || opcode == LLVMSDiv || opcode == LLVMURem || opcode == LLVMSRem;
}

uint64_t ir_size_of(LLVMModuleRef module, LLVMTypeRef type) {
    return LLVMTypeIsSized(type) ? LLVMABISizeOfType(LLVMGetModuleDataLayout(module), type) : 0;
}

uint64_t ir_alloca_bytes(LLVMValueRef alloca) {
    int64_t count;
    if (!ir_is_integer(LLVMGetOperand(alloca, 0), &count)) return 0;
    return (uint64_t)count * ir_size_of(ir_module_of(alloca), LLVMGetAllocatedType(alloca));
}

GPtrArray *ir_named_metadata(LLVMModuleRef module, const char *name) {
    GPtrArray *nodes = list_new();
    g_ptr_array_set_size(nodes, (int)LLVMGetNamedMetadataNumOperands(module, name));
    LLVMGetNamedMetadataOperands(module, name, (LLVMValueRef *)nodes->pdata);
    return nodes;
}

unsigned ir_metadata_kind(const char *name) { return LLVMGetMDKindIDInContext(ir_context(), name, strlen(name)); }

void ir_mark(LLVMValueRef instruction, const char *name) {
    LLVMSetMetadata(instruction, ir_metadata_kind(name), LLVMMDNodeInContext(ir_context(), NULL, 0));
}

unsigned ir_attribute_kind(const char *name) { return LLVMGetEnumAttributeKindForName(name, strlen(name)); }

LLVMAttributeRef ir_attribute(const char *name, uint64_t value) {
    return LLVMCreateEnumAttribute(ir_context(), ir_attribute_kind(name), value);
}

void ir_add_attributes(LLVMValueRef function, LLVMAttributeIndex index, const char *names) {
    g_auto(GStrv) words = g_strsplit(names, " ", -1);
    for (char **word = words; *word; word++) LLVMAddAttributeAtIndex(function, index, ir_attribute(*word, 0));
}

void ir_add_string_attribute(LLVMValueRef function, const char *key, const char *value) {
    LLVMAddAttributeAtIndex(function, LLVMAttributeFunctionIndex,
                            LLVMCreateStringAttribute(ir_context(), key, strlen(key), value, strlen(value)));
}

void ir_set_memory(LLVMValueRef function, enum ir_memory memory) {
    // llvm/Support/ModRef.h gives each location two bits, and inaccessible memory is the second location.
    enum { HIDDEN_READ_WRITE = 3 << 2 };
    if (memory == IR_MEMORY_ANY)
        LLVMRemoveEnumAttributeAtIndex(function, LLVMAttributeFunctionIndex, ir_attribute_kind("memory"));
    else
        LLVMAddAttributeAtIndex(function, LLVMAttributeFunctionIndex,
                                ir_attribute("memory", memory == IR_MEMORY_HIDDEN ? HIDDEN_READ_WRITE : 0));
}

bool ir_is_pure_call(LLVMValueRef call) {
    LLVMValueRef callee = ir_callee(call);
    if (!callee) return false;
    LLVMAttributeRef memory =
        LLVMGetEnumAttributeAtIndex(callee, LLVMAttributeFunctionIndex, ir_attribute_kind("memory"));
    return memory && LLVMGetEnumAttributeValue(memory) == 0;
}
