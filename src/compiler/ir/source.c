#include "ir/source.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

#include "ir/build.h"

static const char *intern(const char *text, unsigned length) {
    g_autofree char *copy = g_strndup(text ? text : "", length);
    return g_intern_string(copy);
}

// Clang splits an absolute name at the part that it shares with the working directory, which may be a parent of it.
static const char *file_name(LLVMMetadataRef file) {
    if (!file) return NULL;
    unsigned length;
    const char *text = LLVMDIFileGetFilename(file, &length), *name = intern(text, length);
    text = LLVMDIFileGetDirectory(file, &length);
    const char *directory = intern(text, length);
    static const char *current;
    if (!current) current = g_get_current_dir();
    bool is_current = !length || g_str_equal(directory, ".") || g_str_equal(directory, current);
    if (g_path_is_absolute(name) || is_current) return name;
    g_autofree char *path = g_build_filename(directory, name, NULL);
    return g_intern_string(path);
}

struct place ir_place_of(LLVMMetadataRef location) {
    if (!location || !LLVMDILocationGetLine(location)) return NOWHERE;
    return (struct place){file_name(LLVMDIScopeGetFile(LLVMDILocationGetScope(location))),
                          LLVMDILocationGetLine(location), LLVMDILocationGetColumn(location)};
}

LLVMMetadataRef ir_location(LLVMValueRef instruction) {
    for (LLVMValueRef near = instruction; near; near = LLVMGetNextInstruction(near)) {
        LLVMMetadataRef location = LLVMInstructionGetDebugLoc(near);
        if (location && LLVMDILocationGetLine(location)) return location;
    }
    return NULL;
}

struct place ir_place(LLVMValueRef instruction) { return ir_place_of(ir_location(instruction)); }

static LLVMValueRef operand(LLVMMetadataRef node, unsigned index) {
    return LLVMGetOperand(LLVMMetadataAsValue(ir_context(), node), index);
}

static const char *string_operand(LLVMMetadataRef node, unsigned index) {
    LLVMValueRef value = operand(node, index);
    unsigned length = 0;
    const char *text = value ? LLVMGetMDString(value, &length) : NULL;
    return intern(text, length);
}

// The C API has no getters for these operands; llvm/IR/DebugInfoMetadata.h gives their numbers.
enum {
    PARENT_OF_SCOPE = 1,
    NAME_OF_SUBPROGRAM = 2,
    UNIT_OF_SUBPROGRAM = 5,
    ENUMS_OF_UNIT = 4,
    GLOBALS_OF_UNIT = 6,
    SCOPE_OF_VARIABLE = 0,
    NAME_OF_VARIABLE = 1,
    TYPE_OF_VARIABLE = 3,
    BASE_OF_TYPE = 5
};

LLVMMetadataRef ir_parent_scope(LLVMMetadataRef scope) { return LLVMValueAsMetadata(operand(scope, PARENT_OF_SCOPE)); }

LLVMMetadataRef ir_subprogram_of(LLVMMetadataRef location) {
    LLVMMetadataRef scope = LLVMDILocationGetScope(location);
    while (LLVMGetMetadataKind(scope) != LLVMDISubprogramMetadataKind) scope = ir_parent_scope(scope);
    return scope;
}

const char *ir_function_at(LLVMMetadataRef location) {
    return string_operand(ir_subprogram_of(location), NAME_OF_SUBPROGRAM);
}

void ir_note_inlined_calls(LLVMMetadataRef location) {
    for (LLVMMetadataRef call; location && (call = LLVMDILocationGetInlinedAt(location)); location = call) {
        // The body of a kernel statement is "called" by the function that it is written in.
        const char *callee = ir_function_at(location);
        if (callee != ir_function_at(call)) note_at(ir_place_of(call), "in '%s', called from here", callee);
    }
}

static bool is_restrict(LLVMMetadataRef variable) {
    enum { DWARF_TYPEDEF = 0x16, DWARF_CONST = 0x26, DWARF_RESTRICT = 0x37 };
    for (LLVMValueRef type = operand(variable, TYPE_OF_VARIABLE); type;
         type = operand(LLVMValueAsMetadata(type), BASE_OF_TYPE)) {
        unsigned tag = LLVMGetDINodeTag(LLVMValueAsMetadata(type));
        if (tag != DWARF_TYPEDEF && tag != DWARF_CONST) return tag == DWARF_RESTRICT;
    }
    return false;
}

