#include "summary.h"
#include "targets.h"

#include <jansson.h>

enum { FORMAT_VERSION = 1 };

static json_t *describe_outcome(const struct outcome *outcome) {
    const char *state = state_names[outcome->state];
    if (outcome->state != RIGHT || !outcome->rounds) return json_pack("{ss}", "result", state);
    return json_pack("{ss si sf sf sf}", "result", state, "rounds", outcome->rounds, "best_seconds", outcome->best,
                     "median_seconds", outcome->median, "worst_seconds", outcome->worst);
}

static json_t *describe_cells(const struct sheet *sheet) {
    json_t *cells = json_array();
    array_foreach(const struct cell, cell, sheet->cells) {
        json_t *outcomes = json_object();
        for (int side = 0; side < SIDE_COUNT; side++)
            if (cell->outcomes[side].state != ABSENT)
                json_object_set_new(outcomes, sides[side].name, describe_outcome(&cell->outcomes[side]));
        json_array_append_new(cells, json_pack("{ss ss sI so}", "row", cell->row->name, "size", size_names[cell->size],
                                               "extent", (json_int_t)cell->n, "sides", outcomes));
    }
    return cells;
}

static json_t *describe_targets(const struct sheet *sheet, const struct results *results) {
    json_t *list = json_array();
    for (const struct target *target = targets; target < targets + target_count; target++) {
        struct verdict verdict = judge(target, sheet, results);
        if (!verdict.cells) continue;
        json_array_append_new(list,
                              json_pack("{ss ss sf sb sf sf si si}", "rows", target->rows, "peers", target->peer,
                                        "target", target->least, "met", verdict.is_met, "geometric_mean", verdict.mean,
                                        "worst", verdict.worst, "cells", verdict.cells, "cells_met", verdict.met));
    }
    return list;
}

// A note may hold a path in any encoding, or have been cut inside a character.
static json_t *text(const char *bytes) {
    g_autofree char *valid = g_utf8_make_valid(bytes, -1);
    return json_string(valid);
}

static json_t *describe_sheet(const struct sheet *sheet, const struct results *results) {
    json_t *descriptions = json_object();
    for (int side = 0; side < SIDE_COUNT; side++)
        if (sheet->descriptions[side])
            json_object_set_new(descriptions, sides[side].name, text(sheet->descriptions[side]));
    return json_pack("{ss si so so so}", "isa", sheet->setting.isa, "threads", sheet->setting.threads, "sides",
                     descriptions, "cells", describe_cells(sheet), "targets", describe_targets(sheet, results));
}

char *make_json(const struct results *results) {
    json_t *settings = json_array(), *notes = json_array();
    array_foreach(const struct sheet, sheet, results->sheets)
        json_array_append_new(settings, describe_sheet(sheet, results));
    for (guint k = 0; k < results->notes->len; k++) json_array_append_new(notes, text(results->notes->pdata[k]));
    json_t *whole = json_pack("{si so so}", "version", FORMAT_VERSION, "settings", settings, "notes", notes);
    g_autofree char *dump = json_dumps(whole, JSON_INDENT(1) | JSON_REAL_PRECISION(4));
    json_decref(whole);
    return g_strconcat(dump, "\n", NULL);
}
