// heddle-bench: Heddle's speed on the CPU beside its peers'. Only a wrong result of Heddle's fails it, since a busy
// machine can make any row miss its target. With --verify, a peer's does too.
#include "race.h"
#include "summary.h"

#include <locale.h>
#include <stdio.h>

static bool processor_has(const char *isa) {
#ifdef __x86_64__
    if (g_str_equal(isa, "avx512")) return __builtin_cpu_supports("x86-64-v4");
    if (g_str_equal(isa, "avx2")) return __builtin_cpu_supports("x86-64-v3");
#endif
    return g_str_equal(isa, "baseline");
}

// This process must leave the runtime alone, or its workers would inherit the settings that it had read.
static int default_threads(const char *isa) {
    struct worker worker = {.side = &sides[HEDDLE], .setting.isa = isa};
    struct reply reply;
    if (!worker_ask(&worker, (struct request){.action = GREET}, &reply)) fail("Heddle does not start: %s", reply.note);
    worker_end(&worker);
    return reply.threads;
}

static void race_each_thread_count(const struct options *options, const char *isa, struct results *results) {
    g_autoptr(GHashTable) done = g_hash_table_new(NULL, NULL);
    array_foreach(const int, count, options->threads) {
        int threads = *count ? *count : default_threads(isa);
        if (!g_hash_table_add(done, GINT_TO_POINTER(threads))) continue;
        race(options, (struct setting){isa, threads}, results);
        printf("\n");
    }
}

static bool are_right(const struct results *results, unsigned set) {
    array_foreach(const struct sheet, sheet, results->sheets)
        array_foreach(const struct cell, cell, sheet->cells)
            for (int side = 0; side < SIDE_COUNT; side++)
                if (set & ONLY(side) && cell->outcomes[side].state > RIGHT) return false;
    return true;
}

static void write_file(const char *path, const char *mode, char *text) {
    FILE *file = fopen(path, mode);
    if (!file || fputs(text, file) < 0 || fclose(file) != 0) fail("cannot write %s: %s", path, g_strerror(errno));
    g_free(text);
}

int main(int argc, char **argv) {
    (void)argc;
    setlocale(LC_CTYPE, "");
    setvbuf(stdout, NULL, _IOLBF, 0);
    struct options options = parse_options(argv);
    // Better now than after minutes of timing.
    const char *paths[] = {options.markdown, options.json, options.chart};
    for (size_t k = 0; k < G_N_ELEMENTS(paths); k++)
        if (paths[k]) write_file(paths[k], "a", g_strdup(""));

    struct results results = {g_array_new(false, false, sizeof(struct sheet)), g_ptr_array_new()};
    for (char **isa = options.isas; *isa; isa++) {
        if (processor_has(*isa)) race_each_thread_count(&options, *isa, &results);
        else add_note(&results, "%s is left out: this processor lacks it.", *isa);
    }
    if (!results.sheets->len) fail("this processor has none of the chosen instruction sets");

    g_autofree char *summary = make_summary(&results);
    if (options.rounds) fputs(summary, stdout);
    for (guint k = 0; k < results.notes->len; k++) puts(results.notes->pdata[k]);
    if (options.markdown) write_file(options.markdown, "w", make_page(&results));
    if (options.json) write_file(options.json, "w", make_json(&results));
    if (options.chart) write_file(options.chart, "w", make_chart((struct sheet *)results.sheets->data));
    return are_right(&results, options.rounds ? ONLY(HEDDLE) | ANY_HEDDLE_OPENCL : ~0u) ? EXIT_SUCCESS : EXIT_FAILURE;
}
