#include "options.h"

#include "sides.h"

#include <math.h>
#include <stdio.h>

enum { MAX_ROUNDS = 1000, MAX_THREADS = 1024, MAX_ELEMENTS = 1 << 27 };

void fail(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fprintf(stderr, "heddle-bench: %s\n", g_strdup_vprintf(format, arguments));
    va_end(arguments);
    exit(EXIT_FAILURE);
}

static char **split(const char *list) {
    g_autofree char *lower = g_ascii_strdown(list, -1);
    char **words = g_strsplit(lower, ",", -1);
    if (!*words) fail("a list is empty");
    for (char **word = words; *word; word++) g_strstrip(*word);
    return words;
}

// Gives the set of the names that hold one of the words, or all if there are no words. A whole name stands for itself
// alone if `whole_names` is set.
static guint64 choose(const char *what, const char *const *names, int count, char **words, bool whole_names) {
    guint64 chosen = words && *words ? 0 : ((guint64)1 << count) - 1;
    for (; words && *words; words++) {
        guint64 holding = 0, equal = 0;
        g_autofree char *word = g_ascii_strdown(*words, -1);
        g_autoptr(GString) known = g_string_new("");
        for (int k = 0; k < count; k++) {
            holding |= (guint64)(*word && strstr(names[k], word)) << k;
            equal |= (guint64)g_str_equal(names[k], word) << k;
            g_string_append_printf(known, "%s%s", k ? ", " : "", names[k]);
        }
        if (!holding) fail("no %s's name holds '%s'. The names are %s.", what, *words, known->str);
        chosen |= whole_names && equal ? equal : holding;
    }
    return chosen;
}

static unsigned choose_listed(const char *what, const char *const *names, int count, const char *list) {
    g_auto(GStrv) words = list ? split(list) : NULL;
    return (unsigned)choose(what, names, count, words, true);
}

static GPtrArray *choose_rows(char **words) {
    const char *names[row_count];
    for (int k = 0; k < row_count; k++) names[k] = rows[k].name;
    guint64 chosen = choose("row", names, row_count, words, false);
    GPtrArray *list = g_ptr_array_new();
    for (int k = 0; k < row_count; k++)
        if (chosen >> k & 1) g_ptr_array_add(list, (void *)&rows[k]);
    return list;
}

static unsigned choose_sides(const char *list) {
    const char *names[SIDE_COUNT];
    for (int k = 0; k < SIDE_COUNT; k++) names[k] = sides[k].name;
    return ONLY(HEDDLE) | choose_listed("side", names, SIDE_COUNT, list);
}

static char **choose_isas(const char *list) {
#ifdef __x86_64__
    static const char *const names[] = {"avx512", "avx2"};
#else
    static const char *const names[] = {"baseline"};
#endif
    unsigned chosen = choose_listed("instruction set", names, G_N_ELEMENTS(names), list);
    g_autoptr(GStrvBuilder) isas = g_strv_builder_new();
    for (size_t k = 0; k < G_N_ELEMENTS(names); k++)
        if (chosen >> k & 1) g_strv_builder_add(isas, names[k]);
    return g_strv_builder_end(isas);
}

static GArray *choose_threads(const char *list) {
    GArray *counts = g_array_new(false, false, sizeof(int));
    g_auto(GStrv) words = split(list ? list : "all,1");
    for (char **word = words; *word; word++) {
        guint64 count = 0;
        if (!g_str_equal(*word, "all") && !g_ascii_string_to_unsigned(*word, 10, 1, MAX_THREADS, &count, NULL))
            fail("--threads takes 'all' and numbers from 1 to %d, not '%s'", MAX_THREADS, *word);
        g_array_append_vals(counts, &(int){(int)count}, 1);
    }
    return counts;
}

