// heddle-bench [WORD...]: prints Heddle's speed beside OpenMP's, for the rows whose names hold one of the words.
// Only a wrong result fails it, since a busy machine can make any row miss its floor.
#include "measure.h"
#include "openmp/threads.h"

#include <heddle.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool is_chosen(const struct row *row, char **words, int word_count) {
    for (int k = 0; k < word_count; k++)
        if (strstr(row->name, words[k])) return true;
    return word_count == 0;
}

static bool names_a_row(char *word) {
    for (int k = 0; k < row_count; k++)
        if (is_chosen(&rows[k], &word, 1)) return true;
    fprintf(stderr, "heddle-bench: no row's name holds '%s'. The rows are:\n", word);
    for (int k = 0; k < row_count; k++) fprintf(stderr, "  %s\n", rows[k].name);
    return false;
}

static void print_heading(const char *processor, int threads) {
    printf("hdcc -O2 against %s\n%s, %d thread%s\n", openmp_compiler, processor, threads, threads == 1 ? "" : "s");
    printf("Microseconds a call: the best of %d rounds, and how far above it the median lies.\n", ROUNDS);
    printf("The ratio is Heddle's speed over OpenMP's.\n\n%-20s %-14s", "row", "size");
    for (enum side side = 0; side < SIDE_COUNT; side++) printf(" %11s %6s", side_names[side], "");
    printf(" %8s %6s  %s\n", "ratio", "floor", "result");
}

static void print_row(const struct row *row, const struct timing *timings, double ratio, bool right) {
    printf("%-20s %-14s", row->name, row->size);
    for (enum side side = 0; side < SIDE_COUNT; side++)
        printf(" %11.2f %+5.0f%%", 1e6 * timings[side].best, 100 * (timings[side].median / timings[side].best - 1));
    printf(" %7.2fx", ratio);
    if (row->floor > 0) printf(" %5.1fx", row->floor);
    else printf(" %6s", "-");
    const char *verdict = right ? "verified" : "WRONG";
    printf("  %s%s\n", row->workload->result == NOTHING ? "none" : verdict, ratio < row->floor ? ", BELOW FLOOR" : "");
    fflush(stdout);
}

int main(int argc, char **argv) {
    for (int k = 1; k < argc; k++)
        if (!names_a_row(argv[k])) return EXIT_FAILURE;

    hd_device *cpu = hd_device_find("cpu");
    hd_use_queue(hd_default_queue(cpu));
    int threads = (int)hd_device_info(cpu)->compute_units, openmp_threads = openmp_use_threads(threads);
    if (openmp_threads != threads) {
        fprintf(stderr, "heddle-bench: Heddle has %d threads, but OpenMP gives %d\n", threads, openmp_threads);
        return EXIT_FAILURE;
    }

    print_heading(hd_device_info(cpu)->name, threads);
    int measured = 0, wrong = 0, below_floor = 0;
    for (const struct row *row = rows; row < rows + row_count; row++) {
        if (!is_chosen(row, argv + 1, argc - 1)) continue;
        struct timing timings[SIDE_COUNT];
        measure(row, threads, timings);
        double ratio = timings[OPENMP].best / timings[HEDDLE].best;
        bool right = timings[HEDDLE].right && timings[OPENMP].right;
        print_row(row, timings, ratio, right);
        measured++;
        wrong += !right;
        below_floor += ratio < row->floor;
    }
    printf("\n%d measured, %d wrong, %d below the floor\n", measured, wrong, below_floor);
    return wrong ? EXIT_FAILURE : EXIT_SUCCESS;
}
