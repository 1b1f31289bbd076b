#include "link/embed.h"

#include <llvm-c/BitWriter.h>

#include "ir/build.h"
#include "kernel/device_module.h"
#include "kernel/library.h"
#include "kernel/markers.h"
#include "kernel/symbols.h"
#include "kernel/verify.h"
#include "link/unit.h"
#include "targets/target.h"

struct embedding {
    LLVMModuleRef host;
    LLVMMemoryBufferRef bitcode;
    struct unit_header header;
    const char *id;
    GString *index;
};

static void add_entry(Embedding *embedding, enum index_entry kind, const char *name, const char *value) {
    g_string_append_c(embedding->index, (char)kind);
    g_string_append_len(embedding->index, name, (gssize)strlen(name) + 1);
    g_string_append_len(embedding->index, value, (gssize)strlen(value) + 1);
}

// Weak, because the same file may be compiled twice, alike, and both objects linked.
static void add_alias(const Embedding *embedding, LLVMValueRef global) {
    LLVMValueRef alias = LLVMAddAlias2(embedding->host, LLVMGlobalGetValueType(global), 0,
                                       LLVMIsAGlobalAlias(global) ? LLVMAliasGetAliasee(global) : global,
                                       qualified_name(ir_name(global), embedding->id));
    LLVMSetLinkage(alias, LLVMWeakAnyLinkage);
    LLVMSetVisibility(alias, LLVMHiddenVisibility);
}

// Passes that lower profiling rewrite or delete these.
static bool is_llvms_own(const char *name) {
    return g_str_has_prefix(name, "llvm.") || g_str_has_prefix(name, "__llvm_") || g_str_has_prefix(name, "__prof");
}

static bool passes(LLVMValueRef call, LLVMValueRef value) {
    for (unsigned k = 0; k < LLVMGetNumArgOperands(call); k++)
        if (LLVMGetOperand(call, k) == value) return true;
    return false;
}

// The list of constructors, for one, leads to no pointer of the program's.
static bool is_taken(LLVMValueRef value) {
    ir_foreach_user(user, value) {
        if (ir_is(user, LLVMCall) || ir_is(user, LLVMInvoke)) {
            if (passes(user, value) && !g_str_has_prefix(ir_callee_name(user), "__kmpc_")) return true;
        } else if (LLVMIsAGlobalValue(user) || LLVMIsAInstruction(user)) {
            if (LLVMIsAInstruction(user) || (!is_llvms_own(ir_name(user)) && !LLVMIsAFunction(user))) return true;
        } else if (!LLVMIsABlockAddress(user) && is_taken(user)) {
            return true;
        }
    }
    return false;
}

static void index_definition(Embedding *embedding, LLVMValueRef global, const char *signature) {
    LLVMLinkage linkage = LLVMGetLinkage(global);
    if (linkage == LLVMCommonLinkage) {
        g_autofree char *bytes =
            g_strdup_printf("%" G_GUINT64_FORMAT, ir_size_of(embedding->host, LLVMGlobalGetValueType(global)));
        add_entry(embedding, ENTRY_COMMON, ir_name(global), bytes);
    } else if (linkage == LLVMWeakAnyLinkage) {
        add_entry(embedding, ENTRY_WEAK, ir_name(global), signature);
    } else if (linkage == LLVMExternalLinkage) {
        add_entry(embedding, ENTRY_STRONG, ir_name(global), signature);
    }
}

// Gives whether it needs an alias.
static bool index_global(Embedding *embedding, LLVMValueRef global) {
    LLVMTypeRef type = LLVMGlobalGetValueType(global);
    bool is_function = LLVMGetTypeKind(type) == LLVMFunctionTypeKind, is_local = has_local_linkage(global);
    if (!*ir_name(global) || is_llvms_own(ir_name(global)) || LLVMGetLinkage(global) == LLVMPrivateLinkage ||
        (!is_function && LLVMIsThreadLocal(global)))
        return false;
    bool is_defined = !LLVMIsDeclaration(global) && !LLVMIsAGlobalIFunc(global);
    bool has_pointer = is_function && is_taken(global);
    const char *signature = has_pointer || (is_function && is_defined && !is_local) ? signature_of(type) : "";
    if (is_defined && !is_local) index_definition(embedding, global, signature);
    if (has_pointer)
        add_entry(embedding, ENTRY_TAKEN, is_local ? qualified_name(ir_name(global), embedding->id) : ir_name(global),
                  signature);
    if (!is_defined || !is_local) return is_defined && LLVMGetLinkage(global) == LLVMWeakAnyLinkage;
    if (!LLVMIsAGlobalVariable(global)) return has_pointer;
    return !LLVMIsGlobalConstant(global) && !is_shared_variable(global) && !is_frozen(global);
}

Embedding *begin_embedding(LLVMModuleRef host, const struct settings *settings) {
    Embedding *embedding = g_new(Embedding, 1);
    LLVMMemoryBufferRef bitcode = LLVMWriteBitcodeToMemoryBuffer(host);
    *embedding = (Embedding){.host = host, .bitcode = bitcode, .index = g_string_new(NULL)};
    embedding->header = (struct unit_header){.magic = UNIT_MAGIC,
                                             .version = UNIT_VERSION,
                                             .bitcode_bytes = LLVMGetBufferSize(bitcode),
                                             .warp_size = settings->warp_size,
                                             .widest_cpu_isa = settings->widest_cpu_isa,
                                             .debug = settings->debug};
    embedding->id = unit_id(&embedding->header, LLVMGetBufferStart(bitcode));
    memcpy(embedding->header.id, embedding->id, UNIT_ID_DIGITS);

    g_autoptr(GPtrArray) targets = target_names(settings);
    each(const char *, target, targets) add_entry(embedding, ENTRY_TARGET, target, "");
    g_autoptr(GPtrArray) globals = globals_of_module(host);
    g_autoptr(GPtrArray) aliased = list_new();
    each(LLVMValueRef, global, globals)
        if (index_global(embedding, global)) list_add(aliased, global);
    each(LLVMValueRef, global, aliased) add_alias(embedding, global);
    return embedding;
}

