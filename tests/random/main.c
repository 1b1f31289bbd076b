// Generates the program of each seed in a range, builds it with hdcc and runs it on every instruction set.
#include <glib/gstdio.h>
#include <stdio.h>
#include <sys/resource.h>

#include "generator.h"
#include "print.h"
#include "shrink.h"

// Processor time, far above what any program needs, so that an endless loop ends as a failure.
enum { BUILD_SECONDS = 120, RUN_SECONDS = 5 };

enum outcome { PASSED, BUILD_FAILED, RUN_FAILED };

struct runner {
    const char *command, *hdcc;
    char *source, *binary;
    enum outcome wanted; // while shrinking
};

static void limit_time(void *seconds) {
    setrlimit(RLIMIT_CPU, &(struct rlimit){GPOINTER_TO_UINT(seconds), GPOINTER_TO_UINT(seconds) + 1});
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
}

static bool run(const char *const *arguments, const char *instruction_set, unsigned seconds, GString *report) {
    g_auto(GStrv) environment = g_get_environ();
    if (instruction_set) environment = g_environ_setenv(environment, "HEDDLE_CPU_ISA", instruction_set, true);
    environment = g_environ_setenv(environment, "HEDDLE_DEVICE", "cpu", false);
    g_autofree char *output = NULL, *errors = NULL;
    g_autoptr(GError) error = NULL;
    int status;
    if (g_spawn_sync(NULL, (char **)arguments, environment, G_SPAWN_SEARCH_PATH, limit_time, GUINT_TO_POINTER(seconds),
                     &output, &errors, &status, &error) &&
        !status)
        return true;
    g_string_append_printf(report, "%s: ", instruction_set ? instruction_set : "hdcc");
    if (error) g_string_append_printf(report, "%s\n", error->message);
    else g_string_append_printf(report, "wait status %#x\n%.1000s%.1000s\n", (unsigned)status, output, errors);
    return false;
}

static char *flags_of(const struct program *program) {
    return g_strdup_printf("-O%d --hd-warp-size=%u -w", program->is_optimised ? 2 : 0, program->warp_size);
}

static void save(struct program *program, const char *path) {
    g_autofree char *text = print_program(program);
    g_autoptr(GError) error = NULL;
    if (!g_file_set_contents(path, text, -1, &error)) g_error("%s", error->message);
}

static enum outcome try_program(const struct runner *runner, struct program *program, GString *report) {
    static const char *const instruction_sets[] = {"avx512", "avx2", "baseline"};
    save(program, runner->source);
    g_autofree char *all_flags = flags_of(program);
    g_auto(GStrv) flags = g_strsplit(all_flags, " ", 3);
    const char *build[] = {runner->hdcc,   flags[0],       flags[1], flags[2],       "-I",
                           PRELUDE_FOLDER, runner->source, "-o",     runner->binary, NULL};
    if (!run(build, NULL, BUILD_SECONDS, report)) return BUILD_FAILED;
    enum outcome outcome = PASSED;
    for (size_t k = 0; k < G_N_ELEMENTS(instruction_sets); k++)
        if (!run((const char *[]){runner->binary, NULL}, instruction_sets[k], RUN_SECONDS, report))
            outcome = RUN_FAILED;
    return outcome;
}

static bool still_fails(struct program *program, void *context) {
    const struct runner *runner = context;
    g_autoptr(GString) report = g_string_new("");
    return try_program(runner, program, report) == runner->wanted;
}

static bool try_seed(struct runner *runner, unsigned seed, bool shrinks) {
    struct program *program = generate_program(seed);
    g_autoptr(GString) report = g_string_new("");
    runner->wanted = try_program(runner, program, report);
    if (runner->wanted != PASSED) {
        if (shrinks) {
            shrink(program, still_fails, runner);
            try_program(runner, program, g_string_truncate(report, 0));
        }
        g_autofree char *kept = g_strdup_printf("random-%u.c", seed), *flags = flags_of(program);
        g_autofree char *path = g_canonicalize_filename(kept, NULL);
        save(program, path);
        printf("seed %u failed\n%s  build it: %s %s -I %s %s\n", seed, report->str, runner->hdcc, flags, PRELUDE_FOLDER,
               path);
        if (!shrinks) printf("  shrink it: %s --hdcc %s --shrink %u\n", runner->command, runner->hdcc, seed);
        fflush(stdout);
    }
    program_free(program);
    return runner->wanted == PASSED;
}

static bool parse_seed(const char *text, guint64 *seed) {
    return g_ascii_string_to_unsigned(text, 10, 0, G_MAXUINT, seed, NULL);
}

int main(int count, char **arguments) {
    g_autofree char *hdcc = NULL;
    gboolean shrinks = false, prints = false;
    const GOptionEntry options[] = {
        {"hdcc", 0, 0, G_OPTION_ARG_FILENAME, &hdcc, "The compiler to test, if not this build's", "PATH"},
        {"shrink", 0, 0, G_OPTION_ARG_NONE, &shrinks, "Cut each failing program down", NULL},
        {"print", 0, 0, G_OPTION_ARG_NONE, &prints, "Only print the programs", NULL},
        {0}};
    g_autoptr(GOptionContext) context = g_option_context_new("FIRST-SEED [LAST-SEED]");
    g_option_context_add_main_entries(context, options, NULL);
    guint64 first, last;
    if (!g_option_context_parse(context, &count, &arguments, NULL) || count < 2 || count > 3 ||
        !parse_seed(arguments[1], &first) || !parse_seed(arguments[count - 1], &last) || last < first) {
        g_autofree char *help = g_option_context_get_help(context, true, NULL);
        fputs(help, stderr);
        return 2;
    }

    g_autoptr(GError) error = NULL;
    g_autofree char *folder = g_dir_make_tmp("heddle-random-XXXXXX", &error);
    if (!folder) g_error("%s", error->message);
    g_autofree char *source = g_build_filename(folder, "program.c", NULL);
    g_autofree char *binary = g_build_filename(folder, "program", NULL);
    struct runner runner = {arguments[0], hdcc ? hdcc : DEFAULT_HDCC, source, binary, PASSED};
    unsigned failures = 0;
    for (guint64 seed = first; seed <= last; seed++) {
        if (prints) {
            struct program *program = generate_program((unsigned)seed);
            g_autofree char *text = print_program(program);
            fputs(text, stdout);
            program_free(program);
        } else failures += !try_seed(&runner, (unsigned)seed, shrinks);
    }
    if (!prints) printf("%u programs, %u failed\n", (unsigned)(last - first + 1), failures);
    g_remove(source);
    g_remove(binary);
    g_rmdir(folder);
    return failures != 0;
}
