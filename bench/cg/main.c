// Times examples/cg beside its OpenMP version, in turns, and verifies every result.
#include "harness/clock.h"
#include "openmp.h"

#include <heddle.h>
#include <stdio.h>
#include <unistd.h>

// The best of five runs of class S, which takes 12 ms, varied by a fifth, so short runs get more turns.
enum { FEWEST_TURNS = 5, MOST_TURNS = 20 };
static const double enough_seconds = 0.25;

// Lowers *best to this run's time, and tells whether the result is right.
static bool run(__typeof__(find_zeta) *solver, const struct problem *problem, struct matrix a, double *best) {
    usleep(50000); // the other side's threads spin for a while before they sleep
    double start = seconds(CLOCK_MONOTONIC), zeta = solver(problem, a);
    *best = fmin(*best, seconds(CLOCK_MONOTONIC) - start);
    return is_right(problem, zeta);
}

int main(int argc, char **argv) {
    const struct problem *problem = find_problem(argc > 1 ? argv[1] : "A");
    if (!problem || argc > 2) {
        fputs("usage: heddle-bench-cg [T|S|W|A|B]\n", stderr);
        return 2;
    }
    struct matrix on_host = make_matrix(problem), on_device = upload_matrix(on_host);
    double heddle = INFINITY, openmp = INFINITY;
    bool right = true;
    for (int turn = 0; turn < FEWEST_TURNS || (turn < MOST_TURNS && turn * openmp < enough_seconds); turn++) {
        right &= run(find_zeta, problem, on_device, &heddle);
        right &= run(openmp_find_zeta, problem, on_host, &openmp);
    }
    free_matrix(on_host);
    free_uploaded_matrix(on_device);
    if (!right) {
        fputs("heddle-bench-cg: a zeta is wrong\n", stderr);
        return 1;
    }
    printf("NAS CG, class %c: Heddle on %s %.4f s, OpenMP %.4f s, ratio %.2f\n", problem->name,
           hd_device_info(hd_current_device())->backend, heddle, openmp, openmp / heddle);
    return 0;
}
