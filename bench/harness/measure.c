#include "measure.h"

#include "problem.h"

#include <heddle.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static const double warm_up_seconds = 0.01, round_seconds = 0.03;

const char *const side_names[SIDE_COUNT] = {[HEDDLE] = "Heddle", [OPENMP] = "OpenMP"};

static double seconds(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

// Both pools spin after their work, and would take cores from the other side.
// A nap outlasts the slowest scheduler tick, which is when the kernel counts other threads' time.
static void wait_until_threads_sleep(void) {
    const struct timespec nap = {.tv_nsec = 12000000};
    for (int naps = 0; naps < 100; naps++) {
        double before = seconds(CLOCK_PROCESS_CPUTIME_ID);
        nanosleep(&nap, NULL);
        if (seconds(CLOCK_PROCESS_CPUTIME_ID) - before < 0.001) return;
    }
    fputs("heddle-bench: threads never go to sleep, so timings would be unfair; is OMP_WAIT_POLICY set?\n", stderr);
    exit(EXIT_FAILURE);
}

// Gives the seconds that one call takes. Every call is complete before the next, as a parallel region is.
static double time_calls(const struct problem *problem, enum side side, long calls) {
    kernel *run = problem->row->workload->kernels[side];
    double start = seconds(CLOCK_MONOTONIC);
    for (long call = 0; call < calls; call++) {
        run(&problem->job);
        if (side == HEDDLE) hd_wait();
    }
    return (seconds(CLOCK_MONOTONIC) - start) / (double)calls;
}

static double time_round(const struct problem *problem, enum side side) {
    wait_until_threads_sleep();
    long calls = 1;
    double estimate = time_calls(problem, side, calls);
    while (estimate * (double)calls < warm_up_seconds) estimate = time_calls(problem, side, calls *= 2);
    return time_calls(problem, side, 1 + (long)(round_seconds / estimate));
}

static int compare_doubles(const void *first, const void *second) {
    double a = *(const double *)first, b = *(const double *)second;
    return (a > b) - (a < b);
}

void measure(const struct row *row, int threads, struct timing timings[SIDE_COUNT]) {
    struct problem problem = problem_new(row, threads);
    double samples[SIDE_COUNT][ROUNDS];
    for (enum side side = 0; side < SIDE_COUNT; side++) timings[side].right = true;

    for (int round = 0; round < ROUNDS; round++)
        for (enum side side = 0; side < SIDE_COUNT; side++) {
            problem_erase_result(&problem);
            samples[side][round] = time_round(&problem, side);
            timings[side].right = timings[side].right && problem_verify(&problem, side_names[side]);
        }

    for (enum side side = 0; side < SIDE_COUNT; side++) {
        qsort(samples[side], ROUNDS, sizeof(double), compare_doubles);
        timings[side].best = samples[side][0];
        timings[side].median = samples[side][ROUNDS / 2];
    }
    problem_free(&problem);
}
