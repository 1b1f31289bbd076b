#include "measure.h"

#include "clock.h"
#include "problem.h"
#include "references.h"

#include <heddle.h>
#include <stdlib.h>

static const double warm_up_seconds = 0.01, round_seconds = 0.03;

const char *side_name(enum side side) { return side == HEDDLE ? "Heddle" : peer.name; }

// Gives the seconds that one call takes.
static double time_calls(const struct problem *problem, const struct row *row, enum side side, long calls) {
    kernel *run = side == HEDDLE ? row->workload->heddle : row->peer;
    double start = seconds(CLOCK_MONOTONIC);
    for (long call = 1; call <= calls; call++) {
        run(&problem->job);
        if (row->waiting == WAIT_FOR_ALL && call < calls) continue;
        if (side == HEDDLE) hd_wait();
        else if (peer.wait) peer.wait();
    }
    return (seconds(CLOCK_MONOTONIC) - start) / (double)calls;
}

static double time_round(const struct problem *problem, const struct row *row, enum side side) {
    long calls = 1;
    double estimate = time_calls(problem, row, side, calls);
    while (estimate * (double)calls < warm_up_seconds) estimate = time_calls(problem, row, side, calls *= 2);
    return time_calls(problem, row, side, 1 + (long)(round_seconds / estimate));
}

static bool first_calls_are_right(const struct problem *problem, const struct row *row, enum side sides) {
    bool right = true;
    for (enum side side = 0; side < sides; side++) {
        problem_erase_result(problem);
        time_calls(problem, row, side, 1);
        right &= problem_verify(problem, row->name, side_name(side));
    }
    return right;
}

static struct sample new_sample(const struct row *row) {
    return sample_new(row->workload, row->n, allocate(malloc, sample_bytes(row->workload, row->n)));
}

bool try_once(const struct row *row, enum side sides) {
    struct sample sample = new_sample(row);
    struct problem problem = problem_new(&sample, NULL);
    bool right = first_calls_are_right(&problem, row, sides);
    problem_free(&problem);
    free(sample.expected);
    return right;
}

bool measure(const struct row *row, enum side sides, struct timing timings[SIDE_COUNT]) {
    struct sample sample = new_sample(row);
    struct problem problem = problem_new(&sample, NULL);
    // A GPU's driver compiles and loads a kernel in its first call, which would pass for a whole warm-up.
    bool right = first_calls_are_right(&problem, row, sides);

    double samples[SIDE_COUNT][ROUNDS];
    for (int round = 0; round < ROUNDS; round++)
        for (enum side side = 0; side < sides; side++) {
            problem_erase_result(&problem);
            samples[side][round] = time_round(&problem, row, side);
            right = right && problem_verify(&problem, row->name, side_name(side));
        }

    for (enum side side = 0; side < sides; side++) {
        qsort(samples[side], ROUNDS, sizeof(double), compare_doubles);
        timings[side] = (struct timing){.best = samples[side][0], .median = samples[side][ROUNDS / 2]};
    }
    problem_free(&problem);
    free(sample.expected);
    return right;
}
