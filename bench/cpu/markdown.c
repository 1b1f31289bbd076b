#include "summary.h"
#include "table.h"
#include "targets.h"

#include <math.h>

#define add g_string_append_printf
#define TARGET_LINE "| %-39s | %-19s | %6s | %5s | %-31s | %-16s |\n"

static void add_target(GString *text, const struct target *target, struct verdict verdict) {
    g_autofree char *least = g_strdup_printf("%.2f", target->least);
    if (!verdict.cells) {
        add(text, TARGET_LINE, target->rows, target->peer, least, "", "", "not judged");
        return;
    }
    const char *answer = verdict.is_met ? "yes" : "**no**";
    g_autofree char *mean = g_strdup_printf("%.2f", verdict.mean);
    g_autofree char *worst =
        g_strdup_printf("%.2f, %s, %s", verdict.worst, verdict.loser->row->name, size_names[verdict.loser->size]);
    g_autofree char *counted = g_strdup_printf("%s, %d of %d", answer, verdict.met, verdict.cells);
    add(text, TARGET_LINE, target->rows, target->peer, least, mean, worst, target->kind == MEAN ? answer : counted);
}

static void add_targets(GString *text, const struct sheet *sheet, const struct results *results) {
    g_autofree char *setting = describe_setting(sheet->setting);
    g_autoptr(GString) lines = g_string_new("");
    for (const struct target *target = targets; target < targets + target_count; target++) {
        struct verdict verdict = judge(target, sheet, results);
        if (verdict.applies) add_target(lines, target, verdict);
    }
    if (lines->len)
        add(text, TARGET_LINE "|---|---|--:|--:|---|---|\n%s\n", setting, "Over the fastest of", "Target", "Mean",
            "Worst", "Met", lines->str);
}

char *make_summary(const struct results *results) {
    GString *text = g_string_new("");
    array_foreach(const struct sheet, sheet, results->sheets) add_targets(text, sheet, results);
    return g_string_free(text, false);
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

static void add_entry(GString *text, const struct cell *cell, unsigned set) {
    int side = fastest(cell, set);
    if (side < 0) {
        enum state state = ABSENT;
        for (int k = 0; k < SIDE_COUNT; k++)
            if (set & ONLY(k)) state = MAX(state, cell->outcomes[k].state);
        add(text, " %s |", state == ABSENT ? "" : state_names[state]);
        return;
    }
    g_autofree char *time = describe_time(cell->outcomes[side].best);
    const char *emphasis = side == fastest(cell, ~0u) ? "**" : "";
    add(text, " %s%s%s", emphasis, time, emphasis);
    if (sides[side].lanes) add(text, " (%d)", sides[side].lanes);
    add(text, " |");
}

// The larger of Heddle's and the fastest peer's.
static double spread(const struct cell *cell) {
    const struct outcome *own = &cell->outcomes[HEDDLE], *peer = &cell->outcomes[fastest(cell, PEERS)];
    return fmax(own->median / own->best, peer->median / peer->best) - 1;
}

static void add_times(GString *text, const struct sheet *sheet, unsigned traits, const struct column *columns) {
    bool has_heading = false;
    array_foreach(const struct cell, cell, sheet->cells) {
        if (!(cell->row->traits & traits)) continue;
        if (!has_heading) {
            add(text, "| Microseconds | Size |");
            for (const struct column *column = columns; column->title; column++) add(text, " %s |", column->title);
            add(text, " Ratio | Spread |\n|---|--:|");
            for (const struct column *column = columns; column->title; column++) add(text, "--:|");
            add(text, "--:|--:|\n");
        }
        has_heading = true;
        g_autofree char *size = describe_size(cell);
        add(text, "| `%s` | %s |", cell->row->name, size);
        for (const struct column *column = columns; column->title; column++) add_entry(text, cell, column->sides);
        if (isnan(ratio(cell, PEERS))) add(text, " | |\n");
        else add(text, " %.2f | %.0f%% |\n", ratio(cell, PEERS), 100 * spread(cell));
    }
    if (has_heading) add(text, "\n");
}

static void add_sheet(GString *text, const struct sheet *sheet, const struct results *results) {
    g_autofree char *setting = describe_setting(sheet->setting);
    add(text, "## %s\n\n", setting);
    add_targets(text, sheet, results);
    add_times(text, sheet, ~(unsigned)ALGORITHM, kernel_columns);
    add_times(text, sheet, ALGORITHM, algorithm_columns);
    for (int side = 0; side < SIDE_COUNT; side++)
        if (sheet->descriptions[side] && !sides[side].lanes)
            add(text, "- %s: `%s`\n", sides[side].name, sheet->descriptions[side]);
    add(text, "\n");
}

char *make_page(const struct results *results) {
    GString *text = g_string_new("# Results on the CPU\n\n"
                                 "`make figures` writes this page from one run. [Performance](performance.md) has the "
                                 "method. A target is Heddle's speed\n"
                                 "over a peer's, and a mean is geometric. The fastest time of a row is bold, and its "
                                 "ratio is Heddle's speed over the\n"
                                 "fastest peer's. The spread is how far the median lies above the best, for whichever "
                                 "of those two varied more.\n\n");
    for (guint k = 0; k < results->notes->len; k++)
        add(text, "- %s\n%s", (char *)results->notes->pdata[k], k + 1 < results->notes->len ? "" : "\n");
    array_foreach(const struct sheet, sheet, results->sheets) add_sheet(text, sheet, results);
    return g_string_free(g_string_truncate(text, text->len - 1), false);
}
