#include "results.h"

#include <math.h>

const char *const state_names[] = {[ABSENT] = "absent", [RIGHT] = "right", [WRONG] = "wrong", [FAILED] = "failed"};

int fastest(const struct cell *cell, unsigned set) {
    int winner = -1;
    for (int side = 0; side < SIDE_COUNT; side++) {
        const struct outcome *outcome = &cell->outcomes[side];
        if (!(set & ONLY(side)) || outcome->state != RIGHT || !outcome->rounds) continue;
        if (winner < 0 || outcome->best < cell->outcomes[winner].best) winner = side;
    }
    return winner;
}

double ratio(const struct cell *cell, unsigned set) { return ratio_of(cell, ONLY(HEDDLE), set); }

double ratio_of(const struct cell *cell, unsigned subjects, unsigned set) {
    int peer = fastest(cell, set), side = fastest(cell, subjects);
    if (peer < 0 || side < 0) return NAN;
    return cell->outcomes[peer].best / cell->outcomes[side].best;
}

char *describe_size(const struct cell *cell) {
    int dimensions = cell->row->workload->dimensions;
    if (dimensions == 0) return g_strdup("");
    if (dimensions > 1) return g_strdup_printf("%ld%s", cell->n, dimensions == 2 ? "²" : "³");
    if (cell->n % (1 << 20) == 0) return g_strdup_printf("%ldM", cell->n >> 20);
    if (cell->n % (1 << 10) == 0) return g_strdup_printf("%ldK", cell->n >> 10);
    return g_strdup_printf("%ld", cell->n);
}

char *describe_setting(struct setting setting) {
    return g_strdup_printf("%s, %d thread%s", setting.isa, setting.threads, setting.threads == 1 ? "" : "s");
}

void add_note(struct results *results, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *note = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (g_ptr_array_find_with_equal_func(results->notes, note, g_str_equal, NULL)) g_free(note);
    else g_ptr_array_add(results->notes, note);
}