struct declaration ir_variable_declaration(LLVMMetadataRef variable) {
    return (struct declaration){string_operand(variable, NAME_OF_VARIABLE),
                                {file_name(LLVMDIVariableGetFile(variable)), LLVMDIVariableGetLine(variable), 0},
                                NULL,
                                is_restrict(variable),
                                variable,
                                NULL};
}

LLVMMetadataRef ir_variable_type(LLVMMetadataRef variable) {
    LLVMValueRef type = operand(variable, TYPE_OF_VARIABLE);
    return type ? LLVMValueAsMetadata(type) : NULL;
}

uint64_t ir_variable_bytes(LLVMMetadataRef variable) {
    LLVMMetadataRef type = ir_variable_type(variable);
    // A typedef or a qualifier has no size of its own.
    while (!LLVMDITypeGetSizeInBits(type)) type = LLVMValueAsMetadata(operand(type, BASE_OF_TYPE));
    return LLVMDITypeGetSizeInBits(type) / 8;
}

GHashTable *ir_declarations(LLVMValueRef function) {
    GHashTable *declarations = map_new_owning(g_free);
    ir_foreach_in_function(instruction, function)
        for (LLVMDbgRecordRef record = LLVMGetFirstDbgRecord(instruction); record;
             record = LLVMGetNextDbgRecord(record)) {
            if (LLVMDbgRecordGetKind(record) != LLVMDbgRecordDeclare) continue;
            struct declaration found = ir_variable_declaration(LLVMDbgVariableRecordGetVariable(record));
            found.location = LLVMDbgRecordGetDebugLoc(record);
            struct place place = ir_place_of(found.location);
            if (place.file) found.place = place;
            found.block = LLVMGetInstructionParent(instruction);
            map_put(declarations, LLVMDbgVariableRecordGetValue(record, 0), g_memdup2(&found, sizeof found));
        }
    return declarations;
}

void ir_declare_again(const struct declaration *declaration, LLVMValueRef address, LLVMBasicBlockRef block) {
    LLVMDIBuilderRef debug = LLVMCreateDIBuilder(LLVMGetGlobalParent(LLVMGetBasicBlockParent(block)));
    LLVMDIBuilderInsertDeclareRecordBefore(debug, address, declaration->variable,
                                           LLVMDIBuilderCreateExpression(debug, NULL, 0), declaration->location,
                                           LLVMGetBasicBlockTerminator(block));
    LLVMDisposeDIBuilder(debug);
}

LLVMMetadataRef ir_global_description(LLVMValueRef global) {
    LLVMMetadataRef found = NULL;
    size_t count;
    LLVMValueMetadataEntry *entries = LLVMGlobalCopyAllMetadata(global, &count);
    for (unsigned k = 0; k < count; k++) {
        LLVMMetadataRef node = LLVMValueMetadataEntriesGetMetadata(entries, k);
        if (LLVMGetMetadataKind(node) == LLVMDIGlobalVariableExpressionMetadataKind) found = node;
    }
    LLVMDisposeValueMetadataEntries(entries);
    return found;
}

struct declaration ir_global_declaration(LLVMValueRef global) {
    LLVMMetadataRef node = ir_global_description(global);
    struct declaration found = {.name = ""};
    if (node) found = ir_variable_declaration(LLVMDIGlobalVariableExpressionGetVariable(node));
    return *found.name ? found : (struct declaration){.name = g_intern_string(ir_name(global))};
}

void ir_label_lines(LLVMModuleRef module) {
    LLVMDIBuilderRef debug = LLVMCreateDIBuilder(module);
    ir_foreach_function(function, module) {
        unsigned line = 0;
        ir_foreach_in_function(instruction, function) {
            LLVMMetadataRef location = LLVMInstructionGetDebugLoc(instruction);
            if (!location || ir_is(instruction, LLVMPHI) || LLVMDILocationGetLine(location) == line) continue;
            line = LLVMDILocationGetLine(location);
            LLVMMetadataRef scope = LLVMDILocationGetScope(location);
            LLVMMetadataRef label =
                LLVMDIBuilderCreateLabel(debug, scope, "line", strlen("line"), LLVMDIScopeGetFile(scope), line, false);
            if (line) LLVMDIBuilderInsertLabelBefore(debug, label, location, instruction);
        }
    }
    LLVMDisposeDIBuilder(debug);
}

