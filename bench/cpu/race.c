#include "race.h"

#include "harness/references.h"
#include "table.h"

#include <sys/mman.h>

// A side whose call takes this many rounds' time is called only in the first round, the middle one and the last.
enum { SLOW_ROUNDS = 4 };

struct race {
    const struct options *options;
    struct results *results;
    struct worker workers[SIDE_COUNT];
    unsigned running; // the sides that have started
};

static long extent(const struct options *options, const struct row *row, enum size size) {
    if (!(options->sizes >> size & 1)) return 0;
    if (options->extent) return options->extent;
    return options->rounds ? row->extents[size] : MIN(row->extents[size], tiny_extent(row->workload));
}

static GArray *list_cells(const struct options *options) {
    GArray *cells = g_array_new(false, false, sizeof(struct cell));
    for (guint k = 0; k < options->rows->len; k++)
        for (enum size size = SMALL; size < SIZE_COUNT; size++) {
            const struct row *row = options->rows->pdata[k];
            struct cell cell = {.row = row, .size = size, .n = extent(options, row, size)};
            if (cell.n) g_array_append_val(cells, cell);
        }
    return cells;
}

static unsigned rivals(const struct row *row) {
    return ONLY(HEDDLE) | (row->traits & ALGORITHM ? OPENMP | LIBRARIES : CPU_STYLE | GPU_STYLE | ANY_HEDDLE_OPENCL);
}

static void start_sides(struct race *race, struct sheet *sheet) {
    unsigned wanted = 0;
    array_foreach(struct cell, cell, sheet->cells) wanted |= rivals(cell->row) & race->options->sides;
    for (int side = 0; side < SIDE_COUNT; side++) {
        if (!(wanted & ONLY(side))) continue;
        struct worker *worker = &race->workers[side];
        *worker = (struct worker){.side = &sides[side], .setting = sheet->setting, .modules = race->options->modules};
        struct reply reply;
        if (worker_ask(worker, (struct request){.action = GREET}, &reply) && reply.yes) {
            race->running |= ONLY(side);
            sheet->descriptions[side] = g_strdup(reply.note);
        } else if (side == HEDDLE) fail("Heddle does not start: %s", reply.note);
        else add_note(race->results, "%s is left out: %s.", sides[side].name, reply.note);
    }
}

// Gives the seconds of a call, and records a wrong result or a crash.
static double ask(struct race *race, struct cell *cell, int side, struct request request) {
    struct reply reply;
    enum state *state = &cell->outcomes[side].state;
    if (!worker_ask(&race->workers[side], request, &reply)) {
        *state = FAILED;
        add_note(race->results, "%s is not ranked on %s: %s.", sides[side].name, cell->row->name, reply.note);
    } else if (request.action == OFFER) *state = reply.yes ? RIGHT : ABSENT;
    else if (request.action != UNLOAD && !reply.yes) {
        *state = WRONG;
        add_note(race->results, "%s is not ranked on %s: its result is wrong.", sides[side].name, cell->row->name);
    }
    return reply.seconds;
}

static void run_rounds(struct race *race, struct cell *cell, struct request request) {
    int rounds = race->options->rounds;
    g_autofree double (*times)[rounds] = g_malloc0_n(SIDE_COUNT, sizeof(double[rounds]));
    for (int round = 0; round < rounds; round++)
        for (int turn = 0; turn < SIDE_COUNT; turn++) {
            int side = round % 2 ? SIDE_COUNT - 1 - turn : turn;
            struct outcome *outcome = &cell->outcomes[side];
            bool is_last = round == rounds - 1, is_slow = times[side][0] > SLOW_ROUNDS * request.seconds;
            if (outcome->state != RIGHT || (is_slow && !is_last && round != rounds / 2)) continue;
            request.action = is_last ? LAST_ROUND : ROUND;
            times[side][outcome->rounds++] = ask(race, cell, side, request);
        }

    for (int side = 0; side < SIDE_COUNT; side++) {
        struct outcome *outcome = &cell->outcomes[side];
        if (outcome->state != RIGHT) continue;
        qsort(times[side], outcome->rounds, sizeof(double), compare_doubles);
        outcome->best = times[side][0];
        outcome->median = times[side][outcome->rounds / 2];
        outcome->worst = times[side][outcome->rounds - 1];
    }
}

static void run_cell(struct race *race, struct cell *cell, void *memory) {
    struct request request = {.row = cell->row->name,
                              .sample = sample_new(cell->row->workload, cell->n, memory),
                              .seconds = race->options->round_seconds};
    for (int side = 0; side < SIDE_COUNT; side++) {
        request.action = OFFER;
        if (race->running & rivals(cell->row) & ONLY(side)) ask(race, cell, side, request);
        request.action = LOAD;
        if (cell->outcomes[side].state == RIGHT) ask(race, cell, side, request);
    }
    if (race->options->rounds) run_rounds(race, cell, request);
    request.action = UNLOAD;
    for (int side = 0; side < SIDE_COUNT; side++)
        if (cell->outcomes[side].state == RIGHT || cell->outcomes[side].state == WRONG) ask(race, cell, side, request);
}

void race(const struct options *options, struct setting setting, struct results *results) {
    struct sheet sheet = {.setting = setting, .cells = list_cells(options)};
    if (!sheet.cells->len) fail("the chosen rows have no such size");
    size_t bytes = 0;
    array_foreach(struct cell, cell, sheet.cells) bytes = MAX(bytes, sample_bytes(cell->row->workload, cell->n));
    void *memory = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED) fail("cannot allocate %zu bytes", bytes);

    struct race race = {.options = options, .results = results};
    start_sides(&race, &sheet);
    print_heading(&sheet, options->rounds);
    array_foreach(struct cell, cell, sheet.cells) {
        run_cell(&race, cell, memory);
        print_cell(&sheet, cell);
    }
    for (int side = 0; side < SIDE_COUNT; side++) worker_end(&race.workers[side]);
    munmap(memory, bytes);
    g_array_append_val(results->sheets, sheet);
}
