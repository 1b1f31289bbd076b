#include "table.h"

#include "targets.h"

#include <math.h>
#include <stdio.h>

char *describe_time(double seconds) {
    double time = 1e6 * seconds;
    return g_strdup_printf("%.*f", (time < 1) + (time < 10) + (time < 100), time);
}

void print_heading(const struct sheet *sheet, int rounds) {
    g_autofree char *setting = describe_setting(sheet->setting);
    printf("== %s\n", setting);
    for (int side = 0; side < SIDE_COUNT; side++)
        if (sheet->descriptions[side]) printf("%-11s %s\n", sides[side].name, sheet->descriptions[side]);
    if (rounds)
        printf("\nMicroseconds a call, fastest first: the best of %d rounds, and how far above it the median lies.\n"
               "Under them is Heddle's speed over the peer's, for each target.\n",
               rounds);
    printf("\n");
}

static void print_outcomes(const struct cell *cell) {
    unsigned left = ~0u;
    for (int side; (side = fastest(cell, left)) >= 0; left &= ~ONLY(side)) {
        const struct outcome *outcome = &cell->outcomes[side];
        g_autofree char *time = describe_time(outcome->best);
        printf("  %s %s +%.0f%%", side == HEDDLE ? "HEDDLE" : sides[side].name, time,
               100 * (outcome->median / outcome->best - 1));
    }
    for (int side = 0; side < SIDE_COUNT; side++)
        if (left & ONLY(side) && cell->outcomes[side].state != ABSENT)
            printf("  %s %s", sides[side].name, state_names[cell->outcomes[side].state]);
    printf("\n");
}

void print_cell(const struct sheet *sheet, const struct cell *cell) {
    g_autofree char *size = describe_size(cell);
    printf("%-17s %s%*s", cell->row->name, size, 6 - (int)g_utf8_strlen(size, -1), "");
    print_outcomes(cell);
    for (const struct target *target = targets; target < targets + target_count; target++) {
        double speed = applies(target, sheet, cell) && target->kind == EACH ? ratio(cell, target->peers) : NAN;
        if (!isnan(speed))
            printf("%26s%.2fx %s, %s %.2fx\n", "", speed, sides[fastest(cell, target->peers)].name,
                   speed >= target->least ? "meets" : "MISSES", target->least);
    }
}