static LLVMBuilderRef begin_weak_function(LLVMValueRef function) {
    LLVMSetLinkage(function, LLVMWeakAnyLinkage);
    LLVMSetVisibility(function, LLVMHiddenVisibility);
    return ir_builder_at_end(ir_new_block(function, ""));
}

// It runs only if a linker script has thrown the units away.
static void define_guard(LLVMModuleRef host) {
    LLVMTypeRef parameters[] = {ir_pointer(), ir_int(32)};
    LLVMSetVisibility(ir_declare(host, LINK_GUARD, ir_void(), parameters, 2), LLVMHiddenVisibility);
    LLVMValueRef function = ir_declare(host, "__wrap_" LINK_GUARD, ir_void(), parameters, 2);
    // Under -flto, GNU ld does not tell the optimiser that --wrap will need it.
    LLVMSetSection(ir_append_to_list(host, "llvm.compiler.used", function), "llvm.metadata");
    g_auto(LLVMBuilderRef) builder = begin_weak_function(function);
    LLVMValueRef cause =
        ir_string(host, "this kernel was not finished at the link; link with hdcc, and keep the section " UNIT_SECTION);
    ir_call_named(builder, MARKER_INVALID, ir_void(),
                  IR_VALUES(cause, LLVMGetParam(function, 0), LLVMGetParam(function, 1)));
    LLVMBuildRetVoid(builder);
}

LLVMValueRef add_launcher(Embedding *embedding, const struct kernel *kernel) {
    LLVMModuleRef host = embedding->host;
    if (!embedding->header.deferred_count++) define_guard(host);
    g_autofree char *number = g_strdup_printf("%u", kernel->number);
    add_entry(embedding, ENTRY_DEFERRED, number, launcher_terms(kernel));
    LLVMValueRef launcher = ir_declare(host, launcher_name(embedding->id, kernel->number), ir_void(),
                                       IR_TYPES(ir_pointer(), ir_pointer(), ir_pointer()));
    g_auto(LLVMBuilderRef) builder = begin_weak_function(launcher);
    ir_call_named(builder, LINK_GUARD, ir_void(),
                  IR_VALUES(ir_string(host, kernel->place.file), ir_i32(kernel->place.line)));
    LLVMBuildRetVoid(builder);
    return launcher;
}

// Only a relocation makes an undefined name an error.
void refuse_other_linkers(Embedding *embedding) {
    LLVMModuleRef host = embedding->host;
    if (!embedding->header.deferred_count) define_guard(host);
    LLVMValueRef guard = LLVMGetNamedFunction(host, LINK_GUARD);
    LLVMSetSection(ir_append_to_list(host, "llvm.used", ir_record(host, "hd.guard", &guard, 1)), "llvm.metadata");
}

void note_library_calls(Embedding *embedding, LLVMModuleRef device, const char *file) {
    ir_foreach_function(function, device)
        if (LLVMIsDeclaration(function) && LLVMGetFirstUse(function) && is_library_extension(ir_name(function)))
            add_entry(embedding, ENTRY_ASSUMED, ir_name(function), file);
}

static void append_bytes(GString *text, const void *start, size_t count) {
    enum { LINE = 4096 };
    for (size_t done = 0; done < count; done += LINE) {
        char line[4 * LINE], *end = line;
        for (size_t k = done; k < MIN(count, done + LINE); k++) {
            unsigned char byte = ((const unsigned char *)start)[k];
            if (byte >= ' ' && byte <= '~' && byte != '"' && byte != '\\') {
                *end++ = (char)byte;
                continue;
            }
            *end++ = '\\';
            for (int shift = 6; shift >= 0; shift -= 3) *end++ = (char)('0' + (byte >> shift & 7));
        }
        g_string_append(text, ".ascii \"");
        g_string_append_len(text, line, end - line);
        g_string_append(text, "\"\n");
    }
}

// Only assembly can make a section that is not loaded, and it passes through -S and -flto. R keeps --gc-sections off.
void finish_embedding(Embedding *embedding, GPtrArray *needed) {
    g_autoptr(GString) text = g_string_new(".pushsection " UNIT_SECTION ",\"R\",%progbits\n");
    embedding->header.index_bytes = embedding->index->len;
    append_bytes(text, &embedding->header, sizeof embedding->header);
    append_bytes(text, embedding->index->str, embedding->index->len);
    append_bytes(text, LLVMGetBufferStart(embedding->bitcode), LLVMGetBufferSize(embedding->bitcode));
    g_string_append(text, ".popsection\n");
    each(const char *, name, needed) {
        LLVMValueRef symbol = find_symbol(embedding->host, name);
        if (!symbol || (LLVMIsDeclaration(symbol) && LLVMGetLinkage(symbol) == LLVMExternalLinkage))
            g_string_append_printf(text, ".globl \"%s\"\n", name + (*name == '\1'));
    }
    LLVMAppendModuleInlineAsm(embedding->host, text->str, text->len);
}

void embedding_free(Embedding *embedding) {
    LLVMDisposeMemoryBuffer(embedding->bitcode);
    g_string_free(embedding->index, true);
    g_free(embedding);
}
