// Hot spots spread over a plate. Solves the heat equation with Heddle and with a plain C loop, checks both against
// the analytic solution, and draws the result.
//
//     hdcc -O2 heat.c -o heat && ./heat [PICTURE.bmp [STEPS]]
#include "picture.h"

#include <heddle.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { SIZE = 512 };
typedef double row[SIZE];
static int steps = 2000;

// Diffusivity times the time step, in cells. The method is stable up to 0.25.
static const double rate = 0.2;
// The grid's own error is 2.1e-5. With a single step left out it is 8.5e-5.
static const double tolerance = 5e-5;

static const struct spot {
    double x, y, variance, peak;
} spots[] = {{215, 225, 900, 1.0}, {305, 235, 500, 0.9}, {255, 305, 650, 0.8}};

// A Gaussian stays one as it spreads. The edges, held at zero, are too far away to matter.
static double exact(long x, long y, int step) {
    double temperature = 0;
    for (size_t k = 0; k < sizeof spots / sizeof *spots; k++) {
        double variance = spots[k].variance + 2 * rate * step;
        double dx = (double)x - spots[k].x, dy = (double)y - spots[k].y;
        temperature += spots[k].peak * spots[k].variance / variance * exp(-(dx * dx + dy * dy) / (2 * variance));
    }
    return temperature;
}

// An ordinary function, called from the kernel and from the plain loop alike.
static double advance(row *u, long x, long y) {
    return u[y][x] + rate * (u[y - 1][x] + u[y + 1][x] + u[y][x - 1] + u[y][x + 1] - 4 * u[y][x]);
}

// Both solvers take turns between two plates, so after an even number of steps the result is in `u`.
static void solve_with_heddle(row *u, row *spare) {
    for (int step = 0; step < steps; step++) {
        row *from = step % 2 ? spare : u, *to = step % 2 ? u : spare;
        hd_for(y, 1, SIZE - 1)
            hd_for(x, 1, SIZE - 1) to[y][x] = advance(from, x, y);
    }
    hd_wait();
}

static void solve_with_plain_c(row *u, row *spare) {
    for (int step = 0; step < steps; step++) {
        row *from = step % 2 ? spare : u, *to = step % 2 ? u : spare;
        for (long y = 1; y < SIZE - 1; y++)
            for (long x = 1; x < SIZE - 1; x++) to[y][x] = advance(from, x, y);
    }
}

static double seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

// Prints one solver's speed and error, and tells whether it is right.
static bool report(const char *solver, row *u, double elapsed) {
    double worst = 0;
    for (long y = 0; y < SIZE; y++)
        for (long x = 0; x < SIZE; x++) {
            double error = fabs(u[y][x] - exact(x, y, steps));
            if (error > worst || isnan(error)) worst = error;
        }
    bool right = worst <= tolerance;
    printf("  %-8s %8.1f ms %8.0f million cells/s   largest error %.1e: %s\n", solver, 1e3 * elapsed,
           1e-6 * steps * (SIZE - 2) * (SIZE - 2) / elapsed, worst, right ? "right" : "WRONG");
    return right;
}

int main(int argc, char **argv) {
    const char *picture = argc > 1 ? argv[1] : "heat.bmp";
    char *end = "";
    long wanted = argc > 2 ? strtol(argv[2], &end, 10) : steps;
    if (argc > 3 || *end || wanted < 2 || wanted > steps || wanted % 2) {
        fprintf(stderr, "usage: heat [PICTURE.bmp [STEPS]], with an even number of steps up to %d\n", steps);
        return 2;
    }
    steps = (int)wanted;
    static row plain[SIZE], plain_spare[SIZE], result[SIZE];
    for (long y = 1; y < SIZE - 1; y++)
        for (long x = 1; x < SIZE - 1; x++) plain[y][x] = exact(x, y, 0);

    row *u = hd_new(row, SIZE), *spare = hd_new(row, SIZE);
    if (!u || !spare) {
        fputs("heat: out of device memory\n", stderr);
        return 1;
    }
    hd_copy(u, plain, SIZE);
    hd_memset(spare, 0, sizeof plain_spare);
    hd_wait();

    double start = seconds();
    solve_with_heddle(u, spare);
    double heddle_time = seconds() - start;
    hd_copy(result, u, SIZE);
    hd_free(u);
    hd_free(spare);

    start = seconds();
    solve_with_plain_c(plain, plain_spare);
    double plain_time = seconds() - start;

    printf("Heat on a %d x %d plate, %d steps, on %s\n", SIZE, SIZE, steps, hd_device_info(hd_current_device())->name);
    bool right = report("Heddle", result, heddle_time);
    right &= report("plain C", plain, plain_time);
    printf("Heddle runs at %.1f times the speed of the plain loop.\n", plain_time / heddle_time);

    if (!draw(picture, (double *)result, SIZE, SIZE, 0.56)) {
        perror(picture);
        return 1;
    }
    printf("The picture is in %s\n", picture);
    return right ? 0 : 1;
}
