// hdcc: a cc that compiles Heddle's kernels, and leaves everything else to clang.
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "driver/clang.h"
#include "driver/compile.h"
#include "driver/link.h"
#include "driver/process.h"
#include "driver/side_files.h"
#include "ir/containers.h"

static const char *const own_options =
    "\nHEDDLE OPTIONS:\n"
    "  --hd-targets=<list>     Compile kernels for these devices; HEDDLE_TARGETS sets the default\n"
    "  --hd-warp-size=<n>      Pin the warp size to 1, 2, 4, 8, 16, 32 or 64\n"
    "  --hd-cpu-isa=<name>     Leave out the CPU's copies of each kernel that are wider than this\n"
    "  --hd-runtime=<folder>   Take Heddle's libraries from this folder\n"
    "  --hd-report             Describe each kernel on stderr\n"
    "  --hd-save-temps         Leave every stage of the kernels in the working directory";

static unsigned count_inputs(const struct command *command, bool only_c) {
    unsigned count = 0;
    each(struct argument *, argument, command->arguments) count += only_c ? is_c_source(argument) : !argument->stages;
    return count;
}

// A program holds the runtime itself and offers it to the libraries that it loads, so that a process has only one.
static void add_runtime(GPtrArray *words, const struct command *command) {
    if (find_flag(command, "-r") || find_flag(command, "-nostdlib") || find_flag(command, "-nodefaultlibs")) return;
    const char *libraries = command->runtime_folder;
    // A program without kernels links for an architecture that Heddle was not built for.
    if (!g_file_test(libraries, G_FILE_TEST_IS_DIR)) return;
    if (!find_flag(command, "-shared")) {
        add_words(words, g_build_filename(libraries, "libheddle.a", NULL), "-Wl,--export-dynamic-symbol=hd_*", NULL);
        // A linker that has a sysroot does not follow a library's own path to libheddle.so.
        add_words(words, "-Xlinker", "-rpath-link", "-Xlinker", libraries, NULL);
    }
    list_add(words, "-Wl,--push-state,--as-needed");
    if (find_flag(command, "-shared"))
        add_words(words, "-L", libraries, "-lheddle", "-Xlinker", "-rpath", "-Xlinker", libraries, NULL);
    add_words(words, "-lm", "-lpthread", "-ldl", "-Wl,--pop-state", NULL);
}

// Headers are precompiled, not linked.
static bool has_anything_to_link(const struct command *command) {
    each(struct argument *, argument, command->arguments)
        if (!argument->stages && !is_header(argument)) return true;
    return find_flag(command, "-l* -Wl,* -Xlinker");
}

static void switch_language(GPtrArray *words, const char **current, const char *wanted) {
    if (wanted != *current) add_words(words, "-x", wanted ? wanted : "none", NULL);
    *current = wanted;
}

// Whether clang only prints its plan, or refuses the command in its own words before it runs anything.
static bool runs_nothing(const struct command *command) {
    if (find_flag(command, "-### -ccc-print-*")) return true;
    unsigned outputs = 0;
    each(struct argument *, input, command->arguments) {
        if (input->stages) continue;
        if (!g_str_equal(input->text, "-") && access(input->text, F_OK)) return true;
        outputs += input->language || !has_match("\\.(o|a|so[.0-9]*)$", input->text);
    }
    return command->goal == GOAL_LINK ? find_flag(command, "-emit-llvm") != NULL : command->output && outputs > 1;
}

// The link may run twice, so what it would read from standard input goes to a file first.
static const char *saved_input(void) {
    g_autofree char *bytes = NULL;
    gsize length;
    g_autoptr(GError) error = NULL;
    const char *path = temporary_file(".input");
    g_autoptr(GIOChannel) input = g_io_channel_unix_new(STDIN_FILENO);
    g_io_channel_set_encoding(input, NULL, NULL);
    if (g_io_channel_read_to_end(input, &bytes, &length, &error) == G_IO_STATUS_NORMAL &&
        g_file_set_contents_full(path, bytes, (gssize)length, G_FILE_SET_CONTENTS_NONE, 0600, &error))
        return path;
    error_at(NOWHERE, "cannot keep standard input: %s", error->message);
    exit(EXIT_FAILURE);
}

// `objects` has what each C source became: an object to link, or NULL if it needs nothing more.
static int pass_to_clang(const struct command *command, GHashTable *objects) {
    GPtrArray *words = bare_clang_command(command, STAGE_LINK);
    const char *language = NULL;
    bool links = command->goal == GOAL_LINK && !runs_nothing(command);
    each(struct argument *, argument, command->arguments) {
        const char *text = set_has(objects, argument) ? map_get(objects, argument) : argument->text;
        if (!text || argument->stages == STAGE_NONE) continue;
        if (links && argument->language && g_str_equal(text, "-")) text = saved_input();
        if (!argument->stages)
            switch_language(words, &language, set_has(objects, argument) ? NULL : argument->language);
        add_words(words, text, argument->value, NULL);
    }
    if (g_hash_table_size(objects)) add_quiet_flags(words);
    if (command->goal == GOAL_OBJECT || command->goal == GOAL_ASSEMBLY)
        list_add(words, command->goal == GOAL_OBJECT ? "-c" : "-S");
    if (command->output) add_words(words, "-o", command->output, NULL);
    if (command->goal == GOAL_LINK && has_anything_to_link(command)) {
        // An interrupted clang leaves its own temporary files.
        temporary_folder();
        switch_language(words, &language, NULL);
        unsigned inputs_end = words->len;
        add_runtime(words, command);
        if (links) return run_link(command, words, inputs_end);
    }
    return run_program(words);
}

// As in clang, a source that fails does not stop the others.
static int compile_sources(const struct command *command, GHashTable *objects) {
    int first_failure = EXIT_SUCCESS;
    each(struct argument *, source, command->arguments) {
        if (!is_c_source(source)) continue;
        const char *output = output_of(command, source);
        int status = compile_source(command, source, output);
        if (!first_failure) first_failure = status;
        map_put(objects, source, command->goal == GOAL_LINK ? (void *)output : NULL);
    }
    return first_failure;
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
    clean_up_on_exit();
    g_autoptr(GHashTable) objects = map_new();
    if (overwrites_input(&command)) {
        error_at(NOWHERE, "the output '%s' is also a source file", command.output);
        return EXIT_FAILURE;
    }
    // After clang's text, whose first line build systems read.
    if (find_flag(&command, "--version"))
        return pass_to_clang(&command, objects) || puts("Heddle: hdcc " HEDDLE_VERSION) < 0;
    if (find_flag(&command, "--help -help")) return pass_to_clang(&command, objects) || puts(own_options) < 0;
    if (command.goal == GOAL_NO_CODE || !count_inputs(&command, true) || runs_nothing(&command))
        return pass_to_clang(&command, objects);
    int status = compile_sources(&command, objects);
    if (command.goal == GOAL_LINK) return status ? status : pass_to_clang(&command, objects);
    bool has_others = count_inputs(&command, true) < count_inputs(&command, false);
    int others_status = has_others ? pass_to_clang(&command, objects) : EXIT_SUCCESS;
    return status ? status : others_status;
}
