// Calls through function pointers that the host chose.
#include <math.h>

#include "device.h"
#include "handler.h"
#include "linked/operations.h"

enum { N = 70 };

static long twice(long x) { return 2 * x; }
static double halve(double x) { return x / 2; }

static int apply_line;

static void apply_each(operation **functions, long *out, long count) {
    apply_line = __LINE__ + 1;
    hd_for(i, count) out[i] = functions[i](7);
}

static void tables_in_device_memory(void) {
    operation *chosen[NUMBERED + 5] = {twice, square, other_twice(), labs, twice_favourite};
    memcpy(chosen + 5, numbered, sizeof numbered);
    operation **functions = hd_new(operation *, NUMBERED + 5);
    long *out = ZEROED(long, NUMBERED + 5);
    hd_copy(functions, chosen, NUMBERED + 5);
    for (int round = 0; round < 2; round++) {
        favourite = round ? twice : square;
        apply_each(functions, out, NUMBERED + 5);
        WAIT();
        CHECK_SAME(out, ((long[]){14, 49, 1014, 7, round ? 28 : 98}), 5);
        for (long k = 0; k < NUMBERED; k++) CHECK_EQUAL(out[5 + k], 7 + k);
    }
    hd_free(functions);
    hd_free(out);
}

static void unfit_targets(void) {
    static const char *const names[] = {"opens_file", "recurses", "writes_global", "reads_megabyte", "launches"};
    static const char *const causes[] = {"fopen", "recursion", "'calls'", "'journal'", "hd_launch"};
    operation **function = ZEROED(operation *, 1);
    long *out = ZEROED(long, 1);
    struct caught caught;
    for (int k = 0; k < 5; k++) {
        catch_errors(&caught);
        *function = unfit_function(names[k]);
        apply_each(function, out, 1);
        CHECK_CAUGHT(caught, apply_line, names[k]);
        CHECK_CONTAINS(caught.message, causes[k]);
    }
    operation *const others[] = {vote_counter(), NULL, (operation *)(uintptr_t)&apply_line};
    static const char *const words[] = {"counts_votes", "null", "is not a function"};
    for (int k = 0; k < 3; k++) {
        catch_errors(&caught);
        *function = others[k];
        apply_each(function, out, 1);
        CHECK_CAUGHT(caught, apply_line, words[k]);
    }
    CHECK_EQUAL(*out, 0);
    hd_set_error_handler(NULL, NULL);
    hd_free(function);
    hd_free(out);
}

struct method {
    double (*curve)(double);
    reader *read;
};

static void captured(struct method method, double expected) {
    struct settings settings = {3};
    double value = hd_eval(method.curve(0.5) * (double)method.read(&settings));
    CHECK(fabs(value - 3 * expected) < 1e-14);
}

static void const_tables_and_passing_back(void) {
    long *out = ZEROED(long, N);
    operation **made = ZEROED(operation *, 2 * N), *known = square;
    hd_for(i, N) {
        const struct shape *shape = shapes[i % 2];
        made[2 * i] = i % 3 ? twice : square;
        made[2 * i + 1] = long_table[i % 2 * (LONG_TABLE - 1)];
        out[i] = 100 * shape->area(i) + 10 * (long)strlen(shape->name) + (shape->area == known);
    }
    WAIT();
    for (long i = 0; i < N; i++) {
        CHECK_EQUAL(out[i], i % 2 ? 100 * (2 * i + 1000) + 40 : 100 * i * i + 51);
        CHECK(made[2 * i] == (i % 3 ? twice : square));
        CHECK(made[2 * i + 1] == long_table[i % 2 * (LONG_TABLE - 1)]);
    }
    hd_free(made);
    hd_free(out);
}

// The lanes that call the same function take part together, and all meet again afterwards.
static void lanes_part_and_meet(void) {
    long *out = ZEROED(long, 64), lanes = hd_warp_size();
    operation *even = vote_counter(), *odd = twice;
    hd_launch(1, 64) {
        long value = (hd_lane() % 2 ? odd : even)(5);
        out[hd_thread_idx().x] = 100 * value + hd_mask_count(hd_active_mask());
    }
    WAIT();
    for (long i = 0; i < 64; i++) CHECK_EQUAL(out[i], 100 * (i % lanes % 2 ? 10 : (lanes + 1) / 2) + lanes);
    hd_free(out);
}

static void visit(int which, float *out) {
    visitor *chosen = visitors[which];
    float variable = out[N];
    hd_launch(1, N) {
        long t = hd_thread_idx().x;
        float result = chosen(&variable, (float)t);
        out[t] = 100 * result + variable;
    }
}

// What the other functions of its type would do with a variable does not hinder the one that is called.
static void variables_that_a_callee_may_assign(void) {
    float *out = ZEROED(float, N + 1);
    out[N] = 3;
    for (int which = SETS; which <= READS; which++) {
        visit(which, out);
        WAIT();
        for (int t = 0; t < N; t++) CHECK_EQUAL(out[t], which == SETS ? 101 * t : 300 * t + 3);
    }
    struct caught caught;
    for (int which = ADDS; which <= SHARES_TOO_MUCH; which += SHARES_TOO_MUCH - ADDS) {
        catch_errors(&caught);
        visit(which, out);
        CHECK(hd_wait() != HD_OK);
        CHECK_CONTAINS(caught.message, which == ADDS ? "assigns 'variable'" : "hd_shared variable 'cells'");
    }
    hd_set_error_handler(NULL, NULL);
    hd_free(out);
}

int main(void) {
    tables_in_device_memory();
    captured((struct method){halve, reader_of_settings(0)}, 0.25);
    captured((struct method){sin, reader_of_settings(0)}, sin(0.5));
    const_tables_and_passing_back();
    lanes_part_and_meet();
    variables_that_a_callee_may_assign();
    unfit_targets();
    return verdict();
}
