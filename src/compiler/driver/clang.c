#include "driver/clang.h"

#include "driver/locations.h"
#include "ir/containers.h"
#include "targets/target.h"

char *installed_path(const char *relative) {
    g_autofree char *self = g_file_read_link("/proc/self/exe", NULL);
    if (!self) internal_error("cannot find hdcc's own folder, because /proc is not mounted");
    g_autofree char *path = g_build_filename(self, "..", "..", relative, NULL);
    return g_canonicalize_filename(path, NULL);
}

void add_words(GPtrArray *words, ...) {
    va_list list;
    va_start(list, words);
    for (const char *word; (word = va_arg(list, const char *));) list_add(words, word);
    va_end(list);
}

// The header puts this into the preprocessed text, where a compiler cache sees what HEDDLE_TARGETS has chosen.
static char *define_targets(const struct command *command) {
    GString *flag = g_string_new("-DHD_IMPL_TARGETS=hd_impl_targets");
    g_autoptr(GPtrArray) names = target_names(&command->settings);
    each(const char *, name, names) g_string_append_printf(flag, "_%s", name);
    return g_strdelimit(g_string_free(flag, false), ":", '_');
}

GPtrArray *bare_clang_command(const struct command *command, enum stage stage) {
    GPtrArray *words = list_new();
    list_add(words, clang_path());
    if (stage == STAGE_BACK) return words;

    // That folder has only Heddle's headers. The prefix's own may be /usr/include, which must not move forward.
    add_words(words, "--start-no-unused-arguments", "-D__HDCC__=1", "-isystem", installed_path("lib/heddle/include"),
              NULL);
    if (command->settings.warp_size) list_add(words, g_strdup_printf("-DHD_WARP_SIZE=%u", command->settings.warp_size));
    add_words(words, define_targets(command), "--end-no-unused-arguments", NULL);
    return words;
}

GPtrArray *clang_command(const struct command *command, enum stage stage) {
    GPtrArray *words = bare_clang_command(command, stage);
    // Its files would be removed with hdcc's own.
    list_add(words, "-fno-crash-diagnostics");
    each(struct argument *, argument, command->arguments)
        if (argument->stages & stage) add_words(words, argument->text, argument->value, NULL);
    return words;
}

void add_quiet_flags(GPtrArray *words) {
    add_words(words, "-Qunused-arguments", "-Wno-unknown-warning-option", "-Wno-invalid-command-line-argument",
              "-Wno-deprecated-ofast", "-Wno-overriding-option", "-Wno-option-ignored", NULL);
}
