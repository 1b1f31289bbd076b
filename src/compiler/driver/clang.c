#include "driver/clang.h"

#include "ir/containers.h"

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

GPtrArray *bare_clang_command(const struct command *command, enum stage stage) {
    GPtrArray *words = list_new();
    list_add(words, HEDDLE_CLANG);
    if (stage == STAGE_BACK) return words;

    add_words(words, "--start-no-unused-arguments", "-D__HDCC__=1", "-isystem", installed_path("include"), NULL);
    if (command->settings.warp_size) list_add(words, g_strdup_printf("-DHD_WARP_SIZE=%u", command->settings.warp_size));
    list_add(words, "--end-no-unused-arguments");
    return words;
}

GPtrArray *clang_command(const struct command *command, enum stage stage) {
    GPtrArray *words = bare_clang_command(command, stage);
    list_add(words, "-Qunused-arguments");
    each(struct argument *, argument, command->arguments)
        if (argument->stages & stage) add_words(words, argument->text, argument->value, NULL);
    // The separate file would be named after a temporary one, so debug information stays in the object.
    list_add(words, "-gno-split-dwarf");
    return words;
}