LLVMValueRef ir_compile_unit(LLVMModuleRef module) {
    g_autoptr(GPtrArray) units = ir_named_metadata(module, "llvm.dbg.cu");
    return units->len ? units->pdata[0] : NULL;
}

void ir_move_to_compile_unit(LLVMModuleRef module, LLVMMetadataRef unit) {
    ir_foreach_function(function, module)
        if (LLVMGetSubprogram(function) && !LLVMIsDeclaration(function))
            LLVMReplaceMDNodeOperandWith(LLVMMetadataAsValue(ir_context(), LLVMGetSubprogram(function)),
                                         UNIT_OF_SUBPROGRAM, unit);
    ir_foreach_global(global, module) {
        LLVMMetadataRef description = ir_global_description(global);
        LLVMMetadataRef variable = description ? LLVMDIGlobalVariableExpressionGetVariable(description) : NULL;
        LLVMMetadataRef scope = variable ? LLVMDIVariableGetScope(variable) : NULL;
        if (scope && LLVMGetMetadataKind(scope) == LLVMDICompileUnitMetadataKind)
            LLVMReplaceMDNodeOperandWith(LLVMMetadataAsValue(ir_context(), variable), SCOPE_OF_VARIABLE, unit);
    }
    LLVMValueRef old = ir_compile_unit(module);
    for (unsigned k = ENUMS_OF_UNIT; old && k <= GLOBALS_OF_UNIT; k++) LLVMReplaceMDNodeOperandWith(old, k, NULL);
}

// A new description of the file would lack the checksum that the others have, and the assembler would warn.
static LLVMMetadataRef find_file(LLVMModuleRef module, const char *name) {
    ir_foreach_function(function, module) {
        LLVMMetadataRef subprogram = LLVMGetSubprogram(function), tried = NULL;
        if (subprogram && file_name(LLVMDIScopeGetFile(subprogram)) == name) return LLVMDIScopeGetFile(subprogram);
        ir_foreach_in_function(instruction, function) {
            LLVMMetadataRef location = LLVMInstructionGetDebugLoc(instruction);
            LLVMMetadataRef file = location ? LLVMDIScopeGetFile(LLVMDILocationGetScope(location)) : tried;
            if (file != tried && file_name(file) == name) return file;
            tried = file;
        }
    }
    return NULL;
}

void ir_describe_function(LLVMBuilderRef builder, struct place place) {
    LLVMValueRef function = ir_current_function(builder), unit = ir_compile_unit(LLVMGetGlobalParent(function));
    if (!unit) return;
    LLVMDIBuilderRef debug = LLVMCreateDIBuilder(LLVMGetGlobalParent(function));
    LLVMMetadataRef file = find_file(LLVMGetGlobalParent(function), place.file);
    if (!file) file = LLVMDIScopeGetFile(LLVMValueAsMetadata(unit));
    const char *name = ir_name(function);
    LLVMMetadataRef type = LLVMDIBuilderCreateSubroutineType(debug, file, NULL, 0, LLVMDIFlagZero);
    LLVMMetadataRef subprogram = LLVMDIBuilderCreateFunction(debug, file, name, strlen(name), "", 0, file, place.line,
                                                             type, true, true, place.line, LLVMDIFlagZero, true);
    // gdb 13 cannot read code that was inlined from another unit.
    LLVMReplaceMDNodeOperandWith(LLVMMetadataAsValue(ir_context(), subprogram), UNIT_OF_SUBPROGRAM,
                                 LLVMValueAsMetadata(unit));
    LLVMSetSubprogram(function, subprogram);
    LLVMSetCurrentDebugLocation2(
        builder, LLVMDIBuilderCreateDebugLocation(ir_context(), place.line, place.column, subprogram, NULL));
    LLVMDIBuilderFinalizeSubprogram(debug, subprogram);
    LLVMDisposeDIBuilder(debug);
}
