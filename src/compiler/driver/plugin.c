#include "driver/plugin.h"

#include <llvm-c/BitWriter.h>
#include <llvm-c/Transforms/PassBuilder.h>
#include <stdlib.h>

#include "driver/clang.h"
#include "driver/compile.h"
#include "driver/process.h"
#include "driver/response_files.h"
#include "ir/containers.h"
#include "link/dead_statics.h"

// The environment carries these to the plug-in.
#define RAW_PATH "HDCC_IMPL_RAW"
#define COMMAND_FILE "HDCC_IMPL_COMMAND"

// The flags with which clang 22 runs other passes than LLVM's default ones for the -O level.
#define CHANGES_PASSES                                                                                                 \
    "-f*sanitize* *coverage* -f*profil* -fpseudo-probe* -f*unroll* -f*vectorize -f*loop-interchange -f*loop-fusion "   \
    "-fdevirtualize-speculatively -fveclib* -fpass-plugin* -fplugin* -fembed* -fdebug-pass* -ftime-report* -Xclang* "  \
    "-Xarch* --config* -emit-llvm -Oz"

void add_plugin(GPtrArray *words, const struct command *command, const char *raw) {
    list_add(words, g_strconcat("-fpass-plugin=", installed_path("lib/heddle/plugin.so"), NULL));
    g_setenv(RAW_PATH, raw, true);
    bool may_finish = !command->saves_temporaries && !uses_lto(command) && !find_flag(command, CHANGES_PASSES) &&
                      !g_getenv("CCC_OVERRIDE_OPTIONS");
    // In clang's process, nothing else says where Heddle is.
    g_autofree char *runtime = g_strconcat("--hd-runtime=", command->runtime_folder, NULL);
    g_autofree char *given = quote_words(command->words), *added = quote_words((char *[]){runtime, NULL});
    g_autofree char *text = g_strconcat(given, "\n", added, NULL);
    g_autofree char *file = g_strconcat("@", may_finish ? temporary_text(text) : "", NULL);
    g_setenv(COMMAND_FILE, may_finish ? file : "", true);
}

// One of 0, 1, 2, 3 and s.
static char optimisation_level(const struct command *command) {
    const struct argument *flag = find_flag(command, "-O*");
    const char *level = flag ? flag->text + 2 : "0";
    if (!*level || g_str_equal(level, "g")) return '1';
    if (*level == 's') return 's';
    guint64 number = g_str_equal(level, "fast") ? 3 : g_ascii_strtoull(level, NULL, 10);
    return "0123"[MIN(number, 3)];
}

// As clang would have, had its passes not been turned off.
static void optimise(LLVMModuleRef module, LLVMTargetMachineRef machine, const struct command *command) {
    char level = optimisation_level(command);
    bool unrolls = level != '0' && level != '1';
    LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
    LLVMPassBuilderOptionsSetLoopUnrolling(options, unrolls);
    LLVMPassBuilderOptionsSetLoopInterleaving(options, unrolls);
    LLVMPassBuilderOptionsSetLoopVectorization(options, unrolls);
    LLVMPassBuilderOptionsSetSLPVectorization(options, unrolls);
    bool tracks_assignments = level != '0' && command->settings.debug == DEBUG_FULL;
    g_autofree char *passes =
        g_strdup_printf("%sdefault<O%c>", tracks_assignments ? "function(declare-to-assign)," : "", level);
    GPtrArray *detached = detach_function_aliases(module);
    LLVMErrorRef error = LLVMRunPasses(module, passes, machine, options);
    if (error) internal_error("%s", LLVMGetErrorMessage(error));
    attach_function_aliases(module, detached);
    LLVMDisposePassBuilderOptions(options);
}

// Gives true to keep clang from generating code.
static bool before_code_generation(LLVMModuleRef module, LLVMTargetMachineRef machine, int type, void *stream) {
    (void)type, (void)stream;
    const char *raw = g_getenv(RAW_PATH), *file = g_getenv(COMMAND_FILE);
    if (!raw || !file) internal_error("hdcc's plug-in was loaded without hdcc");
    if (!*file || uses_heddle(module)) {
        if (LLVMWriteBitcodeToFile(module, raw)) internal_error("cannot write '%s'", raw);
        return true;
    }
    struct command command;
    LLVMModuleRef native;
    ir_use_context(LLVMGetModuleContext(module));
    if (!parse_command((char *[]){(char *)file, NULL}, &command) ||
        !translate_source(&command, module, NULL, NULL, &native))
        exit(EXIT_FAILURE);
    optimise(module, machine, &command);
    return false;
}

// PassPluginLibraryInfo of llvm/Plugins/PassPlugin.h. Its references are the pointers of LLVM's C API.
struct plugin {
    uint32_t api_version;
    const char *name, *version;
    void (*register_passes)(void *builder);
    bool (*before_code_generation)(LLVMModuleRef module, LLVMTargetMachineRef machine, int type, void *stream);
};

__attribute__((visibility("default"))) struct plugin llvmGetPassPluginInfo(void) {
    return (struct plugin){2, "hdcc", HEDDLE_VERSION, NULL, before_code_generation};
}
