#include "summary.h"
#include "table.h"
#include "targets.h"

#include <math.h>
#include <stdio.h>

void print_targets(const struct results *results) {
    array_foreach(const struct sheet, sheet, results->sheets) {
        g_autofree char *setting = describe_setting(sheet->setting);
        bool has_heading = false;
        for (const struct target *target = targets; target < targets + target_count; target++) {
            struct verdict verdict = judge(target, sheet, results);
            if (!verdict.cells) continue;
            if (!has_heading)
                printf("| %-39s | %-19s | Target |  Mean | %-31s | %-16s |\n|---|---|--:|--:|---|---|\n", setting,
                       "Over the fastest of", "Worst", "Met");
            has_heading = true;
            g_autofree char *worst = g_strdup_printf("%.2f, %s, %s", verdict.worst, verdict.loser->row->name,
                                                     size_names[verdict.loser->size]);
            g_autofree char *met =
                target->kind == MEAN
                    ? g_strdup(verdict.is_met ? "yes" : "**no**")
                    : g_strdup_printf("%s, %d of %d", verdict.is_met ? "yes" : "**no**", verdict.met, verdict.cells);
            printf("| %-39s | %-19s | %6.2f | %5.2f | %-31s | %-16s |\n", target->rows, target->peer, target->least,
                   verdict.mean, worst, met);
        }
        if (has_heading) printf("\n");
    }
}

struct column {
    const char *title;
    unsigned sides; // of which the fastest is shown
};

static const struct column kernel_columns[] = {
    {"Heddle", ONLY(HEDDLE)}, {"gcc", ONLY(GCC)},
    {"clang", ONLY(CLANG)},   {"ISPC", ANY_ISPC},
    {"Intel", ONLY(INTEL)},   {"Intel, best lanes", ANY_INTEL & ~ONLY(INTEL)},
    {"PoCL", ONLY(POCL)},     {0},
};
static const struct column algorithm_columns[] = {
    {"Heddle", ONLY(HEDDLE)},
    {"OpenMP", OPENMP},
    {"STL", ONLY(STL)},
    {"Thrust, OpenMP", ONLY(THRUST_OMP)},
    {"Thrust, TBB", ONLY(THRUST_TBB)},
    {"Highway", ONLY(HIGHWAY)},
    {0},
};

static void print_entry(const struct cell *cell, unsigned set) {
    int side = fastest(cell, set);
    if (side < 0) {
        enum state state = ABSENT;
        for (int k = 0; k < SIDE_COUNT; k++)
            if (set & ONLY(k)) state = MAX(state, cell->outcomes[k].state);
        printf(" %s |", state == ABSENT ? "" : state_names[state]);
        return;
    }
    g_autofree char *time = describe_time(cell->outcomes[side].best);
    const char *emphasis = side == fastest(cell, ~0u) ? "**" : "";
    printf(" %s%s%s", emphasis, time, emphasis);
    if (sides[side].lanes) printf(" (%d)", sides[side].lanes);
    printf(" |");
}

// The larger of Heddle's and the fastest peer's.
static double spread(const struct cell *cell) {
    const struct outcome *own = &cell->outcomes[HEDDLE], *peer = &cell->outcomes[fastest(cell, PEERS)];
    return fmax(own->median / own->best, peer->median / peer->best) - 1;
}

static void print_times(const struct sheet *sheet, unsigned traits, const struct column *columns) {
    bool has_heading = false;
    array_foreach(const struct cell, cell, sheet->cells) {
        if (!(cell->row->traits & traits)) continue;
        if (!has_heading) {
            g_autofree char *setting = describe_setting(sheet->setting);
            printf("| µs, %s | Size |", setting);
            for (const struct column *column = columns; column->title; column++) printf(" %s |", column->title);
            printf(" Ratio | Spread |\n|---|--:|");
            for (const struct column *column = columns; column->title; column++) printf("--:|");
            printf("--:|--:|\n");
        }
        has_heading = true;
        g_autofree char *size = describe_size(cell);
        printf("| `%s` | %s |", cell->row->name, size);
        for (const struct column *column = columns; column->title; column++) print_entry(cell, column->sides);
        if (isnan(ratio(cell, PEERS))) printf(" | |\n");
        else printf(" %.2f | %.0f%% |\n", ratio(cell, PEERS), 100 * spread(cell));
    }
    if (has_heading) printf("\n");
}

void print_markdown(const struct results *results) {
    array_foreach(const struct sheet, sheet, results->sheets) {
        print_times(sheet, ~(unsigned)ALGORITHM, kernel_columns);
        print_times(sheet, ALGORITHM, algorithm_columns);
    }
}
