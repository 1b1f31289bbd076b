// heddle-bench-cuda [--verify] [WORD...]: prints Heddle's speed beside its peer's, for the rows whose names hold one of
// the words. Only a wrong result fails it, since a busy machine can make any row miss its goal. --verify times nothing,
// and runs each row once at a small size.
#include "measure.h"
#include "sample.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct tally {
    int rows, wrong, missed;
};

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

static const char *verdict(const struct row *row, bool right) {
    if (row->workload->result == NOTHING) return "none";
    return right ? "verified" : "WRONG";
}

static void verify_row(struct row row, enum side sides, struct tally *tally) {
    row.n = tiny_extent(row.workload);
    bool right = try_once(&row, sides);
    printf("%-20s %s\n", row.name, verdict(&row, right));
    tally->wrong += !right;
}

static void print_heading(enum side sides) {
    printf("Microseconds a call: the best of %d rounds, and how far above it the median lies.\n", ROUNDS);
    if (sides > PEER) printf("The ratio is Heddle's speed over the peer's.\n");
    printf("\n%-20s %-14s", "row", "size");
    for (enum side side = 0; side < sides; side++) printf(" %11s %6s", side_name(side), "");
    if (sides > PEER) printf(" %8s %6s %6s", "ratio", peer.goal, "");
    printf("  result\n");
}

static void measure_row(const struct row *row, enum side sides, struct tally *tally) {
    struct timing timings[SIDE_COUNT] = {0};
    bool has_peer = sides > PEER && row->peer, right = measure(row, has_peer ? sides : PEER, timings);
    printf("%-20s %-14s", row->name, row->size);
    for (enum side side = 0; side < (has_peer ? sides : PEER); side++)
        printf(" %11.2f %+5.0f%%", 1e6 * timings[side].best, 100 * (timings[side].median / timings[side].best - 1));
    if (sides > PEER && !has_peer) printf(" %11s %29s", "left out", "");
    if (has_peer) {
        double ratio = timings[PEER].best / timings[HEDDLE].best;
        printf(" %7.3fx", ratio);
        if (row->goal > 0) printf(" %5.2fx %-6s", row->goal, ratio < row->goal ? "MISSED" : "met");
        else printf(" %6s %6s", "-", "");
        tally->missed += ratio < row->goal;
    }
    printf("  %s\n", verdict(row, right));
    tally->wrong += !right;
}

int main(int argc, char **argv) {
    setvbuf(stdout, NULL, _IOLBF, 0);
    bool only_verifies = argc > 1 && strcmp(argv[1], "--verify") == 0;
    char **words = argv + 1 + only_verifies;
    int word_count = argc - 1 - only_verifies;
    for (int k = 0; k < word_count; k++)
        if (!names_a_row(words[k])) return EXIT_FAILURE;

    enum side sides = peer.start() ? SIDE_COUNT : PEER;
    if (!only_verifies) print_heading(sides);
    struct tally tally = {0};
    for (const struct row *row = rows; row < rows + row_count; row++) {
        if (!is_chosen(row, words, word_count)) continue;
        if (only_verifies) verify_row(*row, row->peer ? sides : PEER, &tally);
        else measure_row(row, sides, &tally);
        tally.rows++;
    }
    printf("\n%d run, %d wrong", tally.rows, tally.wrong);
    if (sides > PEER && !only_verifies) printf(", %d below the %s", tally.missed, peer.goal);
    printf("\n");
    return tally.wrong ? EXIT_FAILURE : EXIT_SUCCESS;
}
