// A bubble of warm air rises and rolls up. Each MPI rank has a band of rows, and any number gives the same bits.
//
//     OMPI_CC=hdcc mpicc -O2 *.c -lnetcdf -o thermal && mpirun --bind-to none -n 2 ./thermal [ROWS [SECONDS [NAME]]]
#include "thermal.h"

#include <math.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

enum { FRAMES = 10, FEWEST_ROWS = 16, MOST_ROWS = 10000 };
static int rank, ranks;

// NaN if the argument is no number.
static double number(const char *text) {
    char *end;
    double value = strtod(text, &end);
    return end == text || *end ? NAN : value;
}

static double total_mass(const struct slab *slab) {
    double mass = find_mass(slab);
    MPI_Allreduce(MPI_IN_PLACE, &mass, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    return mass;
}

// Fills the first rank's `whole`.
static void gather_warmth(const struct slab *slab, plane whole) {
    hd_scoped plane own = find_warmth(slab);
    int count = (int)hd_array_size(own), start = (int)(slab->first * slab->columns), counts[ranks], starts[ranks];
    MPI_Gather(&count, 1, MPI_INT, counts, 1, MPI_INT, 0, MPI_COMM_WORLD);
    MPI_Gather(&start, 1, MPI_INT, starts, 1, MPI_INT, 0, MPI_COMM_WORLD);
    MPI_Gatherv(own.data, count, MPI_DOUBLE, whole.data, counts, starts, MPI_DOUBLE, 0, MPI_COMM_WORLD);
}

// The mean height of the warmth, and its largest difference from its mirror image.
struct shape {
    double height, asymmetry;
};

static struct shape measure(plane warmth, double cell) {
    double sum = 0, moment = 0, asymmetry = 0;
    for (long k = 0; k < warmth.extent[0]; k++)
        for (long i = 0, last = warmth.extent[1] - 1; i <= last; i++) {
            sum += hd_at(warmth, k, i);
            moment += hd_at(warmth, k, i) * ((double)k + 0.5) * cell;
            asymmetry = fmax(asymmetry, fabs(hd_at(warmth, k, i) - hd_at(warmth, k, last - i)));
        }
    return (struct shape){moment / sum, asymmetry};
}

// On the first rank, tells whether the result is right.
static bool simulate(const struct slab *slab, double duration, const char *name) {
    long steps_a_frame = lround(ceil(duration / FRAMES / longest_step(slab)));
    double dt = duration / FRAMES / (double)steps_a_frame, first_mass = total_mass(slab), start = MPI_Wtime();
    hd_scoped plane warmth = hd_array_new(plane, "whole", HD_HOST, rank == 0 ? slab->rows : 0, slab->columns);
    struct output output = rank == 0 ? open_output(name, slab) : (struct output){0};
    struct shape first = {0}, shape = {0};
    bool keeps_mass = true;
    for (int frame = 0; frame <= FRAMES; frame++) {
        for (long step = 0; frame > 0 && step < steps_a_frame; step++) advance(slab, dt);
        double time = duration * frame / FRAMES, change = total_mass(slab) / first_mass - 1;
        gather_warmth(slab, warmth);
        if (rank != 0) continue;
        write_frame(&output, time, warmth);
        shape = measure(warmth, slab->cell);
        if (frame == 0) first = shape;
        keeps_mass &= fabs(change) <= 1e-13;
        printf("%3d%% after %6.2f s: t = %6.1f s, height %6.1f m, mass changed by %8.1e\n", 100 * frame / FRAMES,
               MPI_Wtime() - start, time, shape.height, change);
        fflush(stdout);
    }
    if (rank != 0) return true;
    close_output(&output);
    bool rises = shape.height > first.height, is_symmetric = shape.asymmetry < 1e-6;
    printf("Mass is %s. The bubble %s, and is %s.\n", keeps_mass ? "conserved" : "NOT conserved",
           rises ? "has risen" : "has NOT risen", is_symmetric ? "symmetric" : "NOT symmetric");
    printf("The frames are in %s.nc and %s-*.bmp\n", name, name);
    return keeps_mass && rises && is_symmetric;
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    double rows = argc > 1 ? number(argv[1]) : 100, duration = argc > 2 ? number(argv[2]) : 700;
    double fewest = fmax(FEWEST_ROWS, LEAST_ROWS * ranks);
    const char *name = argc > 3 ? argv[3] : "thermal";
    bool rows_fit = rows >= fewest && rows <= MOST_ROWS && rows == floor(rows);
    bool duration_fits = duration >= 20 && duration <= 1e6;
    if (argc > 4 || !rows_fit || !duration_fits || !*name) {
        if (rank == 0)
            fprintf(stderr,
                    "usage: thermal [ROWS [SECONDS [NAME]]], with %.0f to %d rows and 20 to a million seconds\n",
                    fewest, MOST_ROWS);
        MPI_Finalize();
        return 2;
    }
    struct slab slab = make_slab((long)rows, rank, ranks);
    if (rank == 0)
        printf("%ld x %ld cells on %d rank%s, the first on %s\n", slab.columns, slab.rows, ranks, ranks == 1 ? "" : "s",
               hd_device_info(hd_current_device())->name);
    bool right = simulate(&slab, duration, name);
    free_slab(&slab);
    MPI_Finalize();
    return right ? 0 : 1;
}
