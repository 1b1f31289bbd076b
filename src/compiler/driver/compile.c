#include "driver/compile.h"

#include <llvm-c/BitWriter.h>
#include <llvm-c/Linker.h>
#include <stdlib.h>

#include "driver/clang.h"
#include "driver/process.h"
#include "ir/native.h"
#include "ir/passes.h"
#include "translate.h"

static char *with_suffix(const char *path, const char *suffix) {
    const char *dot = strrchr(path, '.');
    int length = (int)(dot && !strchr(dot, '/') ? (size_t)(dot - path) : strlen(path));
    return g_strdup_printf("%.*s%s", length, path, suffix);
}

static char *base_with_suffix(const struct argument *source, const char *suffix) {
    g_autofree char *base = g_path_get_basename(source->text);
    return with_suffix(base, suffix);
}

char *default_output(const struct command *command, const struct argument *source) {
    bool is_text = command->goal == GOAL_ASSEMBLY;
    return base_with_suffix(source, find_flag(command, "-emit-llvm") ? (is_text ? ".ll" : ".bc")
                                    : is_text                        ? ".s"
                                                                     : ".o");
}

// Clang would name the dependency file and its target after the temporary file.
static void name_dependencies(GPtrArray *words, const struct command *command, const struct argument *source) {
    if (!find_flag(command, "-MD") && !find_flag(command, "-MMD") && !find_flag(command, "-Wp,-M*D,*")) return;
    const char *target = command->output ? command->output : base_with_suffix(source, ".o");
    if (!find_flag(command, "-MF*") && !find_flag(command, "-Wp,-M*D,*"))
        add_words(words, "-MF", with_suffix(target, ".d"), NULL);
    if (!find_flag(command, "-MT*") && !find_flag(command, "-MQ*")) add_words(words, "-MQ", target, NULL);
}

static void name_coverage_files(GPtrArray *words, const struct command *command, const struct argument *source) {
    bool has_both = find_flag(command, "--coverage") || find_flag(command, "-coverage");
    g_autofree char *base = base_with_suffix(source, ".o");
    g_autofree char *object = command->goal == GOAL_LINK
                                  ? g_strdup_printf("%s-%s", command->output ? command->output : "a", base)
                                  : g_strdup(command->output ? command->output : base);
    g_autofree char *path = g_canonicalize_filename(object, NULL);
    if (has_both || find_flag(command, "-ftest-coverage"))
        add_words(words, "-Xclang", g_strconcat("-coverage-notes-file=", with_suffix(path, ".gcno"), NULL), NULL);
    if (has_both || find_flag(command, "-fprofile-arcs"))
        add_words(words, "-Xclang", g_strconcat("-coverage-data-file=", with_suffix(path, ".gcda"), NULL), NULL);
}

// No pass has run on raw IR, so its blocks are in source order at every level of optimisation, and named for the
// statements that they come from. Debug information says where each variable is declared.
static int run_front_end(const struct command *command, const struct argument *source, const char *bitcode) {
    GPtrArray *words = clang_command(command, STAGE_FRONT);
    name_dependencies(words, command, source);
    name_coverage_files(words, command, source);
    if (command->settings.debug != DEBUG_FULL) list_add(words, "-g");
    add_words(words, "-Xclang", "-disable-llvm-passes", "-Xclang", "-disable-lifetime-markers",
              "-fno-discard-value-names", "-fextend-variable-liveness=none", "-fno-lto", "-emit-llvm", "-c", "-o",
              bitcode, NULL);
    if (source->language) add_words(words, "-x", source->language, NULL);
    list_add(words, source->text);
    return run_program(words);
}

static int run_back_end(const struct command *command, LLVMModuleRef host, const char *output) {
    const char *bitcode = temporary_file(".bc");
    if (LLVMWriteBitcodeToFile(host, bitcode)) {
        error_at(NOWHERE, "cannot write '%s'", bitcode);
        return EXIT_FAILURE;
    }
    GPtrArray *words = clang_command(command, STAGE_BACK);
    add_words(words, command->goal == GOAL_ASSEMBLY ? "-S" : "-c", "-o", output, "-x", "ir", bitcode, NULL);
    return run_program(words);
}

// Kernels are compiled here, optimised whatever the level of the host's code, and the two objects become one.
static int build_object(const struct command *command, LLVMModuleRef host, LLVMModuleRef native, const char *output) {
    const char *host_object = temporary_file(".o"), *native_object = temporary_file(".o");
    int status = run_back_end(command, host, host_object);
    if (status || !ir_emit(native, native_object, LLVMObjectFile)) return status ? status : EXIT_FAILURE;
    GPtrArray *words = list_new();
    add_words(words, HEDDLE_LLD, "-r", "-o", output, host_object, native_object, NULL);
    return run_program(words);
}

static bool wants_plain_object(const struct command *command) {
    const struct argument *lto = find_flag(command, "-f*lto"), *lto_kind = find_flag(command, "-flto=*");
    bool has_lto = lto ? g_str_equal(lto->text, "-flto") : lto_kind != NULL;
    return command->goal != GOAL_ASSEMBLY && !has_lto && !find_flag(command, "-emit-llvm");
}

static char *digest_of(const char *path, unsigned warp_size) {
    g_autofree char *bytes = NULL;
    gsize length = 0;
    g_file_get_contents(path, &bytes, &length, NULL);
    g_autofree char *digest = g_compute_checksum_for_data(G_CHECKSUM_SHA1, (const guchar *)bytes, length);
    return g_strdup_printf("%.20s.%u", digest, warp_size);
}

static bool save_assembly(LLVMModuleRef native, const char *stem) {
    g_autofree char *path = g_strconcat(stem, ".cpu.s", NULL);
    return ir_emit(LLVMCloneModule(native), path, LLVMAssemblyFile);
}

int compile_source(const struct command *command, const struct argument *source, const char *output) {
    const char *raw = temporary_file(".bc");
    int status = run_front_end(command, source, raw);
    if (status) return status;
    g_autofree char *stem = base_with_suffix(source, "");
    g_autofree char *unique = digest_of(raw, command->settings.warp_size);
    struct settings settings = command->settings;
    settings.stem = command->saves_temporaries ? stem : NULL;
    LLVMModuleRef host = ir_read(raw), native = NULL;
    if (!host || !translate(host, &settings, unique, &native)) return EXIT_FAILURE;
    if (native && settings.stem && !save_assembly(native, stem)) return EXIT_FAILURE;
    if (native && wants_plain_object(command)) {
        status = build_object(command, host, native, output);
        LLVMDisposeModule(native);
    } else {
        if (native) LLVMLinkModules2(host, native);
        status = run_back_end(command, host, output);
    }
    LLVMDisposeModule(host);
    return status;
}
