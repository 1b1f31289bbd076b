// hdcc: a cc that compiles Heddle's kernels, and leaves everything else to clang.
#include <stdio.h>
#include <stdlib.h>

#include "driver/clang.h"
#include "driver/compile.h"
#include "driver/process.h"
#include "ir/containers.h"

static unsigned count_inputs(const struct command *command, bool only_c) {
    unsigned count = 0;
    each(struct argument *, argument, command->arguments) count += only_c ? is_c_source(argument) : !argument->stages;
    return count;
}

// A program holds the runtime itself and offers it to the libraries that it loads, so that a process has only one.
static void add_runtime(GPtrArray *words, const struct command *command) {
    if (find_flag(command, "-r") || find_flag(command, "-nostdlib") || find_flag(command, "-nodefaultlibs")) return;
    char *libraries = installed_path("lib");
    if (!find_flag(command, "-shared"))
        add_words(words, installed_path("lib/libheddle.a"), "-Wl,--export-dynamic-symbol=hd_*", NULL);
    list_add(words, "-Wl,--push-state,--as-needed");
    if (find_flag(command, "-shared"))
        add_words(words, "-L", libraries, "-lheddle", "-Xlinker", "-rpath", "-Xlinker", libraries, NULL);
    add_words(words, "-lm", "-lpthread", "-ldl", "-Wl,--pop-state", NULL);
}

static void switch_language(GPtrArray *words, const char **current, const char *wanted) {
    if (wanted != *current) add_words(words, "-x", wanted ? wanted : "none", NULL);
    *current = wanted;
}

// `objects` has what each C source became: an object to link, or NULL if it needs nothing more.
static int pass_to_clang(const struct command *command, GHashTable *objects) {
    GPtrArray *words = bare_clang_command(command, STAGE_LINK);
    if (g_hash_table_size(objects)) list_add(words, "-Qunused-arguments");
    const char *language = NULL;
    each(struct argument *, argument, command->arguments) {
        const char *text = set_has(objects, argument) ? map_get(objects, argument) : argument->text;
        if (!text || argument->stages == STAGE_NONE) continue;
        if (!argument->stages)
            switch_language(words, &language, set_has(objects, argument) ? NULL : argument->language);
        add_words(words, text, argument->value, NULL);
    }
    if (command->goal == GOAL_OBJECT || command->goal == GOAL_ASSEMBLY)
        list_add(words, command->goal == GOAL_OBJECT ? "-c" : "-S");
    if (command->output) add_words(words, "-o", command->output, NULL);
    if (command->goal == GOAL_LINK && (count_inputs(command, false) || find_flag(command, "-l*"))) {
        switch_language(words, &language, NULL);
        add_runtime(words, command);
    }
    return run_program(words);
}

static int compile_sources(const struct command *command, GHashTable *objects) {
    each(struct argument *, source, command->arguments) {
        if (!is_c_source(source)) continue;
        bool links = command->goal == GOAL_LINK;
        const char *final = command->output ? command->output : links ? "a.out" : default_output(command, source);
        const char *output = links ? temporary_file(".o") : final;
        int status = compile_source(command, source, output);
        if (status) {
            remove_output(final);
            return status;
        }
        map_put(objects, source, links ? (void *)output : NULL);
    }
    return EXIT_SUCCESS;
}

static bool overwrites_input(const struct command *command) {
    g_autofree char *output = command->output ? realpath(command->output, NULL) : NULL;
    each(struct argument *, argument, command->arguments) {
        g_autofree char *input = is_c_source(argument) ? realpath(argument->text, NULL) : NULL;
        if (input && g_strcmp0(input, output) == 0 && g_file_test(input, G_FILE_TEST_IS_REGULAR)) return true;
    }
    return false;
}

int main(int count, char **words) {
    struct command command;
    if (count < 1 || !parse_command(words + 1, &command)) return EXIT_FAILURE;
    command.settings.library_directory = installed_path("lib/heddle");
    g_autoptr(GHashTable) objects = map_new();
    if (overwrites_input(&command)) {
        error_at(NOWHERE, "the output '%s' is also a source file", command.output);
        return EXIT_FAILURE;
    }
    // After clang's text, whose first line build systems read.
    if (find_flag(&command, "--version"))
        return pass_to_clang(&command, objects) || puts("Heddle: hdcc " HEDDLE_VERSION) < 0;
    // Clang refuses one -o for several outputs, in its own words.
    bool is_refused = command.goal != GOAL_LINK && command.output && count_inputs(&command, false) > 1;
    if (command.goal == GOAL_NO_CODE || is_refused || !count_inputs(&command, true))
        return pass_to_clang(&command, objects);
    int status = compile_sources(&command, objects);
    bool is_done = command.goal != GOAL_LINK && count_inputs(&command, true) == count_inputs(&command, false);
    return status || is_done ? status : pass_to_clang(&command, objects);
}
