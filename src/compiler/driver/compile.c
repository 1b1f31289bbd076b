#include "driver/compile.h"

#include <llvm-c/BitWriter.h>
#include <llvm-c/DebugInfo.h>
#include <llvm-c/Linker.h>
#include <stdlib.h>

#include "driver/clang.h"
#include "driver/locations.h"
#include "driver/plugin.h"
#include "driver/process.h"
#include "driver/side_files.h"
#include "ir/children.h"
#include "ir/native.h"
#include "ir/passes.h"
#include "kernel/markers.h"
#include "translate.h"

// The first run of clang has the user's flags and the real output, so that it warns, and names its side files, as
// clang alone would. No pass runs on raw IR, so its blocks are in source order at every level of optimisation, and
// named for the statements that they come from. Debug information says where each variable is declared.
static int run_front_end(const struct command *command, const struct argument *source, const char *raw,
                         const char *output) {
    GPtrArray *words = clang_command(command, STAGE_FRONT);
    // Another step uses the flags that this one does not.
    bool is_alone = command->goal != GOAL_LINK;
    each(struct argument *, argument, command->arguments) is_alone &= argument->stages || is_c_source(argument);
    list_add(words, is_alone ? "--start-no-unused-arguments" : "-Qunused-arguments");
    name_side_files(words, command, source, STAGE_FRONT);
    add_plugin(words, command, raw);
    if (command->settings.debug != DEBUG_FULL) add_words(words, "-Xclang", "-debug-info-kind=constructor", NULL);
    // Or the object would depend on the working directory.
    if (command->settings.debug == DEBUG_NONE) list_add(words, "-fdebug-compilation-dir=.");
    // The plug-in is called only on the way to machine code.
    bool needs_lto = find_flag(command, "-fsanitize=*cfi* -fwhole-program-vtables -fvirtual-function-elimination");
    if (uses_lto(command)) list_add(words, needs_lto ? "-ffat-lto-objects" : "-fno-lto");
    add_words(words, "-Xclang", "-disable-llvm-passes", "-Xclang", "-disable-lifetime-markers",
              "-fno-discard-value-names", "-fextend-variable-liveness=none", "--end-no-unused-arguments",
              command->goal == GOAL_ASSEMBLY ? "-S" : "-c", "-o", output, NULL);
    if (source->language) add_words(words, "-x", source->language, NULL);
    list_add(words, source->text);
    return run_program(words);
}

// Clang finds the place of a call to a function with the attribute `error` or `warning` by an offset into its input.
// The second run has another input, so each gets the first offset that is valid there.
static void reset_source_offsets(LLVMModuleRef host) {
    LLVMMetadataRef first = LLVMValueAsMetadata(ir_i64(2));
    LLVMValueRef node = LLVMMetadataAsValue(ir_context(), LLVMMDNodeInContext2(ir_context(), &first, 1));
    unsigned kind = ir_metadata_kind("srcloc");
    ir_foreach_function(function, host)
        ir_foreach_user(call, function)
            if (LLVMIsAInstruction(call) && LLVMGetMetadata(call, kind)) LLVMSetMetadata(call, kind, node);
}

static int run_back_end(const struct command *command, const struct argument *source, LLVMModuleRef host,
                        const char *output) {
    // Clang names some side files after its input.
    g_autofree char *name = base_with_suffix(source, ".bc");
    g_autofree char *bitcode = g_build_filename(temporary_folder(), name, NULL);
    reset_source_offsets(host);
    if (LLVMWriteBitcodeToFile(host, bitcode)) {
        error_at(NOWHERE, "cannot write '%s'", bitcode);
        return EXIT_FAILURE;
    }
    GPtrArray *words = clang_command(command, STAGE_BACK);
    add_quiet_flags(words);
    add_words(words, "-fno-show-source-location", "-fno-caret-diagnostics", NULL);
    name_side_files(words, command, source, STAGE_BACK);
    // Clang takes any IR to have debug information.
    if (command->settings.debug == DEBUG_NONE) list_add(words, "-gno-split-dwarf");
    // IR as text starts with the input's path.
    bool hides_path = command->goal == GOAL_ASSEMBLY && (uses_lto(command) || find_flag(command, "-emit-llvm"));
    add_words(words, command->goal == GOAL_ASSEMBLY ? "-S" : "-c", "-o", output, "-x", "ir", hides_path ? "-" : bitcode,
              NULL);
    return run_program_on(words, bitcode);
}

