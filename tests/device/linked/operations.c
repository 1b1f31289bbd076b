#include "operations.h"

#include <heddle.h>
#include <stdio.h>
#include <string.h>

static long twice(long x) { return 2 * x + 1000; }
static long negate(long x) { return -x; }
static long counts_votes(long x) { return hd_mask_count(hd_ballot(x >= 0)); }

long square(long x) { return x * x; }
long twice_favourite(long x) { return 2 * favourite(x); }
operation *other_twice(void) { return twice; }
operation *vote_counter(void) { return counts_votes; }

operation *favourite = negate;
operation *const long_table[LONG_TABLE] = {square, [LONG_TABLE - 1] = negate};

static const struct shape plane = {"plane", square}, line = {"line", twice};
const struct shape *const shapes[2] = {&plane, &line};

#define EIGHT(X, a) X(a, 0) X(a, 1) X(a, 2) X(a, 3) X(a, 4) X(a, 5) X(a, 6) X(a, 7)
#define ALL(X) EIGHT(X, 0) EIGHT(X, 1) EIGHT(X, 2) EIGHT(X, 3)
#define DEFINE(a, b)                                                                                                   \
    static long add_##a##b(long x) { return x + 8L * (a) + (b); }
#define LIST(a, b) add_##a##b,
ALL(DEFINE)
operation *const numbered[NUMBERED] = {ALL(LIST)};

static long read_factor(struct settings *settings) { return settings->factor; }
static long clear_factor(struct settings *settings) { return settings->factor = 0; }
reader *reader_of_settings(int writes) { return writes ? clear_factor : read_factor; }

static float sets(float *variable, float x) { return *variable = x; }
static float reads(float *variable, float x) { return *variable * x; }
static float adds(float *variable, float x) { return *variable += x; }
static float ignores(float *variable, float x) { return variable ? x : 0; }

static float shares_too_much(float *variable, float x) {
    hd_shared float cells[100000];
    cells[(int)x] = x;
    return cells[(int)*variable];
}

visitor *visitors[] = {sets, reads, adds, ignores, shares_too_much};

static long calls;
char journal[1 << 20];

static long opens_file(long x) { return x + !fopen("/dev/null", "r"); }
static long recurses(long x) { return x > 0 ? recurses(x - 1) + recurses(x - 2) : 1; }
static long writes_global(long x) { return calls += x; }
static long reads_megabyte(long x) { return journal[x]; }
static long launches(long x) {
    hd_launch(1, 1) continue;
    return x;
}

operation *unfit_function(const char *name) {
    if (!strcmp(name, "opens_file")) return opens_file;
    if (!strcmp(name, "recurses")) return recurses;
    if (!strcmp(name, "writes_global")) return writes_global;
    return strcmp(name, "launches") ? reads_megabyte : launches;
}
