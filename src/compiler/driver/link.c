#include "driver/link.h"

#include <stdlib.h>

#include "driver/clang.h"
#include "driver/process.h"
#include "link/algorithm_index.h"
#include "link/algorithms.h"
#include "link/elf_file.h"
#include "link/finish.h"
#include "link/redirections.h"
#include "targets/target.h"

#define STRIPS " -s -x --strip-all -strip-all --discard-all "

struct link {
    GPtrArray *words;
    unsigned inputs_end;
    GPtrArray *asked; // the symbols that the linker must look for
    GHashTable *is_asked;
};

static GPtrArray *link_command(const struct link *link, GPtrArray *objects) {
    GPtrArray *words = list_new();
    for (unsigned k = 0; k < link->inputs_end; k++) list_add(words, link->words->pdata[k]);
    if (objects) g_ptr_array_extend(words, objects, NULL, NULL);
    for (unsigned k = link->inputs_end; k < link->words->len; k++) list_add(words, link->words->pdata[k]);
    list_add(words, "-Wl,--wrap=" LINK_GUARD);
    each(const char *, name, link->asked) add_words(words, "-u", name + (*name == '\1'), NULL);
    return words;
}

// Gives the word without the linker's flags that drop symbols, or NULL if nothing is left.
static const char *keeping_symbols(const char *word) {
    if (!g_str_has_prefix(word, "-Wl,")) return g_str_equal(word, "-s") ? NULL : word;
    g_auto(GStrv) flags = g_strsplit(word, ",", -1);
    g_autoptr(GString) kept = g_string_new("-Wl");
    for (char **flag = flags + 1; *flag; flag++)
        if (!word_in(STRIPS, *flag)) g_string_append_printf(kept, ",%s", *flag);
    return g_str_equal(kept->str, "-Wl") ? NULL : g_intern_string(kept->str);
}

// A link that only shows which objects and symbols the linker takes. Gives its output, which may not exist.
static const char *probe(const struct link *link) {
    g_autoptr(GPtrArray) whole = link_command(link, NULL);
    GPtrArray *words = list_new();
    for (unsigned k = 0; k < whole->len; k++) {
        bool is_for_linker = g_str_equal(whole->pdata[k], "-Xlinker") && k + 1 < whole->len;
        if (is_for_linker && word_in(STRIPS, whole->pdata[k + 1])) k++;
        else if (keeping_symbols(whole->pdata[k])) list_add(words, keeping_symbols(whole->pdata[k]));
    }
    const char *output = temporary_file(".probe");
    add_words(words, "-Wl,--noinhibit-exec,--unresolved-symbols=ignore-all", "-o", output, NULL);
    run_silently(words);
    return output;
}

static bool ask_for(const struct link *link, GPtrArray *wanted) {
    unsigned before = link->asked->len;
    each(const char *, name, wanted)
        if (set_add(link->is_asked, name)) list_add(link->asked, name);
    return link->asked->len > before;
}

// Leaves `gathering->units` NULL if no kernel is deferred. May read `program` again. Gives false on errors.
static bool find_code(const struct link *link, struct program *program, const struct settings *settings,
                      struct gathering *gathering) {
    while (program->units->len) {
        if (!gather(program, settings, gathering)) return false;
        if (!ask_for(link, gathering->wanted)) break;
        unsigned unit_count = program->units->len;
        if (!read_program(probe(link), program)) return false;
        bool may_change = program->units->len != unit_count;
        each(const char *, name, gathering->wanted)
            may_change |= program->units->len && set_has(program->definitions, name);
        if (!may_change) break;
    }
    return true;
}

// For the chips of the link's own command, and those of every object.
static bool add_algorithms(const struct link *link, const struct program *program, const char *linked,
                           const struct settings *settings, GPtrArray *objects) {
    g_autofree char *own = target_list(settings), *targets = g_strconcat(program->targets->str, own, NULL);
    if (!names_a_chip(targets)) return true;
    GHashTable *symbols = program->symbols ? program->symbols : read_symbols(linked);
    // A stripped program may hide the library.
    if (!set_has(symbols, g_intern_string("hd_impl_launch"))) symbols = read_symbols(probe(link));
    return complete_algorithms(symbols, targets, settings, temporary_folder(), objects);
}

static int link_twice(const struct command *command, const struct link *link, const char *output) {
    struct settings settings = command->settings;
    settings.stem = command->saves_temporaries ? "" : NULL;
    struct gathering gathering = {0};
    int status = run_program(link_command(link, NULL));
    // If host code lacks a function too, the linker has said so, but not which kernel needs it.
    const char *linked = status || is_stream(output) ? probe(link) : output;
    struct program program;
    if (!read_program(linked, &program) || !find_code(link, &program, &settings, &gathering)) return EXIT_FAILURE;
    if (gathering.units) warn_of_redirections(&gathering, link->words);
    bool is_shared = find_flag(command, "-shared");
    GPtrArray *objects = gathering.units
                             ? finish_kernels(&gathering, &settings, is_shared, status ? NULL : temporary_folder())
                             : list_new();
    if (status) return status;
    if (!objects || !add_algorithms(link, &program, linked, &settings, objects)) return EXIT_FAILURE;
    if (!objects->len) return EXIT_SUCCESS;
    GPtrArray *words = link_command(link, objects);
    // The first link has written that file, without the temporary objects.
    if (find_flag(command, "-Wl,*-dependency-file*")) list_add(words, "-Wl,--dependency-file=/dev/null");
    // It has also given every warning, so this one speaks only if it fails.
    return run_silently(g_ptr_array_copy(words, NULL, NULL)) ? run_program(words) : EXIT_SUCCESS;
}

static bool is_partial(const struct command *command) {
    each(struct argument *, argument, command->arguments)
        if (g_str_equal(argument->text, "-Xlinker") && word_in(" -r --relocatable ", argument->value)) return true;
    return find_flag(command, "-r -Wl,-r -Wl,-r,* -Wl,*,-r -Wl,*,-r,* -Wl,*--relocatable*");
}

int run_link(const struct command *command, GPtrArray *words, unsigned inputs_end) {
    if (is_partial(command)) return run_program(words);
    struct link link = {words, inputs_end, list_new(), map_new()};
    const char *output = command->output ? command->output : "a.out";
    begin_output(output);
    int status = link_twice(command, &link, output);
    g_autoptr(GBytes) units = status || is_stream(output) ? NULL : read_section(output, UNIT_SECTION);
    return end_output(units && !empty_section(output, UNIT_SECTION) ? EXIT_FAILURE : status);
}
