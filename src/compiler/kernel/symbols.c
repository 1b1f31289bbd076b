#include "kernel/symbols.h"

#include "ir/build.h"
#include "ir/edit.h"

#define QUALIFIER ".hd."

const char *qualified_name(const char *name, const char *id) {
    // A first byte of 1 marks a name that an `asm` label gave.
    g_autofree char *qualified = g_strconcat(name + (*name == '\1'), QUALIFIER, id, NULL);
    return g_intern_string(qualified);
}

bool is_qualified(const char *name) { return strstr(name, QUALIFIER); }

const char *source_name(const char *name) {
    const char *end = strstr(name, QUALIFIER);
    g_autofree char *plain = g_strndup(name, end ? (size_t)(end - name) : strlen(name));
    return g_intern_string(plain);
}

LLVMValueRef find_symbol(LLVMModuleRef module, const char *name) {
    LLVMValueRef found = LLVMGetNamedFunction(module, name);
    if (!found) found = LLVMGetNamedGlobal(module, name);
    if (!found) found = LLVMGetNamedGlobalAlias(module, name, strlen(name));
    return found ? found : LLVMGetNamedGlobalIFunc(module, name, strlen(name));
}

LLVMValueRef declare_like(LLVMModuleRef module, LLVMValueRef global, const char *name) {
    LLVMTypeRef type = LLVMGlobalGetValueType(global);
    if (LLVMGetTypeKind(type) == LLVMFunctionTypeKind) return LLVMAddFunction(module, name, type);
    LLVMValueRef variable = LLVMAddGlobal(module, type, name);
    if (!LLVMIsAGlobalVariable(global)) return variable;
    LLVMSetAlignment(variable, LLVMGetAlignment(global));
    size_t count;
    LLVMValueMetadataEntry *entries = LLVMGlobalCopyAllMetadata(global, &count);
    for (unsigned k = 0; k < count; k++)
        LLVMGlobalSetMetadata(variable, LLVMValueMetadataEntriesGetKind(entries, k),
                              LLVMValueMetadataEntriesGetMetadata(entries, k));
    LLVMDisposeValueMetadataEntries(entries);
    return variable;
}

LLVMValueRef host_symbol(LLVMModuleRef host, LLVMValueRef global) {
    LLVMValueRef symbol = find_symbol(host, ir_name(global));
    if (symbol) return symbol;
    symbol = declare_like(host, global, ir_name(global));
    if (LLVMGetLinkage(global) == LLVMExternalWeakLinkage) LLVMSetLinkage(symbol, LLVMExternalWeakLinkage);
    return symbol;
}

// A struct's name differs from module to module.
static void append_type(GString *text, LLVMTypeRef type) {
    if (LLVMGetTypeKind(type) == LLVMStructTypeKind) {
        g_string_append_c(text, '{');
        for (unsigned k = 0; k < LLVMCountStructElementTypes(type); k++)
            append_type(text, LLVMStructGetTypeAtIndex(type, k));
        g_string_append_c(text, '}');
    } else if (LLVMGetTypeKind(type) == LLVMArrayTypeKind) {
        g_string_append_printf(text, "%" G_GUINT64_FORMAT "x", LLVMGetArrayLength2(type));
        append_type(text, LLVMGetElementType(type));
    } else {
        char *printed = LLVMPrintTypeToString(type);
        g_string_append_printf(text, "%s,", printed);
        LLVMDisposeMessage(printed);
    }
}

const char *signature_of(LLVMTypeRef function_type) {
    unsigned count = LLVMCountParamTypes(function_type);
    g_autofree LLVMTypeRef *parameters = g_new(LLVMTypeRef, count + 1);
    LLVMGetParamTypes(function_type, parameters);
    g_autoptr(GString) text = g_string_new(NULL);
    append_type(text, LLVMGetReturnType(function_type));
    for (unsigned k = 0; k < count; k++) append_type(text, parameters[k]);
    return g_intern_string(text->str);
}

LLVMTypeRef type_called(LLVMValueRef call) {
    g_autoptr(GPtrArray) types = list_new();
    for (unsigned k = 0; k < LLVMGetNumArgOperands(call); k++) list_add(types, LLVMTypeOf(LLVMGetOperand(call, k)));
    return LLVMFunctionType(LLVMTypeOf(call), (LLVMTypeRef *)types->pdata, types->len, false);
}

LLVMValueRef call_like(LLVMBuilderRef builder, LLVMValueRef call, LLVMValueRef function) {
    g_autoptr(GPtrArray) arguments = list_new();
    for (unsigned k = 0; k < LLVMGetNumArgOperands(call); k++) list_add(arguments, LLVMGetOperand(call, k));
    return ir_call(builder, function, (LLVMValueRef *)arguments->pdata, arguments->len);
}

bool is_defined_constant(LLVMValueRef global) {
    return LLVMIsAGlobalVariable(global) && LLVMIsGlobalConstant(global) && LLVMGetInitializer(global);
}

GPtrArray *globals_behind(LLVMValueRef global) {
    g_autoptr(GHashTable) seen = map_new();
    GPtrArray *reached = list_new();
    ir_collect_globals(global, seen, reached);
    each(LLVMValueRef, part, reached)
        if (LLVMIsAGlobalVariable(part) && LLVMGetInitializer(part) && (part == global || LLVMIsGlobalConstant(part)))
            ir_collect_globals(LLVMGetInitializer(part), seen, reached);
    return reached;
}
