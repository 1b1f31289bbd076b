#include "driver/side_files.h"

#include "driver/clang.h"
#include "driver/process.h"
#include "ir/containers.h"

static char *with_suffix(const char *path, const char *suffix) {
    const char *dot = strrchr(path, '.');
    int length = (int)(dot && !strchr(dot, '/') ? (size_t)(dot - path) : strlen(path));
    return g_strdup_printf("%.*s%s", length, path, suffix);
}

char *base_with_suffix(const struct argument *source, const char *suffix) {
    g_autofree char *base = g_path_get_basename(source->text);
    return with_suffix(base, suffix);
}

static const char *object_to_link(const struct command *command, const struct argument *source) {
    const struct argument *saves = find_flag(command, "-save-temps*");
    if (!saves) return temporary_file(".o");
    bool is_beside_output = command->output && g_str_has_suffix(saves->text, "=obj");
    g_autofree char *folder = g_path_get_dirname(is_beside_output ? command->output : "");
    g_autofree char *name = base_with_suffix(source, ".o");
    return g_build_filename(folder, name, NULL);
}

const char *output_of(const struct command *command, const struct argument *source) {
    if (command->goal == GOAL_LINK) return object_to_link(command, source);
    if (command->output) return command->output;
    bool is_text = command->goal == GOAL_ASSEMBLY;
    if (find_flag(command, "-emit-llvm")) return base_with_suffix(source, is_text ? ".ll" : ".bc");
    return base_with_suffix(source, is_text ? ".s" : ".o");
}

static void name_dependencies(GPtrArray *words, const struct command *command, const char *target) {
    if (!find_flag(command, "-MD -MMD -Wp,-M*D,*")) return;
    if (!find_flag(command, "-MF* -Wp,-M*D,*")) add_words(words, "-MF", with_suffix(target, ".d"), NULL);
    if (!find_flag(command, "-MT* -MQ*")) add_words(words, "-MQ", target, NULL);
}

static void name_optimisation_record(GPtrArray *words, const struct command *command, const struct argument *source) {
    const struct argument *flag = find_flag(command, "-f*save-optimization-record*");
    if (!flag || g_str_has_prefix(flag->text, "-fno-") || find_flag(command, "-foptimization-record-file=*")) return;
    const char *format = strchr(flag->text, '=');
    g_autofree char *stem = base_with_suffix(source, "");
    list_add(words, g_strdup_printf("-foptimization-record-file=%s.opt.%s", stem, format ? format + 1 : "yaml"));
}

void name_side_files(GPtrArray *words, const struct command *command, const struct argument *source, enum stage stage) {
    if (command->goal != GOAL_LINK) return;
    const char *target = command->output ? command->output : base_with_suffix(source, ".o");
    if (!find_flag(command, "-dumpdir"))
        add_words(words, "-dumpdir", g_strconcat(command->output ? command->output : "a", "-", NULL), NULL);
    if (stage == STAGE_FRONT) name_dependencies(words, command, target);
    if (find_flag(command, "-fstack-usage"))
        add_words(words, "-Xclang", "-stack-usage-file", "-Xclang", with_suffix(target, ".su"), NULL);
    name_optimisation_record(words, command, source);
}