// Kernels index and add up with int, and matrices are whole tiles.
static void check_extent(const struct options *options) {
    long n = options->extent;
    if (n < 1) fail("--extent takes a positive number");
    for (guint k = 0; k < options->rows->len; k++) {
        const struct row *row = options->rows->pdata[k];
        const struct workload *workload = row->workload;
        if (workload->dimensions > 1 && (n < 3 || (workload->dimensions == 2 && n % 32)))
            fail("%s needs an extent that is %s", row->name,
                 workload->dimensions == 2 ? "a multiple of 32" : "3 or more");
        double elements = pow((double)n, workload->dimensions);
        for (int input = 0; workload->input_length && input < workload->inputs; input++)
            elements = fmax(elements, (double)workload->input_length(input, n));
        if (elements > MAX_ELEMENTS)
            fail("an extent of %ld gives %s an array of over %d elements", n, row->name, MAX_ELEMENTS);
    }
}

struct options parse_options(char **arguments) {
    struct options options = {.rounds = 5};
    g_autofree char *peers = NULL, *sizes = NULL, *threads = NULL, *isas = NULL;
    gboolean only_verifies = false;
    double milliseconds = 15;
    const GOptionEntry entries[] = {
        {"peers", 0, 0, G_OPTION_ARG_STRING, &peers, "Run only these beside Heddle; 'heddle' is none", "gcc,intel-16"},
        {"size", 0, 0, G_OPTION_ARG_STRING, &sizes, "Run only these sizes", "small,large"},
        {"extent", 0, 0, G_OPTION_ARG_INT, &options.extent, "Run one size, with this extent in each dimension", "N"},
        {"threads", 0, 0, G_OPTION_ARG_STRING, &threads, "Run with these numbers of threads", "all,1"},
        {"isa", 0, 0, G_OPTION_ARG_STRING, &isas, "Run with only these instruction sets", "avx512,avx2"},
        {"rounds", 0, 0, G_OPTION_ARG_INT, &options.rounds, "Time each side this often", "5"},
        {"round-ms", 0, 0, G_OPTION_ARG_DOUBLE, &milliseconds, "for this long", "15"},
        {"verify", 0, 0, G_OPTION_ARG_NONE, &only_verifies, "Time nothing, and run each row once at a tiny size", NULL},
        {"markdown", 0, 0, G_OPTION_ARG_FILENAME, &options.markdown, "Write a page of tables there", "FILE"},
        {"json", 0, 0, G_OPTION_ARG_FILENAME, &options.json, "Write every time and target there", "FILE"},
        {"chart", 0, 0, G_OPTION_ARG_FILENAME, &options.chart, "Draw the first setting's ratios there, as SVG", "FILE"},
        {"modules", 0, 0, G_OPTION_ARG_FILENAME, &options.modules, "Take the peers' libraries from there", "FOLDER"},
        {0},
    };
    g_autoptr(GOptionContext) context = g_option_context_new("[WORD...]");
    g_option_context_set_summary(context, "Times Heddle and its peers on the rows whose names hold one of the words.");
    g_option_context_add_main_entries(context, entries, NULL);
    g_auto(GStrv) words = g_strdupv(arguments);
    GError *error = NULL;
    if (!g_option_context_parse_strv(context, &words, &error)) fail("%s", error->message);
    if (options.rounds < 1 || options.rounds > MAX_ROUNDS) fail("--rounds takes 1 to %d", MAX_ROUNDS);
    if (!(milliseconds > 0 && milliseconds <= 10000)) fail("--round-ms takes a time of up to 10000");

    options.rows = choose_rows(words + 1);
    options.sides = choose_sides(peers);
    options.sizes = choose_listed("size", size_names, SIZE_COUNT, sizes);
    options.isas = choose_isas(isas);
    options.threads = choose_threads(threads);
    options.round_seconds = milliseconds / 1000;
    if (only_verifies) options.rounds = 0;
    if (only_verifies || options.extent) options.sizes = 1 << SMALL;
    if (options.extent) check_extent(&options);
    if (!options.modules) options.modules = MODULES;
    return options;
}