// Kernels are compiled here, optimised whatever the level of the host's code, and the objects become one.
static int build_object(const struct command *command, const struct argument *source, LLVMModuleRef host,
                        LLVMModuleRef native, GPtrArray *children, const char *output) {
    const char *host_object = is_stream(output) ? temporary_file(".o") : output, *native_object = temporary_file(".o");
    if (!ir_emit(native, native_object, LLVMObjectFile)) return EXIT_FAILURE;
    int status = run_back_end(command, source, host, host_object);
    if (status) return status;
    // A name may start with - or @.
    g_autofree char *input = g_strconcat(g_path_is_absolute(host_object) ? "" : "./", host_object, NULL);
    GPtrArray *words = list_new();
    add_words(words, lld_path(), "-r", "-o", output, input, native_object, NULL);
    return ir_await_parts(children, words) ? run_program(words) : EXIT_FAILURE;
}

// Clang's passes will see the kernels' code, and must not instrument it.
static void merge_native(LLVMModuleRef host, LLVMModuleRef native) {
    // A second unit of debug information would overwrite the host's notes.
    if (LLVMGetNamedMetadataNumOperands(host, "llvm.gcov")) LLVMStripModuleDebugInfo(native);
    ir_foreach_function(function, native)
        if (!LLVMIsDeclaration(function))
            ir_add_attributes(function, LLVMAttributeFunctionIndex,
                              "noprofile nosanitize_coverage disable_sanitizer_instrumentation");
    LLVMLinkModules2(host, native);
}

bool uses_heddle(LLVMModuleRef module) {
    ir_foreach_function(function, module)
        if (g_str_has_prefix(ir_name(function), MARKER_PREFIX)) return true;
    return false;
}

static char *digest_of(LLVMModuleRef module, unsigned warp_size) {
    LLVMMemoryBufferRef bitcode = LLVMWriteBitcodeToMemoryBuffer(module);
    g_autofree char *digest = g_compute_checksum_for_data(G_CHECKSUM_SHA1, (const guchar *)LLVMGetBufferStart(bitcode),
                                                          LLVMGetBufferSize(bitcode));
    LLVMDisposeMemoryBuffer(bitcode);
    return g_strdup_printf("%.20s.%u", digest, warp_size);
}

static bool save_assembly(LLVMModuleRef native, const char *stem) {
    g_autofree char *path = g_strconcat(stem, ".cpu.s", NULL);
    return ir_emit(LLVMCloneModule(native), path, LLVMAssemblyFile);
}

bool translate_source(const struct command *command, LLVMModuleRef host, const char *stem, GPtrArray *children,
                      LLVMModuleRef *native) {
    g_autofree char *unique = uses_heddle(host) ? digest_of(host, command->settings.warp_size) : NULL;
    struct settings settings = command->settings;
    settings.stem = stem;
    settings.children = children;
    return translate(host, &settings, unique, native) && (!*native || !stem || save_assembly(*native, stem));
}

static int finish_source(const struct command *command, const struct argument *source, const char *raw,
                         const char *output) {
    g_autofree char *stem = command->saves_temporaries ? base_with_suffix(source, "") : NULL;
    LLVMModuleRef host = ir_read(raw), native = NULL;
    bool is_object = command->goal != GOAL_ASSEMBLY && !uses_lto(command) && !find_flag(command, "-emit-llvm");
    g_autoptr(GPtrArray) children = g_ptr_array_new_with_free_func(ir_free_child);
    if (!host || !translate_source(command, host, stem, is_object && !stem ? children : NULL, &native))
        return EXIT_FAILURE;
    int status;
    if (native && is_object) {
        status = build_object(command, source, host, native, children, output);
        LLVMDisposeModule(native);
    } else {
        if (native) merge_native(host, native);
        status = run_back_end(command, source, host, output);
    }
    LLVMDisposeModule(host);
    return status;
}

int compile_source(const struct command *command, const struct argument *source, const char *output) {
    const char *raw = temporary_file(".bc");
    forget_errors();
    begin_output(output);
    int status = run_front_end(command, source, raw, output);
    if (status || !g_file_test(raw, G_FILE_TEST_EXISTS)) return end_output(status);
    remove_output(output);
    return end_output(finish_source(command, source, raw, output));
}
